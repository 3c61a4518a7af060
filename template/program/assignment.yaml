title: ASSIGNMENT
version: 1

# Students submit these files. Any other file of skeletons/ASSIGNMENT/ is the staff's.
program:
  files: [FILES]
  # build: make

# Each case can override these.
defaults:
  executable: program
  arguments: $n
  outputs:
    - {file: out.bin, type: float, expected: reference, tolerance: {relative: 1e-6}}

# From small to large.
cases:
  - {name: one, marks: 20, params: {n: 1}}
  - {name: group-plus-one, marks: 30, params: {n: 257}}
  - {name: large-prime, marks: 30, params: {n: 10007}}

# For marks for speed, add:
# timed: {marks: 10, gpu: {params: {n: 2097152}}, cpu: {params: {n: 65536}}}
# performance: {marks: 40}
