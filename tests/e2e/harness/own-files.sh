# A harness that opens files itself keeps its hidden datasets beside the public ones.
assignment=course/assignments/twice
for n in 1 300 777 1000001; do
    mkdir -p $assignment/datasets/$n
    echo "$n # dataset $n" >$assignment/datasets/$n/input
done
echo 'the answer to dataset 777' >$assignment/datasets/777/expected
echo 'a figure' >$assignment/figure.txt
cp -r $assignment/datasets course/skeletons/twice
printf 'cases:\n  - {name: odd, marks: 5, params: {n: 777}}\n' >course/reference/twice/hidden.yaml
sed -i '/^performance/d; s/1000001}/300}/g' $assignment/assignment.yaml
sed -i 's|^#include.*|&\n#include <stdio.h>|; s|^    const int n = .*|    char path[99];\n    int n;\n    sprintf(path, "course/assignments/twice/datasets/%d/input", clg_param(test, "n"));\n    fscanf(fopen(path, "r"), "%d", \&n);|' $assignment/harness.c
assert_exit_status 0 clgrade kit kit twice --course course
assert_contains 'Left out assignments/twice/datasets/777/input'
assert_absent 'dataset 777' kit
assert_contains 'dataset 300' kit/assignments/twice/datasets/300/input
assert_contains 'dataset 300' kit/skeletons/twice/datasets/300/input
assert_contains 'a figure' kit/assignments/twice/figure.txt
