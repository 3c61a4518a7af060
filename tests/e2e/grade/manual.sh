# Manual parts, the grace period, and scores above the maximum.
for name in ada bob eve fay gus; do
    write_kernel correct class/$name
done
for name in ada eve fay gus; do
    commit class/$name 2026-02-01T12:15:00Z
done
commit class/bob 2026-02-01T12:15:01Z
cat >roster.csv <<END
username,url,email,id,team
ada,class/ada,ada@example.invalid,11,
bob,class/bob,,12,
eve,class/eve,,13,
fay,class/fay,,14,red
gus,class/fay,,15,red
END
mkdir course/grading
cat >course/grading/twice.yaml <<END
deadline: 2026-02-01 12:00:00 UTC
grace: 15 minutes
late: {percent_a_day: 10, days: 1}
manual: {report: 20}
END
grade 2 roster.csv --device pocl --skip-speed
assert_scores ada,pending,,70 gus,pending,,70
assert_contains "write it with the columns 'student' and 'report'"
assert_exit_status 2 clgrade export out --to csv

# A personal mark replaces the team's, and an empty cell is not 0.
printf '\357\273\277Student;Report;Comment\r\nADA@example.invalid;17,5;Clear plots\r\nbob;0;\r\neve;;\r\nred;10;\r\ngus;12;\r\n' >course/grading/twice.csv
grade 2 roster.csv --skip-speed
assert_scores ada,passed,67.5,70 bob,passed,45,70 eve,pending,,70 fay,passed,60,70 gus,passed,62,70
assert_absent 'Also look at'
assert_exit_status 2 clgrade export out --to feedback --out feedback
assert_contains 'Clear plots' feedback/ada/feedback.txt
[ ! -e feedback/eve ]

# No mark is guessed from an invalid cell, from two rows, or from a row of two students.
printf 'username,id,report\nada,,17/20\nbob,,1\nbob,,2\neve,14,5\nnobody,,3\ngus,15,200\n' >course/grading/twice.csv
grade 2 roster.csv --skip-speed
assert_scores ada,pending, bob,pending, eve,pending, fay,pending, gus,passed,250,70
assert_contains "cannot read '17/20' as the mark of ada"
assert_contains 'bob has two different marks'
assert_contains 'matches both eve and fay'
assert_contains "for 'nobody', but nobody"
assert_contains 'the score for report, 200, is above the maximum of 20'

# Another file's column is scaled, and extra credit is exported with a note.
# The row of a student named Sid is not a repeated header.
printf 'Name,SID,Total Score\nA,11,5\nSid,12,4\nName,SID,Total Score\nE,13,3\nF,14,2\nG,15,1\n' >course/grading/reports.csv
cat >course/grading/twice.yaml <<END
parts: {twice: 80}
manual:
  report: {marks: 20, out_of: 5, file: reports.csv, column: Total Score}
overrides:
  ada: {add: 5, reason: Extra credit}
END
grade 0 roster.csv --skip-speed
assert_scores ada,passed,105,100 bob,passed,96,100 gus,passed,84,100
assert_contains 'ada (passed): the score for twice, 105, is above the maximum of 100'
assert_contains 'is above the maximum of 100' out/index.html
assert_exit_status 0 clgrade export out --to canvas
assert_contains 'ada: the score for twice, 105, is above'

echo 'grace: 15' >course/grading/twice.yaml
grade 2 roster.csv
assert_contains "'15' is not a duration"
