# Resubmission suffixes are removed, and a LATE upload gets no score until an override resolves it.
write_kernel correct work && write_kernel broken work/broken && mkdir class
uuid=3f2b8c1e-5d4a-4b6f-9a7e-0c1d2e3f4a5b
cp work/twice.cl class/ada_11_901_twice-$uuid.cl
{ echo '#include "tile-16.h"' && cat work/twice.cl; } >class/bob_12_902_twice-1.cl
echo '#define TILE 16' >class/bob_12_903_tile-16-2.h
tar -czf class/eve_13_904_hw.tar-1.gz -C work twice.cl
cp work/twice.cl class/fay_LATE_14_905_twice.cl
cp work/twice.cl class/gus_15_906_twice.cl && cp work/broken/twice.cl class/gus_15_907_twice-1.cl
ln -s ../course/reference/twice/solution.cl class/hal_16_908_twice.cl
echo '<p>I was ill</p>' >class/ian_17_text.html
echo '<a href="https://example.invalid/repository">' >class/joy_18_link.html
cp work/twice.cl class/team_2_19_909_twice.cl

grade 2 class --device pocl --skip-speed
assert_contains 'as a Canvas download'
assert_scores ada_11,passed,50 bob_12,passed,50 eve_13,passed,50 fay_14,passed,50 gus_15,review, \
    hal_16,review, ian_17,missing,0 joy_18,review, team_2_19,passed,50
for report in output.txt out/index.html; do
    assert_contains '(passed): Canvas marks this submission as late' $report
    assert_contains '(missing): there is no twice.cl' $report
done

# Another layout renames the students, and leaves no duplicate behind.
rm class/gus* class/hal* class/joy* && rm -r out/gus* out/hal* out/joy*
grade 0 class --skip-speed --layout plain
test ! -e out/ada_11
grade 0 class --skip-speed --layout ''
assert_absent _901_ out/grades.csv

assert_exit_status 0 clgrade collect class --out collected
grade 2 collected --skip-speed --deadline '2020-01-01 00:00 UTC'
assert_scores fay_14,review, bob_12,passed,50
assert_contains '"kind": "late"' out/fay_14/result.json
mkdir course/grading
cat >course/grading/twice.yaml <<END
late: {percent_a_day: 10, days: 3}
overrides: {fay_14: {late_days: 2, reason: See Canvas}}
END
grade 0 collected --skip-speed
assert_scores fay_14,passed,40
