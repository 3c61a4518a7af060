let: tiles = ceil_div(n, 256), from = in
scratch:
  counts: int[16 * tiles]
  spare: uint[n]
launches:
  - let: to = spare, other = out # the eighth pass then writes `out`
  - for: shift = 0; shift < 32; shift += 4
    do:
      - run: count_digits(from, counts, shift, n)
        groups: tiles
      - run: scan_counts(counts, 16 * tiles)
        groups: 1
      - run: scatter(from, counts, to, shift, n)
        groups: tiles
      - let: from = to
      - swap: to, other
