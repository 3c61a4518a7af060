# A failed part loses only its own weight.
mkdir course/grading
printf 'title: Homework 1\nparts: {twice: 30, shift: 70}\n' >course/grading/hw1.yaml
write_kernel correct class/ada && cp course/reference/shift/solution.cl class/ada/shift.cl
write_kernel correct class/bob && echo '{' >class/bob/shift.cl
write_kernel fails-hidden class/eve
assert_exit_status 0 clgrade grade hw1 class --out out --course course --device pocl --skip-speed
assert_scores ada,passed,100,100 bob,failed,30,100 eve,failed,21,100
assert_contains shift.cl out/ada/report.html
assert_exit_status 0 clgrade export out --to feedback --out feedback
assert_contains 'hw1 on' feedback/bob/feedback.txt
assert_absent '"seed"' feedback
