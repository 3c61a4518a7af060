title: Vector addition
version: "1"
program:
  files: [main.c, add.cl]
defaults:
  arguments: $dir/input.txt $dir/expected.txt output.txt
  limits: {seconds: 1, memory_mib: 256, processes: 8, output_mib: 1}
  stdout: {contains: ["The result is correct"]}
  outputs: [{file: output.txt, expected: $dir/expected.txt}]
cases:
  - {name: public, for_each: data/*, marks: 1}
