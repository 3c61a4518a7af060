scratch:
  sums: int[264]
launches:
  - run: sum_by_group(in, sums, local int[256], n)
    groups: 264
    group: 256
  - run: sum_by_group(sums, sum, local int[64], 264)
    groups: 1
    group: 64
