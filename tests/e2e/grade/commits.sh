# Only commits are graded, no git hook runs, and a corrupt repository affects no other student.
write_kernel correct class/correct && commit class/correct
echo garbage >class/correct/twice.cl
printf '#!/bin/sh\ntouch %s/hooked' "$PWD" >class/correct/.git/hook && chmod +x class/correct/.git/hook
git -C class/correct config core.fsmonitor .git/hook
write_kernel racy class/racy && commit class/racy
write_kernel racy class/broken && commit class/broken && rm -rf class/broken/.git/objects/??
git init -q class/empty
mkdir "class/$(printf '=odd\377')"
write_kernel fails-hidden 'class/<b>fails-hidden'
echo '// </td><script>alert(1)</script>' >>'class/<b>fails-hidden/twice.cl'

TMPDIR=$PWD/absent grade 2 class
test ! -e out/grades.csv

grade 2 class --device pocl
assert_scores correct,passed,90,90,forecast,40 racy,failed,10,90 empty,missing,0,90 broken,error,,90 \
    "$(printf "'=odd\357\277\275")",missing,0,90 '<b>fails-hidden,failed,75,90'
assert_contains 'broken (error): cannot read the repository'
assert_contains "\"commit\": \"$(git -C class/correct rev-parse HEAD)\"" out/correct/result.json
assert_contains '"kind": "data-race"' out/racy/result.json
test ! -e hooked
assert_absent '<b>fails-hidden' out/index.html
assert_absent '<script>' 'out/<b>fails-hidden/report.html'
assert_contains '&lt;script&gt;' 'out/<b>fails-hidden/report.html'
assert_absent '>correct<' out/leaderboard.html

# Feedback contains no hidden value, no seed and no other student's source.
assert_exit_status 2 clgrade export out --to feedback --out feedback
assert_contains 'broken has no mark yet'
assert_contains 'whose data is hidden' 'feedback/<b>fails-hidden/feedback.txt'
assert_absent expected 'feedback/<b>fails-hidden'
assert_absent '"seed"' feedback
assert_absent "$(cat course/reference/seed)" feedback
assert_absent 'atomic_inc(total)' feedback

# A replay redacts nothing, and uses the stored seed even if the course's seed is deleted.
assert_exit_status 1 clgrade replay out '<b>fails-hidden' --case secret
grep 'total\[0\]: expected' output.txt >first
rm course/reference/seed
assert_exit_status 1 clgrade replay out '<b>fails-hidden' --case secret
assert_contains "$(cat first)"

assert_exit_status 0 clgrade export out --to similarity --out copies
cmp copies/racy/twice.c class/racy/twice.cl
assert_exit_status 2 clgrade export out --to canvas --out canvas.csv
assert_contains 'racy,,,racy,,10' canvas.csv
grep -qx 'broken,,,broken,,' canvas.csv
