write_kernel fails-hidden work
chmod 700 course
autograde() { expected_status=$1 platform=$2 && shift 2 && assert_exit_status "$expected_status" clgrade autograde "$platform" twice work --out results.json --device pocl "$@"; }

autograde 0 prairielearn --course course
assert_contains '"score": 0.833333333' results.json
assert_contains '"max_points": 15.0' results.json
assert_absent expected results.json

export CLASSROOM=gpu ASSIGNMENT=hw OWNER=ada ASSIGNMENT_TYPE=individual SUBMISSION_TAG=submit/1 COMMIT_URL=c RELEASE_URL=r
autograde 2 classroom50 --course course
assert_contains 'give it a kit'
test ! -e results.json
assert_exit_status 0 clgrade kit kit twice --course course
autograde 0 classroom50 --course kit
[ "$(sed -n 's/^  "\([a-z_-]*\)".*/\1/p' results.json | xargs)" = \
    'schema classroom assignment assignment_type owner submission commit release review datetime score max-score tests' ]
assert_contains '"max-score": 75,' results.json

# assert_no_score STATUS: no platform gets a score for ./work, whose result has that status.
assert_no_score() {
    autograde 0 prairielearn --course course
    assert_contains '"gradable": false' results.json
    assert_contains ": $1, no " results.json
    assert_absent '"score"' results.json
    for platform in gradescope classroom50; do
        echo '{"score": 0}' >results.json
        autograde 2 $platform --course kit
        assert_contains ": $1, no "
        test ! -e results.json
    done
}
commit work
rm -rf work/.git/objects/??
assert_no_score error

# Two different kernels, neither under the assignment's file name.
rm -rf work
write_kernel correct work
mv work/twice.cl work/first.cl
write_kernel racy work
mv work/twice.cl work/second.cl
assert_no_score review

# An unusable results path is reported before grading.
assert_exit_status 2 clgrade autograde prairielearn twice work --course kit --out course/skeletons/twice/twice.cl/results.json
assert_contains 'cannot write to course/skeletons/twice/twice.cl'

# A course that a student commits is not the one that grades.
assert_exit_status 2 env -C kit "$CLGRADE" autograde prairielearn twice ../work --out ../results.json
test ! -e results.json
