cases:
  - {name: h1, marks: 3, params: {n: 1025, values: 2}}
  - {name: h2, marks: 3, params: {n: 16383}}
  - {name: h3, marks: 4, params: {n: 131101, skew: 60}}
