# A kind of finding costs a fraction of a case whose output is correct.
assignment=course/assignments/twice/assignment.yaml
sed -i 's/1000001/5000/g; /^performance/d' $assignment
printf 'performance: {marks: 40, basis: forecast, full_marks_at: 1.5}\n' >>$assignment
printf 'deductions: {barrier-divergence: 25%%, data-race: 0.5}\n' >>$assignment
# write_early_return STUDENT CONDITION FACTOR: the work-items for which CONDITION holds, among them a
# group's first, return before a barrier.
write_early_return() {
    write_kernel correct class/$1
    sed -i "1i #define TWICE doubled[i] = $3 * in[i]; if ($2) return; barrier(CLK_LOCAL_MEM_FENCE);" class/$1/twice.cl
}
write_early_return early 'i % 256 == 0' 2
write_early_return wrong 'i % 256 == 0' 3
write_kernel racy class/racy
write_kernel correct class/hidden
sed -i '1i #define ADD if (n == 777) *total += doubled[i]; else atomic_add(total, doubled[i]);' class/hidden/twice.cl
grade 0 class
# The case with one element has no race, and its only work-item returns before the barrier.
assert_scores early,failed,70,90 wrong,failed,0,90 racy,failed,50,90 hidden,failed,82.5,90
assert_contains '"status": "partial"' out/early/result.json
assert_contains '"deduction": "barrier-divergence costs 25%"' out/early/result.json
assert_contains 'barrier-divergence costs 25%' out/early/report.html
assert_contains '"kind": "wrong-output"' out/wrong/result.json
assert_absent 'Speed is not marked'

# Another fraction only rescores.
find out -path '*evidence*' -type f -exec stat -c '%n %i' {} + | sort >before.txt
sed -i 's/25%/0/; s/0.5}/1}/' $assignment
grade 0 class
assert_scores early,passed,90,90 wrong,failed,0,90 racy,failed,10,90
find out -path '*evidence*' -type f -exec stat -c '%n %i' {} + | sort | cmp - before.txt
[ -s before.txt ]

# grade names the marks for speed that it leaves out.
sed -i 's/basis: forecast, full_marks_at: 1.5/full_marks_at: 50/' $assignment
grade 0 class
assert_contains 'Speed is not marked, so the 40 marks for it are left out and twice is out of 50: the baseline is too close'
