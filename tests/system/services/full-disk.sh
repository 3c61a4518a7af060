# A full disk stops the run and affects no score.
for name in a b c; do
    write_kernel fails-hidden class/$name && echo "// $name" >>class/$name/twice.cl
done
mkdir out && mount -t tmpfs -o size=4k none out
for size in 4 20 36 52 80; do
    mount -o remount,size=${size}k out
    grade 2 class --device pocl
    assert_contains 'No space left'
    test ! -e out/grades.csv
done
mount -o remount,size=1m out
grade 0 class
assert_absent Checking
assert_scores a,failed,75,90 b,failed,75,90 c,failed,75,90
