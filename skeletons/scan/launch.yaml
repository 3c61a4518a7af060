let: tiles = ceil_div(n, 256)
scratch:
  totals: int[tiles]
launches:
  - run: scan_tiles(in, out, totals, n)
    groups: tiles
  - run: scan_totals(totals, tiles)
    groups: 1
  - run: add_totals(out, totals, n)
    groups: tiles
