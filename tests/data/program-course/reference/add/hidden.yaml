cases: [{name: hidden, for_each: secret/*, marks: 1}]
