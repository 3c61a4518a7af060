# A program assignment with CMake, a Makefile that calls nvcc, a checker, and the solution's output.
. "$ROOT/tests/data/program-course/functions.sh"
copy_program_course

cat >course/skeletons/add/CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.16)
project(add C)
find_package(OpenCL REQUIRED)
add_executable(add main.c)
target_link_libraries(add OpenCL::OpenCL)
END
cat >course/assignments/add/check.c <<'END'
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    FILE *input = fopen(argv[1], "r");
    FILE *output = fopen(argv[3], "r");
    for (int i = 0, a, b, sum; fscanf(input, "%d %d", &a, &b) == 2; i++) {
        if (fscanf(output, "%d", &sum) != 1 || sum == -1)
            abort();
        if (sum != a + b) {
            printf("sum %d is %d\n", i, sum);
            return 1;
        }
    }
    return getchar() != 'T';
}
END
cat >course/assignments/add/assignment.yaml <<'END'
title: Vector addition
version: "1"
program: {files: [main.c, add.cl], build: cmake -B build && cmake --build build}
defaults:
  executable: build/add
  arguments: $dir/input.txt $dir/expected.txt output.txt
  stdout: {expected: reference}
  outputs: [{file: output.txt, expected: none}]
  checker: check.c
cases: [{name: public, for_each: data/*, marks: 1}]
END
clgrade kit kit --course course
assert_exit_status 0 clgrade check add course/reference/add/solution --course kit
check_program 1 'run_kernel("add", count, a, b, c); expected[3] = c[3] = 5;'
assert_contains "sum 3 is 5"
check_program 2 'run_kernel("add", count, a, b, c); expected[3] = c[3] = -1;'
assert_contains "the course's checker crashes"
check_program 1 'int broken = ;'
assert_contains "main.c:8"

printf 'program: sum.cu\n\tnvcc -O3 -arch=sm_70 -o $@ $<\n' >course/skeletons/sum/Makefile
sed -i 's/^  files: .*/&\n  build: make/' course/assignments/sum/assignment.yaml
mkdir cuda
sed 's/atomicAdd(total, values\[i\])/*total += values[i]/' course/reference/sum/solution/sum.cu >cuda/sum.cu
assert_exit_status 1 clgrade check sum cuda --course course --case small
assert_contains "data-race"
assert_contains "*total += values[i];"
sed 's/^    return total;/    cudaGraph_t graph;/' course/reference/sum/solution/sum.cu >cuda/sum.cu
assert_exit_status 2 clgrade check sum cuda --course course
assert_contains "CUDA graphs"
assert_contains "cudaGraph_t graph;"

# A check that the solution passes without its kernels cannot fail.
sed -i 's/contains: \[Success\]/excludes: [Error]/' course/assignments/sum/assignment.yaml
assert_exit_status 1 clgrade validate sum --course course
assert_contains "passes even if the solution's kernels are skipped"
assert_contains "ok   the skeleton earns nothing"
