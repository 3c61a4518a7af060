cases:
  - {name: h1, marks: 5, arguments: pageable 257 managed 3 streamed 1}
  - {name: h2, marks: 5, arguments: streamed 4099 managed 1025 pageable 2}
