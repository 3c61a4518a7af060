cases:
  - {name: h1, marks: 3, params: {rows: 2, cols: 67}}
  - {name: h2, marks: 3, params: {rows: 23, cols: 35, shades: 2}}
  - {name: h3, marks: 4, params: {rows: 65, cols: 63}}
