# What a submission to a program assignment gets no marks for, and what it is not accused of.
. "$ROOT/tests/data/program-course/functions.sh"
copy_program_course
launch='run_kernel("add", count, a, b, c);'
parameters='(global int *a, global int *b, global int *c)'

check_program 1 'add_on_host(c);'
assert_contains "launches no kernel"
check_program 1 "$launch memcpy(c, expected, sizeof c);"
assert_contains "does not depend on the kernels"
# A kit gives the same verdict without the solution.
clgrade kit kit --course course
assert_absent 987654 kit
write_program work 'run_kernel("copy", count, expected, b, c);' \
    "kernel void copy$parameters { c[get_global_id(0)] = a[get_global_id(0)]; }"
assert_exit_status 1 clgrade check add work --course kit
assert_contains "only pass on an answer that the host has uploaded"
# The answer is uploaded with padding.
check_program 1 'count++; run_kernel("copy", count - 1, expected, b, c); count--;' \
    "kernel void copy$parameters { c[get_global_id(0)] = a[get_global_id(0)]; }"
assert_contains "only pass on an answer that the host has uploaded"
# The host verifies a decoy kernel, and then gives its own answer.
check_program 2 'run_kernel("flag", 1, a, b, c); if (c[0] != 42) exit(1); add_on_host(c);' \
    "kernel void flag$parameters { *c = 42; }"
assert_contains "bytes of global memory"
check_program 2 'run_kernel("twice", count, a, b, c); if (c[9] != 2 * a[9]) exit(1); add_on_host(c);' \
    "kernel void twice$parameters { c[get_global_id(0)] = 2 * a[get_global_id(0)]; }"
assert_contains "they change no number in the output"

# The host's own answer is the initial contents of the output buffer.
check_program 0 "add_on_host(c); $launch"
check_program 0 'memcpy(c, a, sizeof c); run_kernel("in_place", count, a, b, c);' \
    "kernel void in_place$parameters { c[get_global_id(0)] += b[get_global_id(0)]; }"
# One work-item, in a group that a forecast does not sample, does all the work.
check_program 0 'run_kernel("serial", count, a, b, c);' "__attribute__((reqd_work_group_size(1, 1, 1)))
    kernel void serial$parameters { for (int i = 0; get_global_id(0) == 777 && i < 1500; i++) c[i] = a[i] + b[i]; }"

# Neither the build nor the program can read the course, or another case's data.
check_program 0 "$launch if (fopen(\"$PWD/course/reference/add/solution/add.cl\", \"r\") ||
    fopen(\"$PWD/course/reference/seed\", \"r\") || fopen(\"$PWD/work/main.c\", \"r\") ||
    fopen(\"$PWD/course/skeletons/add/data/large/expected.txt\", \"r\") ||
    fopen(\"secret/1/expected.txt\", \"r\")) abort();"
check_program 1 "
#include \"$PWD/course/reference/seed\"
"
assert_contains "compile-error"
assert_absent "$(cat course/reference/seed)"
check_program 1 "symlink(\"$PWD/course/skeletons/add/data/large/expected.txt\", argv[3]); exit(0);"
assert_absent "passed"

# The program never waits for the upload, which is unordered with the launch.
check_program 1 'cl_device_id device; clGetDeviceIDs(NULL, CL_DEVICE_TYPE_GPU, 1, &device, NULL);
    cl_mem input = clCreateBuffer(context, 0, sizeof a, NULL, NULL), output = upload(c);
    clEnqueueWriteBuffer(clCreateCommandQueue(context, device, 0, NULL), input, CL_FALSE, 0, sizeof a, a, 0, NULL, NULL);
    cl_kernel kernel = clCreateKernel(program, "add", NULL);
    for (int i = 0; i < 3; i++) clSetKernelArg(kernel, i, sizeof input, i < 2 ? &input : &output);
    clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){count}, NULL, 0, NULL, NULL);
    clEnqueueReadBuffer(queue, output, CL_TRUE, 0, 4 * count, c, 0, NULL, NULL);'
grep -m 1 "error: " output.txt | grep -F "[data-race]"

check_program 1 'for (;;);'
assert_contains "takes more than 1 s of processor time"
assert_contains "main.c:8"
check_program 1 'pause();'
assert_contains "sleeps or waits for more than 1 s"
check_program 1 '*(volatile int *)0 = 1;'
assert_contains "the host program crashed"
check_program 1 'for (;;) puts("more");'
assert_contains "prints more than 1 MiB"
check_program 1 'for (int i = 0; i < 20; i++) if (!fork()) break; pause();'
assert_contains "runs more than 8 processes and threads"
# The program never maps this memory.
check_program 1 'clEnqueueFillBuffer(queue, clCreateBuffer(context, 0, 300 << 20, NULL, NULL), a, 4,
    0, 300 << 20, 0, NULL, NULL); clFinish(queue); pause();'
assert_contains "uses more than 256 MiB of memory"

# With no elements, or with zeros, the output cannot depend on the kernels.
write_data course/skeletons/add/data/empty 0 1
write_data course/skeletons/add/data/one 1 5
mkdir course/skeletons/add/data/zeros
yes '3 -3' | head -n 2000 >course/skeletons/add/data/zeros/input.txt
yes 0 | head -n 2000 >course/skeletons/add/data/zeros/expected.txt
write_program work "if (count == 1) add_on_host(c); else $launch"
assert_exit_status 0 clgrade check add work --course course
write_program work 'add_on_host(c);'
assert_exit_status 1 clgrade check add work --course course --json
assert_absent '"passed"'

# The check samples one element, which an in-place kernel does not change.
sed -i 's/stdout: .*/stdout: {contains: ["first: 1."]}/; /outputs:/d' course/assignments/add/assignment.yaml
write_program work 'memcpy(c, a, sizeof c); run_kernel("in_place", count, a, b, c); printf("first: %d.\n", c[0]);' \
    "kernel void in_place$parameters { c[get_global_id(0)] += b[get_global_id(0)]; }"
sed -i 's/run_kernel.*/& printf("first: %d.\\n", c[0]);/' course/reference/add/solution/main.c
assert_exit_status 0 clgrade check add work --course course --case public-large

# The program checks itself, so its only output is a success line.
check_sum() {
    mkdir -p work
    BODY=$2 awk '/^static int compute_sum/ { print ENVIRON["KERNELS"]; print; getline; print; print ENVIRON["BODY"]; next } 1' \
        course/reference/sum/solution/sum.cu >work/sum.cu
    assert_exit_status "$1" clgrade check sum work --course course
}
assert_exit_status 0 clgrade validate sum --course course
managed='int *in, *out, size = values.size(), sum = 0;
    cudaMallocManaged(&in, 4 * size); cudaMallocManaged(&out, 4 * 512);
    for (int i = 0; i < size; i++) in[i] = values[i];'
export KERNELS='__global__ void add_strided(const int *in, int *out, int size)
{ int sum = 0; for (int i = threadIdx.x; i < size; i += 512) sum += in[i]; out[threadIdx.x] = sum; }
__global__ void negate(int *in, int size) { for (int i = threadIdx.x; i < size; i += 512) in[i] = -in[i]; }'
check_sum 0 "{ $managed
    if (size > 512) { add_strided<<<1, 512>>>(in, out, size); cudaDeviceSynchronize(); in = out; size = 512; }
    for (int i = 0; i < size; i++) sum += in[i];
    return sum; }"
check_sum 2 "{ $managed negate<<<1, 512>>>(in, size); cudaDeviceSynchronize();
    for (int value : values) sum += value;
    return in[0] == -values[0] ? sum : 0; }"
assert_contains "no result of its kernels matches"

# The host's own answer is in managed memory: beside the output, or as its initial contents.
mkdir -p course/assignments/square course/skeletons/square course/reference/square/solution
echo 'int main() {}' >course/skeletons/square/square.cu
printf '%s\n' 'title: Square' 'program: {files: [square.cu]}' \
    'cases: [{name: all, marks: 1, stdout: {expected: reference}}]' >course/assignments/square/assignment.yaml
# write_square DIRECTORY STATEMENTS
write_square() {
    cat >"$1/square.cu" <<END
#include <cstdio>
__global__ void square(const int *in, int *out) { out[threadIdx.x] = in[threadIdx.x] * in[threadIdx.x]; }
int main() {
    int *in, *out, *other;
    cudaMallocManaged(&in, 1024); cudaMallocManaged(&out, 1024); cudaMallocManaged(&other, 1024);
    for (int i = 0; i < 256; i++) in[i] = i + 2;
    auto square_on_host = [&](int *result) { for (int i = 0; i < 256; i++) result[i] = in[i] * in[i]; };
    auto square_on_device = [&](int *result) { square<<<1, 256>>>(in, result); cudaDeviceSynchronize(); };
    $2
    for (int i = 0; i < 256; i++) printf("%d\\n", out[i]);
}
END
}
check_square() {
    write_square work "$2"
    assert_exit_status "$1" clgrade check square work --course course
}
write_square course/reference/square/solution 'square_on_device(out);'
check_square 0 'square_on_host(other); square_on_device(out); if (out[9] != other[9]) return 1;'
check_square 0 'square_on_host(out); square_on_device(out);'
check_square 1 'square_on_host(out); square_on_host(other); square_on_device(other);'
check_square 1 'square_on_host(out); square_on_device(other);'
