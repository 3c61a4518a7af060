# Deductions in program assignments and in CUDA kernels, and a narrow scale for a forecast.
. "$ROOT/tests/data/program-course/functions.sh"
copy_program_course
echo 'deductions: {barrier-divergence: 0.25, out-of-bounds: 0.5, leak: 10%}' | tee -a course/assignments/add/assignment.yaml >>course/assignments/sum/assignment.yaml

# OpenCL: some work-items return before a barrier.
mkdir early
cp course/reference/add/solution/* early
sed -i 's/^    c\[i\] = /    if (i % 2 == 0) { c[i] = a[i] + b[i]; return; }\n    barrier(CLK_GLOBAL_MEM_FENCE);\n&/' early/add.cl
assert_exit_status 1 clgrade check add early --course course
assert_contains 'barrier-divergence costs 25%'
assert_absent wrong-output
sed -i 's/^    c\[i\] = a\[i\]/& + 1/' early/add.cl
assert_exit_status 1 clgrade check add early --course course
assert_contains 'failed, 0 / 2'

# CUDA: the launch survives an invalid load, and the allocations are never freed.
sed 's/if (i < count)//' course/reference/sum/solution/sum.cu >sum.cu
assert_exit_status 1 clgrade check sum sum.cu --course course
assert_contains 'out-of-bounds costs 50%, leak costs 10%'
assert_contains 'failed, 1.2 / 3'

# A CUDA kernel whose threads wait at two barriers.
cp -R "$ROOT/tests/data/bodies" bodies
assert_exit_status 0 clgrade validate bodies --course bodies
assert_contains 'baseline.cl takes more than the full-marks time (1.'
echo 'deductions: {barrier-divergence: 0.25}' >>bodies/assignments/bodies/assignment.yaml
sed 's/^    Body body;/    if (i % 2)\n        __syncthreads();\n    else\n        __syncthreads();\n&/' bodies/reference/bodies/solution.cu >bodies.cu
assert_exit_status 1 clgrade check bodies bodies.cu --course bodies --json
assert_contains '"deduction": "barrier-divergence costs 25%"'
assert_absent wrong-output
