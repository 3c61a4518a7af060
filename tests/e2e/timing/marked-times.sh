# Marked timings run exclusively, and stay cached when another case changes.
sed -i 's/basis: auto/basis: timed, full_marks_at: 1.5/' course/assignments/twice/assignment.yaml
write_kernel correct class/ada && write_kernel racy class/bob
# A busy machine can leave a time unstable, which gives no score and is retried.
for _ in 1 2 3 4 5 6; do
    clgrade grade twice class --out out --course course --device pocl >>log 2>&1 && break
done
assert_contains 'Running alone: 1 of 1' log
assert_scores 'ada,passed,[0-9.]*,90,timed' bob,failed,10,90,timed
grep '"interval"' -A 2 out/ada/result.json >before

sed -i 's/n: 777/n: 778/' course/reference/twice/hidden.yaml
grade 0 class
assert_contains 'Checking: 2 of 2'
assert_absent 'Running alone'
grep '"interval"' -A 2 out/ada/result.json | cmp - before
