cases:
  - {name: h1, marks: 20, params: {n: 1023}}
