# PoCL 3.1's optimizer miscompiles this loop.
cat >reduce.cl <<'END'
kernel void reduce(global const int *in, global int *sum, int n)
{
    local int partial[256], width;
    const int lane = get_local_id(0), i = get_global_id(0);
    partial[lane] = i < n ? in[i] : 0;
    if (lane == 0)
        width = 128;
    for (;;) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (width == 0)
            break;
        if (lane < width)
            partial[lane] += partial[lane + width];
        barrier(CLK_LOCAL_MEM_FENCE);
        if (lane == 0)
            width /= 2;
    }
    if (lane == 0)
        atomic_add(sum, partial[0]);
}
END
status=0
clgrade check reduce.cl --course "$ROOT" --case negative --device pocl --json >result.json || status=$?
# PoCL 6's compiler aborts on this kernel even without optimization, which must not become a zero.
if [ $status != 0 ] && ! grep -qF '"driver": "3.' result.json; then
    assert_contains '"status": "review"' result.json
    assert_contains '"score": null' result.json
else
    assert_contains '"status": "passed"' result.json
fi
