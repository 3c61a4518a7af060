cases:
  - {name: h1, marks: 5, arguments: 3 70}
  - {name: h2, marks: 5, arguments: 5003 300}
