# add_cuda: makes the assignments of ./course take CUDA too.
add_cuda() {
    cp -r "$ROOT/tests/data/cuda-course/reference" "$ROOT/tests/data/cuda-course/skeletons" course
    for settings in course/assignments/*/assignment.yaml; do
        echo 'languages: [opencl, cuda]' >>"$settings"
    done
}

# write_cuda_kernel ASSIGNMENT PATH [LINE...]: writes each LINE, and then the CUDA solution, to PATH.
write_cuda_kernel() {
    solution=$ROOT/tests/data/cuda-course/reference/$1/solution.cu kernel_path=$2
    shift 2
    mkdir -p "$(dirname "$kernel_path")"
    printf '%s\n' "$@" | cat - "$solution" >"$kernel_path"
}

# print_counts RESULT: prints "KERNEL.COUNT VALUE" for each count of each kernel in RESULT's profile.
# It omits "integers", a part of "issue_slots" that depends on how a condition is written.
print_counts() {
    awk -F '[":, ]+' '/^    "kernels"/ { is_inside = 1 } /^    \]/ { is_inside = 0 }
        is_inside && $2 == "name" { kernel = $3 }
        is_inside && /^          "/ && $2 != "integers" { print kernel "." $2, $3 }' "$1"
}

# assert_languages_agree ASSIGNMENT STEM COURSE: STEM.cl and STEM.cu pass with the same score, and
# each of their counts is within 5%.
assert_languages_agree() {
    for suffix in cl cu; do
        clgrade check "$1" "$2.$suffix" --course "$3" --device pocl --json >$suffix.json
        grep -E '^  "(status|score|max_score)"' $suffix.json >$suffix.score
        print_counts $suffix.json >$suffix.counts
    done
    assert_contains passed cu.score
    diff cl.score cu.score
    assert_contains .sectors cu.counts
    awk 'NR == FNR { opencl[$1] = $2; names[$1] } NR != FNR { cuda[$1] = $2; names[$1] }
        END { for (name in names) if (cuda[name] > 1.05 * opencl[name] || cuda[name] < 0.95 * opencl[name]) {
                  print name ": OpenCL " opencl[name] ", CUDA " cuda[name]; differs = 1 }
              exit differs }' cl.counts cu.counts
}
