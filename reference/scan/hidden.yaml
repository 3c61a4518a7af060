cases:
  - {name: h1, marks: 3, params: {n: 1023}}
  - {name: h2, marks: 3, params: {n: 8192}}
  - {name: h3, marks: 4, params: {n: 65537}}
