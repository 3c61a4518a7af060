scratch:
  totals: int[max(n / 256, 1)]
launches:
  - run: sum_tiles(in, totals, n)
    size: ceil_div(n, 256)
  - run: finish(in, totals, out, n)
    size: n
