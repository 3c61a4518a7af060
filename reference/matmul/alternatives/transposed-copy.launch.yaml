scratch:
  turned: float[k * m]
launches:
  - run: transpose(a, turned, m, k)
    size: m, k
  - run: multiply(turned, b, c, m, n, k)
    size: n, m
    group: 32, 8
