# For each stock kernel assignment, a kernel that follows the baseline's first advice has a lower
# forecast, and no longer gets that advice.
reference=$ROOT/reference
variants=$ROOT/tests/bench/gpu/kernels

# Copies the assignment with only its first case. Marking by time omits the check of the gpu size.
copy_assignment() {
    mkdir -p assignments
    cp -r "$ROOT/assignments/$1" assignments
    awk '/^[a-z]/ { key = $1 } key == "cases:" && /^  - / && case_count++ { next }
        key != "rules:" && key != "performance:"
        END { print "performance: {marks: 1, basis: timed}" }' \
        "$ROOT/assignments/$1/assignment.yaml" >"assignments/$1/assignment.yaml"
}

# check_kernel ASSIGNMENT FILE: sets `milliseconds` to the forecast.
check_kernel() {
    assert_exit_status 0 clgrade check "$1" "$2" --course . --device pocl --profile
    assert_absent 'nothing is wasted'
    milliseconds=$(sed -n 's/^Forecast for the [^:]*: \([0-9.]*\) ms.*/\1/p' output.txt)
    [ -n "$milliseconds" ]
}

# assert_advice_helps ASSIGNMENT KIND LINE FILE: LINE is the baseline's source text that the advice
# quotes, or empty for advice on a whole launch. FILE follows the advice.
assert_advice_helps() {
    copy_assignment "$1"
    check_kernel "$1" "$reference/$1/baseline.cl"
    grep -m 1 -A 1 ': advice: ' output.txt >first.txt
    assert_contains "[$2]" first.txt
    assert_contains "${3:-Try: }" first.txt
    baseline_milliseconds=$milliseconds
    check_kernel "$1" "$4"
    assert_absent "[$2]"
    awk "BEGIN { exit !($milliseconds < $baseline_milliseconds) }"
}

# write_variant KERNEL MACRO...: writes variant.cl, with each MACRO as "NAME VALUE".
write_variant() {
    kernel=$1
    shift
    { printf '#define %s\n' "$@" && cat "$variants/$kernel.cl"; } >variant.cl
}

assert_advice_helps convolution reuse-tile 'sum += filter' "$reference/convolution/alternatives/halo-tile.cl"
assert_advice_helps counters global-atomics atomic_add "$reference/counters/alternatives/local-counters.cl"
assert_advice_helps divergence divergence 'left > 0' "$reference/divergence/solution.cl"
assert_advice_helps histogram global-atomics atomic_inc "$reference/histogram/alternatives/one-copy.cl"
assert_advice_helps median-filter private-array 'sorted[' "$reference/median-filter/solution.cl"
assert_advice_helps reduce global-atomics atomic_add "$reference/reduce/solution.cl"
assert_advice_helps running-average reuse-tile 'sum += in' "$reference/running-average/solution.cl"
assert_advice_helps scan many-launches '' "$reference/scan/alternatives/levels.cl"
assert_advice_helps scatter-add compare-and-swap atomic_cmpxchg "$reference/scatter-add/solution.cl"
assert_advice_helps transpose transpose-tile 'out[col' "$reference/transpose/solution.cl"
assert_absent ': advice: '

write_variant matmul-tiled 'TILE 16' 'ITEMS_X 1' 'ITEMS_Y 1' 'SWAPPED 0'
assert_advice_helps matmul reuse-tile 'sum += a' variant.cl
write_variant vector-add-coarse 'GROUP 256' 'ITEMS_X 4' 'BLOCKED 0'
assert_advice_helps vector-add more-elements '' variant.cl
assert_absent ': advice: '

sed 's/^kernel /&__attribute__((reqd_work_group_size(32, 4, 2))) /' "$reference/heat-stencil/baseline.cl" >wide.cl
assert_advice_helps heat-stencil narrow-group 'NOW(x' wide.cl

cp "$reference/radix-sort/baseline.launch.yaml" staged.launch.yaml
sed '/^kernel void split/,$d' "$reference/radix-sort/baseline.cl" >staged.cl
cat >>staged.cl <<'END'
// Each work-item orders STEP keys in its row of the tile, and then whole warps write the rows.
#define STEP 32
kernel void split(global const uint *keys, global const int *zeros, global uint *sorted, int bit, int n, int runs)
{
    local uint tile[GROUP][STEP + 1];
    local int zero_starts[GROUP], one_starts[GROUP], zero_counts[GROUP], counts[GROUP];
    const int lid = get_local_id(0);
    const int first = min((int)get_global_id(0), runs) * RUN;
    int next_zero = zeros[first / RUN];
    int next_one = zeros[runs] + first - next_zero;
    for (int start = first; start < first + RUN; start += STEP) {
        const int count = clamp(n - start, 0, STEP);
        int zero_count = 0;
        for (int i = 0; i < count; i++) {
            const uint key = keys[start + i];
            const int is_one = key >> bit & 1;
            tile[lid][is_one ? count - 1 - (i - zero_count) : zero_count] = key;
            zero_count += !is_one;
        }
        zero_starts[lid] = next_zero;
        one_starts[lid] = next_one;
        zero_counts[lid] = zero_count;
        counts[lid] = count;
        next_zero += zero_count;
        next_one += count - zero_count;
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int row = lid / STEP, i = lid % STEP; row < GROUP; row += GROUP / STEP) {
            if (i < counts[row])
                sorted[i < zero_counts[row] ? zero_starts[row] + i : one_starts[row] + counts[row] - 1 - i] = tile[row][i];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}
END
assert_advice_helps radix-sort scattered-writes 'sorted[keys' staged.cl

# `run` advises in CUDA's words, also on a kernel that is too small for the number of its launches.
cat >program.cu <<'END'
__global__ void tick(float *x) { x[threadIdx.x] += 1; }
__global__ void copy_ranges(const float *in, float *out)
{
    for (int i = 0; i < 16; i++)
        out[(blockIdx.x * 256 + threadIdx.x) * 16 + i] = in[(blockIdx.x * 256 + threadIdx.x) * 16 + i];
}
int main()
{
    float *data;
    cudaMalloc(&data, 8 << 20);
    cudaMemset(data, 0, 8 << 20);
    copy_ranges<<<256, 256>>>(data, data + (1 << 20));
    for (int i = 0; i < 100; i++)
        tick<<<1, 32>>>(data);
    cudaFree(data);
}
END
assert_exit_status 0 clgrade run -- program.cu
assert_contains 'program.cu:5: advice: each thread'
assert_contains 'blockDim.x + threadIdx.x'
assert_contains 'kernel tick: advice: each of its 100 launches'
assert_contains 'Sector: '
assert_absent 'work-'
