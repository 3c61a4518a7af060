let: from = in
scratch:
  even: int[n]
  odd: int[n]
launches:
  - for: distance = 1; 2 * distance < n; distance *= 2
    do:
      - run: add_earlier(from, even, distance, n)
        size: n
      - let: from = even
      - swap: even, odd
  - run: add_earlier(from, out, distance, n)
    size: n
