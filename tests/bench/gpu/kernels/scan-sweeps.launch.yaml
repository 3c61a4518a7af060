launches:
  - run: copy(in, out, n)
    size: n
    group: WG
  - let: top = 1
  - for: stride = 1; 2 * stride <= n; stride *= 2
    do:
      - run: sweep(out, stride, 0, n)
        size: n / (2 * stride)
        group: WG
      - let: top = stride
  - for: stride = top; stride > 0; stride /= 2
    do:
      - run: sweep(out, stride, stride, n)
        size: n / (2 * stride)
        group: WG
