# A team's score reaches each member's row, and work that is missing or unread is on the review list.
write_kernel correct class/Red_2_assignsubmission_file && write_kernel broken class/Blue_1_assignsubmission_file
mkdir class/Red_2_assignsubmission_onlinetext class/Text_3_assignsubmission_onlinetext \
    class/Pasted_4_assignsubmission_onlinetext class/Link_5_assignsubmission_file
echo '<p>See the file</p>' | tee class/Red_2_assignsubmission_onlinetext/onlinetext.html \
    >class/Text_3_assignsubmission_onlinetext/onlinetext.html
echo '<p>__kernel void twice(</p>' >class/Pasted_4_assignsubmission_onlinetext/onlinetext.html
ln -s ../Red_2_assignsubmission_file/twice.cl class/Link_5_assignsubmission_file/twice.cl
tar -cf class.tar -C class .
assert_exit_status 0 clgrade collect class --out collected
for source in class.tar collected; do
    grade 2 $source --device pocl --skip-speed
    assert_scores Red_2,passed,50 Blue_1,failed,0 Text_3,missing,0 Pasted_4,review, Link_5,review,
    assert_contains 'Text_3 (missing)'
done

cat >worksheet.csv <<END
Identifier;Full name;Group;Grade;Maximum grade;Feedback comments
Participant 1;One;Red;;12,50;- good start
Participant 2;Two;Blue;;12,50;x
Participant 3;Three;Red;;12,50;
END
assert_exit_status 2 clgrade export out --to moodle --into worksheet.csv --out upload.csv
sed 's/Red;;/Red;12,5;/; s/Blue;;/Blue;0;/' worksheet.csv | cmp - upload.csv
