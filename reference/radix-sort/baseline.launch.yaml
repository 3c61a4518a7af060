let: runs = ceil_div(n, 256), from = in
scratch:
  zeros: int[runs + 1]
  spare: uint[n]
launches:
  - let: to = spare, other = out
  - for: bit = 0; bit < 32; bit++
    do:
      - run: count_zeros(from, zeros, bit, n)
        size: runs
      - run: scan_zeros(zeros, runs)
        groups: 1
      - run: split(from, zeros, to, bit, n, runs)
        size: runs
      - let: from = to
      - swap: to, other
