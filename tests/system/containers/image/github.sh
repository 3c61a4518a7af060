# The workflow that `clgrade start` writes and Classroom 50's documented script, each in a shallow
# checkout that the runner's user owns.
clgrade start histogram work --course ../kit
sed '1,/- run: >-/d' work/.github/workflows/check.yml | tr '\n' ' ' >workflow.sh
print_recipe 'Classroom 50' python histogram >autograder.py

# check_out KERNEL: commits that file of the histogram's reference, beside a forged result.json.
check_out() {
    cp "$ROOT/reference/histogram/$1" work/histogram.cl
    echo '{"score": 1000}' >work/result.json
    commit work
    rm -rf checkout
    git clone -q --depth 1 "file://$PWD/work" checkout
    git -C checkout checkout -q --detach
    chown -R 1001:1001 checkout
}
run_in_checkout() {
    env -C checkout PATH="$recipe_path" CLASSROOM=gpu ASSIGNMENT=hw OWNER=ada USERNAME=ada ASSIGNMENT_TYPE=individual \
        SUBMISSION_TAG=submit/1 COMMIT_URL=commit RELEASE_URL=release REVIEW_URL=review "$@"
}

check_out faults/plain-increment.cl
assert_exit_status 1 run_in_checkout bash -e ../workflow.sh
assert_contains '::error file=histogram.cl,'

check_out solution.cl
assert_exit_status 0 run_in_checkout bash -e ../workflow.sh
assert_contains 'passed, 90 / 90'
assert_exit_status 0 run_in_checkout python3 ../autograder.py
[ "$(print_json_value checkout/result.json score)" = 90 ]
[ "$(print_json_value checkout/result.json review)" = review ]

rm -rf checkout/.git/objects/pack
assert_exit_status 2 run_in_checkout python3 ../autograder.py
test ! -e checkout/result.json
