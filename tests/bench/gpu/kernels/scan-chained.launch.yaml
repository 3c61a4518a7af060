let: blocks = ceil_div(n, THREADS)
scratch:
  flags: int[blocks]
  sums: int[blocks]
launches:
  - run: clear(flags, blocks)
    size: blocks
  - run: scan(in, out, flags, sums, n)
    groups: blocks
    group: THREADS
