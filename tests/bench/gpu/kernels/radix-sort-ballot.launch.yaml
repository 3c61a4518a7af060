let: tiles = ceil_div(n, TILE), from = in
scratch:
  zeros: int[tiles + 1]
  spare: uint[n]
launches:
  - let: to = spare, other = out
  - for: bit = 0; bit < 32; bit++
    do:
      - run: count(from, zeros, bit, n)
        groups: tiles
        group: 32
      - run: offsets(zeros, tiles)
        groups: 1
        group: 1
      - run: split(from, zeros, to, bit, n)
        groups: tiles
        group: 32
      - let: from = to
      - swap: to, other
