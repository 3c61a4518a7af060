cases:
  - {name: h1, marks: 3, params: {n: 513, different: 2}}
  - {name: h2, marks: 3, params: {n: 2047}}
  - {name: h3, marks: 4, params: {n: 8192, different: 300}}
