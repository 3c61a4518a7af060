let: blocks = ceil_div(n, THREADS * EACH), from = in
scratch:
  table: int[16 * blocks]
  spare: uint[n]
launches:
  - let: to = spare, other = out
  - for: shift = 0; shift < 32; shift += 4
    do:
      - run: count(from, table, shift, n)
        groups: blocks
        group: THREADS
      - run: offsets(table, 16 * blocks)
        groups: 1
        group: 32
      - run: move(from, table, to, shift, n)
        groups: blocks
        group: THREADS
      - let: from = to
      - swap: to, other
