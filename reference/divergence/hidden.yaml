cases:
  - {name: h1, marks: 3, params: {n: 1025, long_percent: 90}}
  - {name: h2, marks: 3, params: {n: 4097, long_percent: 1}}
  - {name: h3, marks: 4, params: {n: 16411, long_percent: 25}}
