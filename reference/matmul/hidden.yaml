cases:
  - {name: h1, marks: 3, params: {m: 33, n: 31, k: 1}}
  - {name: h2, marks: 3, params: {m: 3, n: 257, k: 17}}
  - {name: h3, marks: 4, params: {m: 127, n: 67, k: 65}}
