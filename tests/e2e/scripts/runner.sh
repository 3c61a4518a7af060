# tests/run counts tests, and fails unless every group ran some and passed.
assert_run_status() { assert_exit_status "$1" "$ROOT/tests/run" "$2" "${3:-$2}"; }
assert_last_line() { [ "$(tail -n 1 output.txt)" = "$1" ]; }

# write_program NAME STATUS SUMMARY: a test program with the groups "base" and "reference".
write_program() {
    printf '#!/bin/sh\n[ $# = 0 ] || exec printf "base\\nreference\\n"\necho "%s"\nexit %d\n' "$3" "$2" >"$1"
    chmod +x "$1"
}
write_program passing 0 '100%: Checks: 3, Failures: 0, Errors: 0'
write_program failing 1 '40%: Checks: 5, Failures: 2, Errors: 1'
write_program leaking 23 '100%: Checks: 3, Failures: 0, Errors: 0'
write_program empty 0 '0%: Checks: 0, Failures: 0, Errors: 0'
write_program silent 0 ''

# "reference" starts first, and runs only in the first program.
OMP_NUM_THREADS=1 assert_run_status 0 ./passing ./passing
sed -n 2p output.txt | grep -q '^./passing, reference '
cp passing sanitized
assert_run_status 0 ./passing ./sanitized
assert_last_line '9 passed, 0 failed'
assert_run_status 1 ./passing ./failing
assert_last_line '8 passed, 3 failed'
assert_run_status 1 ./passing ./leaking
assert_last_line '9 passed, 1 failed'
for program in ./empty ./silent; do
    assert_run_status 1 ./passing $program
    assert_last_line '6 passed, 1 failed'
done
for program in /bin/false /bin/true ./absent; do
    assert_run_status 1 $program
    assert_run_status 1 ./passing $program
    assert_last_line '0 passed, 1 failed'
done
assert_exit_status 2 "$ROOT/tests/run"
