# A rerun runs only what changed, and archives the results that it replaces.
write_kernel fails-hidden class/ada && write_kernel fails-hidden class/twin && write_kernel fails-public class/bob
grade 0 class --device pocl
assert_contains 'Checking: 2 of 2'
assert_scores ada,failed,75,90 twin,failed,75,90 bob,failed,30,90
grade 0 class
assert_absent Checking
test ! -e out/ada/earlier

sed -i 's/marks: 15/marks: 25/; s/marks: 10/marks: 5/' course/reference/twice/hidden.yaml course/assignments/twice/assignment.yaml
grade 0 class
assert_absent Checking
assert_contains 'ada: 75 / 90 -> 70 / 95'
assert_contains '"score": 75.0' out/ada/earlier/1.json

# Bob failed the voided case, so his speed was not evaluated, and only his kernel runs again.
mkdir course/grading
echo 'void: [some]' >course/grading/twice.yaml
grade 0 class
assert_contains 'Checking: 1 of 1'
assert_scores bob,passed,75,75 ada,failed,50,75

# The floor of --no-lower persists in runs without the option.
write_kernel broken class/ada && write_kernel broken class/twin
echo 'overrides: {twin: {score: 12, reason: Copied}}' >>course/grading/twice.yaml
grade 0 class --no-lower
assert_scores ada,failed,50,75 twin,failed,12,75
grade 0 class
assert_scores ada,failed,50,75
assert_contains Copied out/twin/report.html
sed -i 's/^overrides: {/&ada: {add: -3, reason: No report}, /' course/grading/twice.yaml
grade 0 class --no-lower
grade 0 class --no-lower
assert_scores ada,failed,47,75

# A removed student and an unreadable source both keep their scores.
rm -r class/twin class/bob && ln -s nowhere class/bob
grade 2 class
assert_scores bob,passed,75,75 twin,failed,12,75
assert_contains 'bob keeps the files that were read before'
assert_exit_status 2 clgrade grade shift class --out out --course course
assert_contains 'contains the results of twice'
