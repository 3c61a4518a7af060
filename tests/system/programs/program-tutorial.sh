# The tutorial that ports an assignment runs as written.
sed -n '/^```sh/,/^```$/{/^```/!p}' "$ROOT/docs/program-tutorial.md" >steps
(. ./steps) >output.txt
assert_contains 'faults/no-atomic gets data-race'
assert_contains 'There is a race to fix.'
grep -q '^ada,failed,20,' results/grades.csv
grep -q '^grace,passed,100,' results/grades.csv
assert_absent atomic_add kit
assert_absent mixed kit
