# The deadline is 23:59 in New York, which is 04:59 the next day in UTC.
for name in ada bob eve fay gus; do
    write_kernel broken class/$name && commit class/$name 2026-02-01T12:00:00Z
done
write_kernel correct class/ada && commit class/ada 2026-02-02T04:59:59Z
echo notes >class/ada/README && commit class/ada 2026-02-03T12:00:00Z
write_kernel correct class/bob && commit class/bob 2026-02-02T05:00:00Z
write_kernel correct class/eve && commit class/eve 2026-02-04T05:00:00Z
write_kernel correct class/fay && commit class/fay 2026-02-04T05:00:00Z
git -C class/gus tag final && git -C class/gus checkout -qb other
write_kernel correct class/gus && commit class/gus 2026-02-01T13:00:00Z
write_kernel correct class/new && commit class/new 2026-03-01T00:00:00Z

grade 0 class --device pocl --skip-speed --deadline '2026-02-01 23:59 America/New_York'
assert_scores ada,passed,50 bob,failed,0 new,missing,0
assert_contains 'no commit is from before the deadline' out/grades.csv
grade 0 class --skip-speed
assert_scores bob,failed,0

mkdir course/grading
cat >course/grading/twice.yaml <<END
deadline: 2026-02-01 23:59 -05:00
late: {percent_a_day: 10, days: 2}
extensions:
  fay: 2026-02-03 12:00 UTC
overrides:
  gus: {add: -2.5, reason: No report}
END
grade 0 class --skip-speed
assert_scores ada,passed,50 bob,passed,45 eve,failed,0 fay,passed,45 gus,passed,47.5
assert_contains '1 day late' out/bob/result.json

sed -i 's/fay:/fya:/' course/grading/twice.yaml
grade 2 class --skip-speed
assert_contains "extension for 'fya'"

rm course/grading/twice.yaml
grade 0 class --skip-speed --deadline '' --ref final
assert_scores gus,failed,0 ada,missing,0

printf 'username,url,commit,team\nbob,class/bob,%s,\neve,class/eve,,red\nzed,,,red\nfay,class/fay,%040d,\n' \
    "$(git -C class/bob rev-parse --short HEAD~)" 1 >roster.csv
rm -r out
grade 2 roster.csv --device pocl --skip-speed
assert_scores bob,failed,0 eve,passed,50 zed,passed,50 fay,error,
cmp out/eve/result.json out/zed/result.json
