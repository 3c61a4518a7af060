cases:
  - {name: h1, marks: 3, params: {nx: 33, ny: 1, nz: 17, steps: 1}}
  - {name: h2, marks: 3, params: {nx: 2, ny: 41, nz: 3, steps: 4}}
  - {name: h3, marks: 4, params: {nx: 31, ny: 33, nz: 15, steps: 5}}
