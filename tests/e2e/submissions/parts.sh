# Each part finds its own misnamed file, unread work has no score, and later work is reported.
mkdir -p course/grading class/ada class/fay
printf 'parts: {twice: 30, shift: 70}\n' >course/grading/hw1.yaml
write_kernel correct work
cp work/twice.cl 'class/ada/twice (1).cl.txt' && cp course/reference/shift/solution.cl class/ada/kernel.cl
cp work/twice.cl class/bob.cl
mkdir class/eve && cp course/skeletons/twice/twice.cl class/eve && commit class/eve 2020-01-01T00:00:00Z
cp work/twice.cl class/eve
ln -s ../../course/reference/twice/solution.cl class/fay/twice.cl
write_kernel broken class/gus && commit class/gus 2020-01-01T00:00:00Z && write_kernel correct class/gus
assert_exit_status 0 clgrade collect class --out collected
deadline=$(date -u '+%F %T UTC')
sleep 1
clgrade collect class --out collected
echo 'not a kernel' >class/bob.cl
clgrade collect class --out collected

assert_exit_status 2 clgrade grade hw1 collected --out out --course course --device pocl --skip-speed --deadline "$deadline"
assert_scores ada,passed,100,100 'bob,[a-z]*,30,100' eve,review,,100 fay,review,,100 gus,review,,100
assert_contains '"kind": "file-name"' out/ada/result.json
assert_contains 'collected after the deadline' out/bob/result.json
assert_contains 'is not committed' out/eve/result.json
assert_contains 'is a symbolic link' out/fay/result.json
