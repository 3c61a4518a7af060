# `start` and `kit` keep a program's whole tree, and refuse what looks like its solution.
rm -rf course && clgrade new squares --program opencl --course course
clgrade new cubes --program cuda --course course
skeleton=course/skeletons/squares
mkdir -p shared/a/b/c/d/e/f/g && echo '#define DEEP' >shared/a/b/c/d/e/f/g/deep.h
ln -s ../../../shared $skeleton/shared
printf '#!/bin/sh\n' >$skeleton/configure && chmod +x $skeleton/configure
echo 1 >course/assignments/squares/table.txt
assert_exit_status 0 clgrade start squares work --course course
assert_contains 'Read work/README.md and edit main.c, kernel.cl in work.'
[ -x work/configure ] && [ -f work/shared/a/b/c/d/e/f/g/deep.h ] && [ -f work/table.txt ]
[ ! -e work/assignment.yaml ]
assert_absent clCreateBuffer work
assert_exit_status 2 clgrade start squares other --language cuda --course course
assert_contains 'squares does not take CUDA'
assert_exit_status 2 clgrade new third --program opencl --language cuda --course course

# assert_refused PATH MESSAGE: removes PATH afterwards.
assert_refused() {
    assert_exit_status 2 clgrade kit kit squares --course course
    assert_contains "$1 $2"
    [ ! -e kit ] && rm "$1"
}
sed 's/$/\r/' course/reference/squares/solution/main.c >$skeleton/old.txt
assert_refused $skeleton/old.txt 'looks secret'
touch $skeleton/Main_Solution.c
assert_refused $skeleton/Main_Solution.c 'looks secret'
ln -s ../../reference/squares/hidden.yaml course/assignments/squares/more.yaml
assert_refused course/assignments/squares/more.yaml 'looks secret'
cp /bin/true $skeleton/program
assert_refused $skeleton/program 'may be built from the solution'
echo '  - {name: h2, marks: 1, arguments: 5, data: [set.bin]}' >>course/reference/squares/hidden.yaml
echo 7 | tee course/reference/squares/set.bin >$skeleton/set.bin
assert_refused $skeleton/set.bin 'is used only by hidden cases'
mv course/reference/squares/set.bin $skeleton
assert_exit_status 2 clgrade start squares leaked --course course
assert_contains 'set.bin is used only by hidden cases'
cp course/reference/squares/solution/* $skeleton
assert_exit_status 2 clgrade start squares leaked --course course
assert_contains 'is the same as the solution'
