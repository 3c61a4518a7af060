cases:
  - {name: one, marks: 10, params: {n: 1}}
  - {name: some, marks: 20, params: {n: 300}}
timed: {marks: 5, gpu: {n: 200001}, cpu: {n: 200001}}
performance: {marks: 40, basis: auto}
