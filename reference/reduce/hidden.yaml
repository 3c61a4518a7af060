cases:
  - {name: h1, marks: 3, params: {n: 1025}}
  - {name: h2, marks: 3, params: {n: 8191, low: -200000, high: 100000}}
  - {name: h3, marks: 4, params: {n: 131101}}
