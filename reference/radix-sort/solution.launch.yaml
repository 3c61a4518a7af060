let: tiles = ceil_div(n, 4096), from = in
scratch:
  counts: int[16 * tiles]
  starts: int[16 * tiles]
  totals: int[16]
  spare: uint[n]
launches:
  - let: to = spare, other = out
  - for: shift = 0; shift < 32; shift += 4
    do:
      - run: count_digits(from, counts, shift, n)
        groups: tiles
      - run: find_starts(counts, starts, totals, tiles)
        groups: 16
      - run: scatter(from, starts, totals, to, shift, n)
        groups: tiles
      - let: from = to
      - swap: to, other
