#include <stdint.h>

constexpr int BINS = 256;

__device__ int bin_of(float value, float2 range)
{
    int bin = (int)floorf((value - range.x) / (range.y - range.x) * BINS);
    return min(max(bin, 0), BINS - 1);
}

// Each block counts in shared memory, and adds its counts to the total at the end.
__global__ void histogram(const float *values, int n, float2 range, uint32_t *counts)
{
    __shared__ uint32_t local[BINS];
    for (int bin = threadIdx.x; bin < BINS; bin += blockDim.x)
        local[bin] = 0;
    __syncthreads();

    for (int i = grid(1); i < n; i += gridsize(1))
        atomicAdd(&local[bin_of(values[i], range)], 1u);
    __syncthreads();

    for (int bin = threadIdx.x; bin < BINS; bin += blockDim.x)
        atomicAdd(&counts[bin], local[bin]);
}
