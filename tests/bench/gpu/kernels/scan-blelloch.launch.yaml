let: tiles = ceil_div(n, 2 * WG)
scratch:
  totals: int[tiles]
launches:
  - run: scan_tiles(in, out, totals, n)
    groups: tiles
    group: WG
  - run: scan_totals(totals, tiles)
    groups: 1
    group: 1
  - run: add_totals(out, totals, n)
    size: n
