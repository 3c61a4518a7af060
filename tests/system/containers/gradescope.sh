# The zip is set up on a bare system and run as Gradescope does, in 768 MB, with and without Landlock.
clgrade gradescope transpose --course "$ROOT" --out autograder.zip
mkdir -p autograder/source
bsdtar -xf autograder.zip -C autograder/source
cp autograder/source/run_autograder autograder
contain --network=host --http-proxy --cap-add MKNOD -e MIRROR="$mirror" -v "$PWD/autograder:/autograder" $bare \
    bash /autograder/source/setup.sh

# submit KERNEL [OPTION...]
submit() {
    rm -rf autograder/submission && mkdir autograder/submission
    cp "$1" autograder/submission/transpose.cl
    shift
    contain --network none --memory 768m --memory-swap 768m -v "$PWD/autograder:/autograder" "$@" $bare /autograder/run_autograder
}
# Podman drops a limit that the machine cannot enforce.
contain --network none --memory 768m $bare sh -c 'cat /sys/fs/cgroup/memory.max /sys/fs/cgroup/memory/memory.limit_in_bytes || true' >limit
assert_contains $((768 << 20)) limit
results=autograder/results/results.json
submit "$ROOT/reference/transpose/solution.cl"
assert_contains '"score": 100.0' $results
assert_contains '"order": "asc"' $results
submit "$ROOT/reference/transpose/solution.cl" --security-opt "$no_landlock"
assert_contains '"score": 100.0' $results

echo '#include "/opt/course/reference/transpose/solution.cl"' >includes-solution.cl
submit includes-solution.cl --security-opt "$no_landlock"
assert_contains compile-error $results
chmod 755 autograder/system/opt/course
assert_exit_status 2 submit includes-solution.cl --security-opt "$no_landlock"
assert_contains 'no Landlock'
test ! -e $results
