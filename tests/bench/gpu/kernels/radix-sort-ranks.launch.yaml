let: groups = ceil_div(n, WG), from = in
scratch:
  table: int[groups << BITS]
  totals: int[1 << BITS]
  spare: uint[n]
launches:
  - let: to = spare, other = out
  - for: shift = 0; shift < 32; shift += BITS
    do:
      - run: count(from, table, shift, n)
        groups: groups
        group: WG
      - run: offsets(table, totals, groups)
        groups: 1
        group: 1 << BITS
      - run: starts(totals)
        groups: 1
        group: 1
      - run: move(from, table, totals, to, shift, n)
        groups: groups
        group: WG
      - let: from = to
      - swap: to, other
