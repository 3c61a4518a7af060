# A program assignment through validate, kit, check and grade.
. "$ROOT/tests/data/program-course/functions.sh"
copy_program_course

mkdir -p course/reference/add/faults/race
echo '// expect: data-race
kernel void add(global const int *a, global const int *b, global int *c)
{
    c[get_global_id(0) / 2] = a[get_global_id(0)];
}' >course/reference/add/faults/race/add.cl
assert_exit_status 0 clgrade validate add --course course
assert_contains "faults/race gets data-race on a public case"

# Each program writes the correct output in every case, except for "leak".
write_program class/honest 'run_kernel("add", count, a, b, c);'
write_program class/decoy 'run_kernel("add", count, a, b, c); add_on_host(c);'
write_program class/copy 'run_kernel("copy", count, expected, b, c);' \
    'kernel void copy(global int *a, global int *b, global int *c) { c[get_global_id(0)] = a[get_global_id(0)]; }'
write_program class/leak 'run_kernel("add", count, a, b, c); char source[99];
    sprintf(source, "#line 1 \"f%d\"\nerror %d", a[0], a[0]); printf("%d\n", a[0]);
    if (count != 1500) build_source(source);'
assert_exit_status 0 clgrade grade add class --out out --course course
assert_scores "honest,.*passed,2" "decoy,.*failed,0" "copy,.*failed,0" "leak,.*failed,1"
assert_contains "the output does not depend on the kernels" out/decoy/result.json
assert_contains "only pass on an answer that the host has uploaded" out/copy/result.json
assert_absent 987654 out/leak

check_program 1 'run_kernel("add", count, a, b, c); c[41]++;'
assert_contains "line 42 of output.txt (number 42): expected 968, got 969"
assert_contains "The result is wrong"
check_program 1 'run_kernel("add", count, a, b, c) c = 1;'
assert_contains "main.c:8"
assert_contains 'run_kernel("add", count, a, b, c) c = 1;'
