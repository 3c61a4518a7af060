title: A sum that checks itself
version: "1"
program:
  files: [sum.cu]
defaults:
  stdout: {contains: [Success]}
cases:
  - {name: one, arguments: "1", marks: 1}
  - {name: small, arguments: "200", marks: 1}
  - {name: large, arguments: "20000", marks: 1}
