cases:
  - {name: h1, marks: 3, params: {n: 9, rows: 5}}
  - {name: h2, marks: 3, params: {n: 1031, rows: 1}}
  - {name: h3, marks: 4, params: {n: 32771, rows: 33}}
