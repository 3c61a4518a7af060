# A CUDA kernel is compiled to PTX, and run and timed through libcuda on the GPU that was chosen.
. "$ROOT/tests/e2e/devices/mock_icd.inc"
install_mock_gpu
export LD_LIBRARY_PATH="$PWD/driver" CLGRADE_CUDA_COMPILER=clang
sed -i 's/1000001/1001/g; $a languages: [cuda]' course/assignments/twice/assignment.yaml
mkdir work
cat >work/twice.cu <<'END'
__device__ float unused;

__global__ void twice(int *in, int *doubled, int n)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        doubled[i] = 2 * in[i];
    if (i == 0)
        unused = expf(n) + __sinf(n) + sqrtf(n);
}

extern "C" __global__ void add(int *doubled, int *total, int n)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        atomicAdd(total, doubled[i]);
}
END
# With references in CUDA, every time comes from the mock's clock.
rm course/reference/twice/*.cl
cp work/twice.cu course/reference/twice/solution.cu
sed 's/unused/slow_marker/' work/twice.cu >course/reference/twice/baseline.cu

install_mock_cuda
assert_exit_status 0 clgrade check twice work --course course --device gpu --profile
assert_contains 'Measured on the Mock GPU: 0.5 ms'
assert_contains 'The driver gives twice 17 registers'

install_mock_cuda -DFAILURE='"other-gpu"'
check_case 0 --device gpu
assert_contains 'is not among the 1 GPUs that CUDA has'
