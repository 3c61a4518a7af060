cases:
  - {name: h1, marks: 3, params: {rows: 65, cols: 63}}
  - {name: h2, marks: 3, params: {rows: 64, cols: 192}}
  - {name: h3, marks: 4, params: {rows: 1021, cols: 37}}
