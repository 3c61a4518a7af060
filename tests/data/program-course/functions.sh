# Functions for the tests of this course.

# write_data DIRECTORY COUNT FIRST: writes the input and the expected output of a case of "add".
write_data() {
    mkdir -p "$1"
    awk -v count="$2" -v first="$3" 'BEGIN { for (i = 0; i < count; i++) print first + 7 * i, i * i % 1001 }' >"$1/input.txt"
    awk '{ print $1 + $2 }' "$1/input.txt" >"$1/expected.txt"
}

# Replaces ./course with this course, in which "add" has a public case of 1,500 elements.
copy_program_course() {
    rm -rf course
    cp -R "$ROOT/tests/data/program-course" course
    write_data course/skeletons/add/data/large 1500 1
    write_data course/reference/add/secret/1 1200 987654
}

# write_program DIRECTORY STATEMENTS [KERNELS]: writes the solution of "add" with STATEMENTS in
# place of its launch, and with more KERNELS.
write_program() {
    mkdir -p "$1"
    cp course/reference/add/solution/* "$1"
    STATEMENTS=$2 awk '/run_kernel/ { $0 = ENVIRON["STATEMENTS"] } 1' course/reference/add/solution/main.c >"$1/main.c"
    printf '%s\n' "${3:-}" >>"$1/add.cl"
}

# check_program STATUS STATEMENTS [KERNELS]: checks that program on the case public-large.
check_program() {
    write_program work "$2" "${3:-}"
    assert_exit_status "$1" clgrade check add work --course course --case public-large
}
