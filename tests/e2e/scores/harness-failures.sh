# A harness that crashes or exits is the course's error, and what it prints stays out of the report.
write_kernel correct ada
harness=course/assignments/twice/harness.c
cp $harness original.c
# run_harness_with STATEMENT STATUS: checks the correct kernel with that first line in the harness.
run_harness_with() {
    { echo '#include <stdio.h>' && echo '#include <stdlib.h>' && sed "s/^{\$/{ $1/" original.c; } >$harness
    status=0
    clgrade check twice ada --course course --case one --json >result.json || status=$?
    [ $status = "$2" ]
}
run_harness_with '*(volatile int *)8 = 0;' 2
assert_contains "case 'one' of twice: the harness crashed (Segmentation fault)" result.json
assert_contains '"score": null' result.json
run_harness_with 'exit(0);' 2
assert_contains 'the harness exited with status 0' result.json
run_harness_with 'puts("from the harness");' 0
assert_absent 'from the harness' result.json
