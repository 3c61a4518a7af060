#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <vector>

__global__ void add_all(const int *values, int *total, int count)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        atomicAdd(total, values[i]);
}

static int compute_sum(const std::vector<int> &values)
{
    const int count = values.size();
    int *device_values, *device_total, total;
    cudaMalloc(&device_values, count * sizeof(int));
    cudaMalloc(&device_total, sizeof(int));
    cudaMemcpy(device_values, values.data(), count * sizeof(int), cudaMemcpyHostToDevice);
    cudaMemset(device_total, 0, sizeof(int));
    add_all<<<(count + 255) / 256, 256>>>(device_values, device_total, count);
    cudaMemcpy(&total, device_total, sizeof(int), cudaMemcpyDeviceToHost);
    return total;
}

int main(int argc, char **argv)
{
    srand(time(0));
    std::vector<int> values(atoi(argv[1]));
    int expected = 0;
    for (int &value : values)
        expected += value = 1 + rand() % 1000;
    puts(compute_sum(values) == expected ? "Success" : "Failure");
}
