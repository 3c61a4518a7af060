#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <vector>

#include "kernel.cu"

constexpr int block_size = 256;

void check_status(cudaError_t status, const char *call)
{
    if (status != cudaSuccess) {
        std::fprintf(stderr, "%s failed: %s\n", call, cudaGetErrorString(status));
        std::exit(EXIT_FAILURE);
    }
}

static void compute_squares(const float *in, float *out, int n)
{
    // TODO: Allocate device memory for `in` and `out`, and copy `in` to the device.
    const size_t size = n * sizeof(float);
    float *device_in, *device_out;
    check_status(cudaMalloc(&device_in, size), "cudaMalloc");
    check_status(cudaMalloc(&device_out, size), "cudaMalloc");
    check_status(cudaMemcpy(device_in, in, size, cudaMemcpyHostToDevice), "cudaMemcpy");
    // END

    // TODO: Launch one thread for each element, rounded up to whole blocks.
    const int block_count = (n + block_size - 1) / block_size;
    KERNEL<<<block_count, block_size>>>(device_in, device_out, n);
    check_status(cudaGetLastError(), "the launch");
    // END

    // TODO: Copy the result to `out`, and free the device memory.
    check_status(cudaMemcpy(out, device_out, size, cudaMemcpyDeviceToHost), "cudaMemcpy");
    check_status(cudaFree(device_out), "cudaFree");
    check_status(cudaFree(device_in), "cudaFree");
    // END
}

int main(int argc, char **argv)
{
    const int n = argc == 2 ? std::atoi(argv[1]) : 0;
    if (n <= 0) {
        std::fprintf(stderr, "usage: %s SIZE\n", argv[0]);
        return EXIT_FAILURE;
    }
    std::vector<float> in(n), out(n);
    std::srand(std::time(nullptr)); // the grader fixes the clock of each case
    for (float &value : in)
        value = 2 + std::rand() % 1000 / 100.0f;

    compute_squares(in.data(), out.data(), n);

    std::FILE *file = std::fopen("out.bin", "wb");
    if (!file || std::fwrite(out.data(), sizeof(float), n, file) != out.size() ||
        std::fclose(file) != 0) {
        std::perror("out.bin");
        return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}
