cases:
  - {name: some, marks: 10, params: {n: 512}}
timed: {marks: 10, gpu: {n: 8388608}, cpu: {n: 262144}}
rules:
  - {name: local, marks: 1, uses_local_memory: true}
  - {name: constant, marks: 1, reads_as_constant: weights}
  - {name: sectors, marks: 1, max_sectors_per_request: 4}
  - {name: banks, marks: 1, max_bank_conflicts: 0}
  - {name: atomics, marks: 1, max_global_atomics: 100}
  - {name: lanes, marks: 1, min_lane_use: 0.9}
performance: {marks: 40, basis: forecast, full_marks_at: 1.05}
