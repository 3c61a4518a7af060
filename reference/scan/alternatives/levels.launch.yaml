let: at = 0, span = 256
scratch:
  totals: int[n / 255 + 8]
launches:
  - run: scan_level(in, out, 0, n, totals, 0, local int[256])
    size: n
  # On the way up, an element of the level covers `span` inputs.
  - for: span = 256; span < n; span *= 256
    do:
      - let: count = ceil_div(n, span)
      - run: scan_level(totals, totals, at, count, totals, at + count, local int[256])
        size: count
      - let: at += count
  - for: span /= 256; span > 1; span /= 256
    do:
      - let: count = ceil_div(n, span), at -= count
      - run: add_level(totals, at, count, totals, at + count)
        size: count
  - run: add_level(out, 0, n, totals, 0)
    size: n
