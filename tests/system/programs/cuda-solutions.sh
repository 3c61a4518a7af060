# The CUDA and OpenCL solutions of each stock assignment get the same verdict and score, and counts
# within 5%.
. "$ROOT/tests/data/cuda-course/functions.inc"
assert_exit_status 0 clgrade kit kit --course "$ROOT"
for solution in "$ROOT"/reference/*/solution.cu; do
    name=$(basename "$(dirname "$solution")")
    assert_languages_agree "$name" "${solution%.cu}" kit
    checked_count=$((${checked_count:-0} + 1))
done
[ "$checked_count" -ge 14 ]

# Each skeleton compiles, fits the harness and fails on its output.
for solution in "$ROOT"/reference/*/solution.cu; do
    name=$(basename "$(dirname "$solution")")
    skeleton=$ROOT/skeletons/$name/$name.cu
    first_case=$(sed -n 's/^  - {name: \([^,]*\),.*/\1/p' "kit/assignments/$name/assignment.yaml" | head -n 1)
    assert_exit_status 1 clgrade check "$skeleton" --course kit --device pocl --case "$first_case" --json
    assert_contains '"kind": "wrong-output"'
done
