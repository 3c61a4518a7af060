write_kernel broken work
"$CLGRADE" check twice work --course course --device pocl --watch --case one >log 2>&1 &
trap "kill $!" EXIT
until grep -q 'Waiting' log; do kill -0 $!; sleep 0.1; done
assert_contains compile-error log
write_kernel correct next && mv next/twice.cl work
until [ "$(grep -c Waiting log)" = 2 ]; do kill -0 $!; sleep 0.1; done
assert_contains 'passed, 10 / 10' log
