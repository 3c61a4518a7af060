launches:
  - run: add_earlier(in, out, 1, n)
    size: n
  - for: distance = 2; distance < n; distance *= 2
    do:
      - run: add_earlier(out, out, distance, n)
        size: n
