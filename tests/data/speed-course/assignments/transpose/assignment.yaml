program: {files: [main.c, transpose.cl, offset.cl]}
defaults: {stdout: {expected: reference}}
cases:
  - {name: small, marks: 10, arguments: "32"}
timed: {marks: 10, gpu: {arguments: "2048"}, cpu: {arguments: "1536"}}
rules:
  - {name: tiled, marks: 10, uses_local_memory: true, max_bank_conflicts: 0}
  - {name: coalesced, marks: 10, max_sectors_per_request: 4}
  - {name: constant, marks: 10, reads_as_constant: offset}
  - {name: transfers, marks: 10, max_launches: 2, max_transfers_to_device: 2, max_transfers_to_host: 1}
performance: {marks: 40, full_marks_at: 1.1, basis: auto}
