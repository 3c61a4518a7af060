let: runs = ceil_div(n, RUN)
scratch:
  totals: int[runs]
launches:
  - run: total_runs(in, totals, runs, n)
    size: runs
    group: WG
  - run: scan_totals(totals, runs)
    groups: 1
    group: WG
  - run: scan_runs(in, totals, out, runs, n)
    size: runs
    group: WG
