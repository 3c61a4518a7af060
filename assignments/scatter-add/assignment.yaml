title: Scatter-add of floats
version: 1
languages: [opencl, cuda]
defines: {MAX_SLOTS: 1024}

cases:
  - {name: one, marks: 2, params: {n: 1, count: 1}}
  - {name: tiny, marks: 4, params: {n: 7, count: 3}}
  - {name: one-slot, marks: 6, params: {n: 61, count: 1}}
  - {name: group-less-one, marks: 6, params: {n: 255, count: 257}}
  - {name: group-plus-one, marks: 6, params: {n: 257, count: 1024}}
  - {name: far-apart, marks: 6, params: {n: 1009, count: 37, octaves: 24}}
  - {name: large-prime, marks: 10, params: {n: 100003, count: 1021}}

timed:
  marks: 10
  gpu: {n: 2097152, count: 1024}
  cpu: {n: 524288, count: 1024}

# The forecast only estimates how often a compare-and-swap retries, so time is not marked.
rules:
  - {name: private-sums, marks: 40, max_global_atomics: 131072, max_global_sectors: 2097152, min_lane_use: 0.5}
