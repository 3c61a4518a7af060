# tests/secrets passes only after it has searched some files for some secrets.
mkdir -p secret-course/assignments secret-course/skeletons secret-course/reference clean empty
seq -f 'a line that only the reference has: %g;' 200 >secret-course/reference/solution.cl
printf 'a-seed-that-has-no-newline-at-its-end' >secret-course/reference/seed
echo public >clean/notes
assert_search_status() { assert_exit_status "$1" "$ROOT/tests/secrets" "${3:-secret-course}" "$2"; }

assert_search_status 0 clean
assert_search_status 2 absent
assert_search_status 2 empty
assert_search_status 2 clean absent
assert_search_status 2 clean course

cp -r clean named && touch named/hidden.yaml
assert_search_status 1 named
cp -r clean copied && sed -n 7p secret-course/reference/solution.cl >>copied/notes
assert_search_status 1 copied
cp -r clean seeded && cp secret-course/reference/seed seeded/notes
assert_search_status 1 seeded
