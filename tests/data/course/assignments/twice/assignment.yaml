cases:
  - {name: one, marks: 10, params: {n: 1}}
  - {name: some, marks: 20, params: {n: 300}}
timed: {marks: 5, gpu: {n: 1000001}, cpu: {n: 1000001}}
performance: {marks: 40, basis: auto}
