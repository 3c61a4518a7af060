cases: [{name: secret, marks: 15, params: {n: 777}}]
