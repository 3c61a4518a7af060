cases:
  - {name: h1, marks: 3, params: {rows: 67, cols: 1}}
  - {name: h2, marks: 3, params: {rows: 25, cols: 49}}
  - {name: h3, marks: 4, params: {rows: 130, cols: 66}}
