# No path or symbolic link gets a student the solution, or another student's score.
write_kernel correct class/ada && commit class/ada
write_kernel correct elsewhere/work && write_kernel correct elsewhere/shared && write_kernel correct course/grading/old
ln -s ../elsewhere/work class/linked
ln -s ada class/borrower
ln -s ../course/reference/twice/solution.cl class/solution.cl
ln -s ../course class/course
ln -s . class/everyone
ln -s ../out class/results
grade 2 class --device pocl --skip-speed
assert_scores ada,passed,50 linked,passed,50 borrower,review, solution,review, course,review, \
    everyone,review, results,review,

tar -cf class.tar class && rm -r out
grade 2 class.tar --device pocl --skip-speed
assert_scores ada,passed,50 borrower,review, solution,review,

cat >roster.csv <<END
username,url,team
ada,$PWD/class/ada,red
teammate,class/ada,red
relative,elsewhere/work,
dotgit,class/ada/.git,
inside,class/ada/twice.cl,
link,class/solution.cl,
uri,file://localhost$PWD/class/../course/%72eference/twice/solution.cl,
pattern,,../course/grading/old
first,elsewhere/shared,
second,elsewhere/./shared/,
END
rm -r out
assert_exit_status 2 clgrade collect roster.csv --url 'class/{team}' --out collected
for source in roster.csv collected; do
    grade 2 $source --url 'class/{team}' --device pocl --skip-speed
    assert_scores ada,passed,50 teammate,passed,50 relative,passed,50 dotgit,review, inside,review, \
        link,review, uri,review, pattern,review, first,review, second,review,
done
