let: tiles = ceil_div(n, 4096)
scratch:
  totals: int[tiles]
  starts: int[tiles]
launches:
  - run: sum_tiles(in, totals, n)
    groups: tiles
  - run: find_starts(totals, starts, tiles)
    groups: 1
  - run: scan_tiles(in, starts, out, n)
    groups: tiles
