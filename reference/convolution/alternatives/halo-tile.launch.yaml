let: inner = 16 - 2 * RADIUS
launches:
  - run: convolve(in, filter, out, rows, cols)
    groups: ceil_div(cols, inner), ceil_div(rows, inner)
    group: 16, 16
