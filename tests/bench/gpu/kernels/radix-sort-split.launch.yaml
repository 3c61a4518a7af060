let: groups = ceil_div(n, WG), from = in
scratch:
  zeros: int[groups + 1]
  spare: uint[n]
launches:
  - let: to = spare, other = out
  - for: bit = 0; bit < 32; bit++
    do:
      - run: count(from, zeros, bit, n)
        size: n
        group: WG
      - run: offsets(zeros, groups)
        groups: 1
        group: WG
      - run: split(from, zeros, to, bit, n)
        size: n
        group: WG
      - let: from = to
      - swap: to, other
