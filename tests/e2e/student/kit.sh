# The stock kit contains no secret, and marks speed without the reference.
assert_exit_status 0 clgrade kit stock --course "$ROOT"
"$ROOT/tests/secrets" "$ROOT" stock
assert_exit_status 0 clgrade start scan scan --course stock
assert_contains '](docs/launch-files.md)' scan/README.md
test -s scan/docs/launch-files.md -a -s scan/launch.yaml
cp "$ROOT/reference/scan/baseline.cl" stock/stray
assert_exit_status 1 "$ROOT/tests/secrets" "$ROOT" stock

# The test course has no stored forecast, so the kit gets a new one.
assert_exit_status 0 clgrade kit kit twice --course course
test ! -e kit/assignments/shift -a ! -e kit/reference
write_kernel correct work
assert_exit_status 0 clgrade check twice work --course kit --device pocl
assert_contains 'passed, 75 / 75'
assert_contains 'Speed, forecast'

# A public case gets the same finding in the kit as in the TA's run.
write_kernel fails-public class/ada
assert_exit_status 1 clgrade check twice class/ada --course kit --device pocl --json
print_findings() { sed -n '/^  "findings"/,/^  \]/p' "$1"; }
print_findings output.txt >student
grade 0 class --device pocl
print_findings out/ada/result.json | cmp - student
assert_contains expected student

assert_exit_status 0 clgrade kit kit shift --course course
test ! -e kit/assignments/twice
assert_exit_status 2 clgrade kit course --course course
test -e course/assignments/twice
cp course/reference/twice/solution.cl course/skeletons/twice/twice.cl
assert_exit_status 2 clgrade kit kit --course course
assert_contains 'looks secret'
