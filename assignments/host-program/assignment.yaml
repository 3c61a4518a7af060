title: A host program
version: 1

program:
  files: [host.c]
  build: make

defaults:
  executable: filter
  outputs:
    - {file: filtered.bin, type: float, expected: reference, tolerance: {relative: 1e-4}}

cases:
  - {name: one, marks: 5, arguments: 1 0}
  - {name: whole-groups, marks: 10, arguments: 1024 0}
  - {name: halo, marks: 15, arguments: 1024 3}
  - {name: prime, marks: 20, arguments: 10007 8}

timed: {marks: 10, arguments: 1048576 4}

rules:
  - {name: no-extra-copies, marks: 10, max_bytes_to_device: 4200000, max_bytes_to_host: 4200000}

performance: {marks: 20, full_marks_at: 1.5}
