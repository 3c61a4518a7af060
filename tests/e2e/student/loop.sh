# start, edit, check, commit, push.
echo 'image: example.invalid/gpu-course:1' >course/course.yaml
echo '# Twice' >course/assignments/twice/README.md
assert_exit_status 0 clgrade start twice work --course course
[ "$(git -C work ls-files | xargs)" = '.clgrade.yaml .devcontainer/devcontainer.json .github/workflows/check.yml README.md twice.cl' ]
assert_contains 'example.invalid/gpu-course:1 check twice --annotate' work/.github/workflows/check.yml
assert_exit_status 2 clgrade start twice work --course course

check() { expected_status=$1 && shift && assert_exit_status "$expected_status" env -C work "$CLGRADE" check --course ../course --device pocl "$@"; }
write_kernel racy work
check 1 --annotate --html ../page.html
grep -q '^twice, version 1 ([0-9a-f]*)$' output.txt
head -n 1 output.txt >version
[ "$(grep -c '^twice.cl:22:9: error: data race' output.txt)" = 1 ]
assert_contains '::error file=twice.cl,line=22,col=9,title=data-race::data race on total[0]%0ABoth'
assert_contains '[uncommitted]'
assert_contains 'class=timeline' page.html

commit work
sed -i 's/n: 300/n: 301/' course/assignments/twice/assignment.yaml
check 1 --case some
assert_contains '[unpushed]'
assert_absent "$(cat version)"

git init -q --bare server && git -C work remote add origin ../server && git -C work push -q origin main
check 1 --case some
assert_absent '[un'
