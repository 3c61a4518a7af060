program: {files: [main.cu, options.h]}
defaults: {stdout: {expected: reference}}
cases:
  - {name: small, marks: 10, arguments: "4096"}
timed: {marks: 10, gpu: {arguments: "4194304"}, cpu: {arguments: "262144"}}
rules:
  - {name: once, marks: 10, max_bytes_to_device: 1048600, max_bytes_to_host: 1048600}
  - {name: pinned, marks: 10, max_pageable_bytes: 100, max_migrated_bytes: 0}
  - {name: overlap, marks: 10, min_overlap: 0.5}
  - {name: time, marks: 10, max_total_time: 1.05}
performance: {marks: 40, full_marks_at: 1.1, basis: auto}
