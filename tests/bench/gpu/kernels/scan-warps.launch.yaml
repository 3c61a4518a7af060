let: blocks = ceil_div(n, THREADS), supers = ceil_div(blocks, THREADS)
scratch:
  totals: int[blocks]
  scanned: int[blocks]
  super_totals: int[supers]
  super_scanned: int[supers]
  last: int[1]
launches:
  - run: scan_blocks(in, out, totals, n)
    groups: blocks
    group: THREADS
  - run: scan_blocks(totals, scanned, super_totals, blocks)
    groups: supers
    group: THREADS
  - run: scan_blocks(super_totals, super_scanned, last, supers)
    groups: 1
    group: THREADS
  - run: add_totals(scanned, super_scanned, blocks)
    groups: supers
    group: THREADS
  - run: add_totals(out, scanned, n)
    groups: blocks
    group: THREADS
