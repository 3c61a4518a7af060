let: chunks = ceil_div(n, CHUNK), from = in
scratch:
  table: int[chunks << BITS]
  spare: uint[n]
launches:
  - let: to = spare, other = out
  - for: shift = 0; shift < 32; shift += BITS
    do:
      - run: count(from, table, shift, chunks, n)
        size: chunks
        group: 64
      - run: scan(table, chunks << BITS)
        groups: 1
      - run: move(from, table, to, shift, chunks, n)
        size: chunks
        group: 64
      - let: from = to
      - swap: to, other
