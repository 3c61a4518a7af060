let: share = max(ceil_div(n, 2048), 512), parts = ceil_div(n, share), from = in
scratch:
  table: int[256 * parts]
  spare: uint[n]
launches:
  - let: to = spare, other = out
  - for: shift = 0; shift < 32; shift += 8
    do:
      - run: tally(from, table, shift, share, n)
        groups: parts
        group: 1
      - run: offsets(table, parts)
        groups: 1
        group: 256
      - run: deal(from, table, to, shift, share, n)
        groups: parts
        group: 1
      - let: from = to
      - swap: to, other
