let: now = start, next = result, other = spare
launches:
  - if: steps % 2 == 0 # so that the last step writes `result`
    swap: next, other
  - for: step = 0; step < steps; step++
    do:
      - run: heat_step(now, next, nx, ny, nz)
        size: nx, ny, ceil_div(nz, 16)
      - let: now = next
      - swap: next, other
