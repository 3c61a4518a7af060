cases:
  - {name: secret, marks: 4, params: {file: data/secret.csv, step: 1}}
