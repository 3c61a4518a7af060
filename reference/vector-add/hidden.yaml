cases:
  - {name: h1, marks: 5, params: {n: 2}}
  - {name: h2, marks: 5, params: {n: 1023}}
  - {name: h3, marks: 10, params: {n: 65539}}
