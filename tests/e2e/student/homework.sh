# A student starts and checks a homework from a kit, which has none of the staff's exceptions.
mkdir course/grading course/skeletons/shift
echo "// TODO" >course/skeletons/shift/shift.cl
cat >course/grading/hw1.yaml <<END
title: Homework 1
parts: {twice: 30, shift: 70}
manual: {report: 10}
overrides:
  ada: {add: 1, reason: Confidential}
END
assert_exit_status 0 clgrade kit kit hw1 --course course
assert_absent Confidential kit
assert_exit_status 0 clgrade list --course kit
assert_contains 'Homework 1: twice, shift'
assert_exit_status 0 clgrade start hw1 started --course kit
assert_contains '(shift/README.md): 70 marks' started/README.md
cp course/reference/twice/solution.cl started/twice/twice.cl
commit started

# A clone remembers the course and the homework.
git clone -q started class/ada
assert_exit_status 1 clgrade check class/ada --device pocl --html page.html
assert_contains 'failed, 30 / 100'
assert_contains shift/shift.cl page.html
(cd class/ada/twice && assert_exit_status 2 clgrade check --case absent && assert_contains "twice has no case named")
assert_exit_status 2 clgrade check class/ada --case tiny
assert_contains 'hw1 is a homework; name a part'
printf 'student,report\nada,9\n' >course/grading/hw1.csv
assert_exit_status 0 clgrade grade hw1 class --out out --course course --device pocl --skip-speed
assert_scores ada,failed,40,110

# A submission cannot make clgrade run a harness that it supplies.
cp -R kit class/ada/own
echo "course: $PWD/class/ada/own" >class/ada/.clgrade.yaml
assert_exit_status 2 clgrade check twice class/ada --case absent
assert_contains 'which you have not used before'
assert_exit_status 2 clgrade check twice class/ada --case absent --course class/ada/own
assert_exit_status 2 clgrade check twice class/ada --case absent
assert_contains 'twice has no case named'
echo "course: $PWD/moved" >class/ada/.clgrade.yaml
assert_exit_status 2 clgrade check twice class/ada
assert_contains 'using the course that clgrade came with'

assert_exit_status 0 clgrade kit kit twice --course course
[ ! -e kit/homeworks ]
