# A format 1 collection grades into a new results directory with the same scores, and can be extended.
. "$ROOT/tests/e2e/compatibility/format-1.inc"

grade 0 collection --device pocl
assert_regraded out/grades.csv

# An unchanged submission still has its stored digest.
cp -r collection/bob/* bob && mkdir class && mv bob class
assert_exit_status 0 clgrade collect class --out collection
assert_contains '0 new or changed'
grade 0 collection
assert_regraded out/grades.csv
