# Eight passes of four bits. One work-item finds each digit's first output index.
let: from = in
scratch:
  places: int[16]
  spare: uint[n]
launches:
  - let: to = spare, other = out
  - for: shift = 0; shift < 32; shift += 4
    do:
      - run: find_places(from, places, shift, n)
        groups: 1
        group: 1
      - run: scatter(from, places, to, shift, n)
        size: n
      - let: from = to
      - swap: to, other
