# Later pushes and backdated commits do not change what was collected.
write_kernel broken class/forger && commit class/forger 2020-01-01T00:00:00Z
write_kernel correct class/pusher && commit class/pusher 2020-01-01T00:00:00Z
write_kernel correct class/fast-clock && commit class/fast-clock 2090-01-01T00:00:00Z
write_kernel correct class/plain && write_kernel correct lone && cp lone/twice.cl class/lone.cl
assert_exit_status 0 clgrade collect class --out collected
assert_contains 'Collected 5 of 5'
assert_contains "$(git -C class/pusher rev-parse HEAD)" collected/collection.json
deadline=$(date -u '+%F %T UTC')
sleep 1
assert_exit_status 0 clgrade collect class --out collected
assert_contains '0 new or changed'

write_kernel correct class/forger && commit class/forger 2020-01-02T00:00:00Z
rm -rf class/pusher && write_kernel broken class/pusher && commit class/pusher 2020-01-01T00:00:00Z
write_kernel broken class/plain && write_kernel correct class/added-late
assert_exit_status 0 clgrade collect class --out collected
assert_contains '4 new or changed'
rm -rf class

grade 2 collected --device pocl --skip-speed --deadline "$deadline"
assert_scores forger,failed,0 pusher,passed,50 fast-clock,passed,50 plain,passed,50 lone,passed,50
assert_scores added-late,review,
assert_contains 'added-late (review): the work may be late'

mkdir course/grading
cat >course/grading/twice.yaml <<END
late: {percent_a_day: 20, days: 1}
overrides: {added-late: {late_days: 1, reason: Pushed the next day}}
END
grade 0 collected --skip-speed
assert_scores added-late,passed,40 forger,passed,40 lone,passed,50
