# 832 launches at the timed size.
let: from = in
scratch: {a: "int[n]", b: "int[n]", spare: "uint[n]"}
launches:
  - let: to = spare, other = out
  - for: bit = 0; bit < 32; bit++
    do:
      - run: flag_zeros(from, a, bit, n)
        size: n
      - for: d = 1; d < n; d *= 2
        do:
          - run: add_earlier(a, b, d, n)
            size: n
          - swap: a, b
      - run: move(from, a, to, bit, n)
        size: n
      - let: from = to
      - swap: to, other
