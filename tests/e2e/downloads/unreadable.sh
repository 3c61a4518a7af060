# Previously read files replace an unreadable source only if that cannot give a wrong score.
write_kernel correct class/ada && write_kernel correct class/gone && mkdir class/empty
grade 0 class --device pocl --skip-speed
rm -r class/* && ln -s nowhere-1 class/ada && ln -s nowhere-2 class/empty
grade 2 class --skip-speed
assert_scores ada,passed,50 gone,passed,50 empty,error,
grade 2 class --skip-speed --deadline '2020-01-01 00:00 UTC'
assert_scores ada,review, gone,review,
grade 2 class --skip-speed --deadline ''
assert_scores ada,passed,50 gone,passed,50
