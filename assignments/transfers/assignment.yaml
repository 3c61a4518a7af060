title: Transfers
version: 1

program:
  files: [transfers.cu]
  build: make

defaults:
  executable: tone
  outputs:
    - {file: pixels.bin, type: float, expected: reference, tolerance: {relative: 1e-5}}

cases:
  - {name: pageable, marks: 10, arguments: pageable 1009}
  - {name: managed, marks: 10, arguments: managed 1009}
  - {name: streamed-few, marks: 5, arguments: streamed 5}
  - {name: streamed, marks: 10, arguments: streamed 10007}

timed: {marks: 5, arguments: pageable 65536 managed 65536 streamed 2097152}

# The timed case has 8,912,896 bytes of pixels, of which 262,144 are the pageable part's.
rules:
  - {name: stays-on-device, marks: 15, max_bytes_to_device: 9000000, max_bytes_to_host: 9000000}
  - {name: pinned, marks: 10, max_pageable_bytes: 1048576}
  - {name: prefetched, marks: 10, max_migrated_bytes: 0}
  - {name: overlapped, marks: 15, max_total_time: 1.2}
