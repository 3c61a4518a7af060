cases:
  - {name: h1, marks: 3, params: {n: 9}}
  - {name: h2, marks: 3, params: {n: 1283}}
  - {name: h3, marks: 4, params: {n: 131101}}
