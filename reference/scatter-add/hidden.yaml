cases:
  - {name: h1, marks: 3, params: {n: 513, count: 2}}
  - {name: h2, marks: 3, params: {n: 4099, count: 1023, octaves: 8}}
  - {name: h3, marks: 4, params: {n: 32771, count: 300}}
