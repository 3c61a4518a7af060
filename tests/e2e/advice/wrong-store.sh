# A wrong output is located at the store that wrote its first wrong element.
mkdir assignments
cp -r "$ROOT/assignments/vector-add" "$ROOT/assignments/scan" assignments

# check_vector_add SUFFIX CASE: checks the kernel whose body is on stdin, from line 4 on.
check_vector_add() {
    if [ "$1" = cl ]; then
        echo 'kernel void vector_add(global const float *a, global const float *b, global float *c, int n)
{
    const int i = get_global_id(0);'
    else
        echo '__global__ void vector_add(const float *a, const float *b, float *c, int n)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;'
    fi >"add.$1"
    { cat && echo '}'; } >>"add.$1"
    assert_exit_status 1 clgrade check vector-add "add.$1" --course . --device pocl --case "$2"
}

for suffix in cl cu; do
    check_vector_add $suffix group-plus-one <<'END'
    if (i < n)
        c[i] = a[i] + b[i];
    if (i == 256)
        c[i] = a[i];
END
    assert_contains "add.$suffix:7:9: error: 1 of the 257 elements of 'c' is wrong"
    cp output.txt "$suffix.txt"
done
assert_contains 'c[256] was written 2 times, last here by work-item 256' cl.txt
assert_contains 'last here by thread 0 of block 1' cu.txt

check_vector_add cl tiny <<'END'
    if (i < n - 1)
        c[i] = a[i] + b[i];
END
assert_contains 'add.cl:5:9: error'
assert_contains 'work-item 5 wrote c[5] here, but nothing wrote c[6]'
assert_contains 'Try: '

check_vector_add cl tiny </dev/null
assert_contains 'add.cl:1:'
assert_contains "Try: store the results in 'c'"

# The last launch that gets the buffer does not write the wrong element.
cat >scan.cl <<'END'
kernel void sum_all(global const int *in, global int *out, int n)
{
    for (int i = 0, sum = 0; i < n; i++)
        out[i] = (sum += in[i]) + (i == 0);
}

kernel void keep_last(global int *out, int n)
{
    if (n > 1)
        out[n - 1] += 0;
}
END
cat >scan.launch.yaml <<'END'
launches:
  - {run: "sum_all(in, out, n)", size: 1, group: 1}
  - {run: "keep_last(out, n)", size: 1, group: 1}
END
assert_exit_status 1 clgrade check scan scan.cl --course . --device pocl --case tiny
assert_contains 'scan.cl:4:9: error'
assert_contains 'work-item 0 wrote out[0] here (launch 1 of 2)'
