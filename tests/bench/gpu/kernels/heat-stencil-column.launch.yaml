let: now = start, next = result, other = spare
launches:
  - if: steps % 2 == 0
    swap: next, other
  - for: step = 0; step < steps; step++
    do:
      - run: heat_step(now, next, nx, ny, nz)
        size: nx, ny, 1
      - let: now = next
      - swap: next, other
