# The times of Blackboard's and Gradescope's attempts decide what is graded and how late it is.
write_kernel correct correct && write_kernel broken broken && mkdir class course/grading
cat >course/grading/twice.yaml <<END
deadline: 2027-01-01 23:59 UTC
late: {percent_a_day: 10, days: 2}
END

# add_attempt USERNAME DAY-AND-HOUR KERNEL
add_attempt() { cp "$3/twice.cl" "class/HW_1_$1_attempt_2027-01-$2-00-00_twice.cl"; }
# add_receipt USERNAME DAY-AND-HOUR ZONE
add_receipt() {
    printf 'Name: A Student (%s)\r\nAssignment: HW 1\r\nDate Submitted: Friday 8:00:00 PM %s\r\n' \
        "$1" "$3" >"class/HW_1_$1_attempt_2027-01-$2-00-00.txt"
}
add_attempt a_second 01-10 broken && add_attempt a_second 01-11 correct
add_attempt a_late 01-10 broken && add_attempt a_late 03-10 correct
add_attempt a_same 01-10 correct && add_attempt a_same 03-10 correct
add_attempt a_cut 01-10 broken && add_attempt a_cut 09-10 correct
add_attempt a_only 09-10 correct
add_attempt a_west 01-20 correct && add_receipt a_west 01-20 EST
add_attempt a_comment 01-10 correct && add_receipt a_comment 01-11 UTC
add_receipt a_none 01-11 UTC
assert_exit_status 0 clgrade collect class --out collected
for source in class collected; do
    grade 2 $source --device pocl --skip-speed
    assert_scores a_second,passed,50 a_late,passed,40 a_same,passed,50 a_cut,failed,0 a_only,review, \
        a_west,passed,45 a_comment,passed,50 a_none,missing,0
    assert_contains 'a_cut (failed): the attempt of 2027-01-01 10:00:00 was graded'
done

rm -r out && mkdir export
for number in 1 2 3 4; do cp -r correct export/submission_$number; done
cat >export/submission_metadata.yml <<END
submission_1:
  :submitters:
  - {":name": One, ":sid": '1', ":email": One@example.invalid}
  - :name: Two
    :sid: 2
    :email:
  :created_at: 2027-01-01 15:59:59.900000000 -08:00
submission_2:
  :submitters:
  - :sid: late
  :created_at: 2027-01-02 00:00:00.000000000 Z
submission_3:
  :submitters:
  - :sid: undated
../course/reference/twice:
  :submitters:
  - :sid: outside
END
tar -cf export.tar export
grade 2 export.tar --device pocl --skip-speed
assert_contains 'as a Gradescope export'
assert_scores one@example.invalid,passed,50 2,passed,50 late,passed,45 undated,review, outside,review, \
    submission_4,review,
