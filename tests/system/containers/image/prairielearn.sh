# PrairieLearn's documented recipe, started as its grader host starts a job: as the image's user,
# with a terminal and no network, on a /grade that root owns and that has no results directory.
print_recipe PrairieLearn sh twice >build.sh
env -C "$ROOT" PATH="$recipe_path" sh -e "$PWD/build.sh"
print_recipe PrairieLearn json twice >info.json
grader_image=$(print_json_value info.json externalGradingOptions image)
entrypoint=$(print_json_value info.json externalGradingOptions entrypoint)
job_timeout=$(print_json_value info.json externalGradingOptions timeout)
results=grade/results/results.json

# run_job IMAGE [OPTION...]: grades ./answer.
run_job() {
    job_image=$1
    shift
    rm -rf grade
    mkdir -p grade/serverFilesCourse grade/tests grade/data
    cp -r "$ROOT/tests/data/course" grade/serverFilesCourse/gpu-course
    # The platform enforces the deadline, but the grading file must still be readable in the image.
    mkdir grade/serverFilesCourse/gpu-course/grading
    echo 'deadline: 2020-02-01 23:59 America/New_York' >grade/serverFilesCourse/gpu-course/grading/twice.yaml
    cp -r grade/serverFilesCourse grade/shared
    cp -r answer grade/student
    contain --network none --tty --memory 2g --timeout "$job_timeout" -v "$PWD/grade:/grade" "$@" \
        --entrypoint "${entrypoint%% *}" "$job_image" ${entrypoint#* }
}

write_kernel fails-hidden answer
assert_exit_status 0 run_job "$grader_image"
assert_contains '"score": 0.833333333' $results
assert_absent expected $results
assert_exit_status 0 run_job "$grader_image" --security-opt "$no_landlock"
assert_contains '"score": 0.833333333' $results

# Without Landlock, a worker's user can read neither copy of the reference.
read_as_worker() {
    contain --network none --user 65000:65000 -v "$PWD/grade:/grade" --entrypoint cat "$grader_image" "$1"
}
for copy in serverFilesCourse shared; do
    test -s grade/$copy/gpu-course/reference/twice/solution.cl
    assert_exit_status 1 read_as_worker /grade/$copy/gpu-course/reference/twice/solution.cl
    assert_contains 'Permission denied'
done
echo '#include "/grade/shared/gpu-course/reference/twice/solution.cl"' >answer/twice.cl
assert_exit_status 0 run_job "$grader_image" --security-opt "$no_landlock"
assert_contains compile-error $results
assert_absent 'atomic_add' $results

# The students' image cannot write the results, and reports that.
assert_exit_status 2 run_job "$image"
assert_contains 'user 1000 cannot write to /grade/results'
