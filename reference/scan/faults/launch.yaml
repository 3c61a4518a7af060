launches:
  - run: scan(in, out, n)
    size: n
