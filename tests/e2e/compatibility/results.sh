# A format 1 results directory can be exported, replayed and regraded, with the same scores.
. "$ROOT/tests/e2e/compatibility/format-1.inc"

assert_exit_status 0 clgrade export results --to csv --out exported.csv
assert_same_grades exported.csv
assert_exit_status 0 clgrade export results --to feedback --out feedback
assert_contains 'passed, 90 / 90' feedback/ada/feedback.txt
assert_contains 'data race' feedback/bob/feedback.txt
assert_contains 'failed, 63.5 / 90' feedback/eve/feedback.txt
assert_contains 'No report' feedback/eve/feedback.txt
assert_exit_status 0 clgrade export results --to similarity --out sources
cmp sources/bob/twice.c collection/bob/*/twice.cl

assert_exit_status 0 clgrade replay results ada --device pocl
assert_contains 'passed, 90 / 90'
assert_exit_status 1 clgrade replay results eve --case secret --device pocl
assert_contains 'total[0]: expected 7702, got 11553'

assert_exit_status 0 clgrade grade twice collection --out results --course course --device pocl
assert_regraded results/grades.csv

# The stored sources and scores still apply when the submissions are gone or fail.
mkdir class
write_kernel broken class/ada
assert_exit_status 0 clgrade grade twice class --out results --course course --device pocl --no-lower
cut -d, -f1,3,4 "$stored_grades" >expected.csv
cut -d, -f1,3,4 results/grades.csv | diff expected.csv - >&2
