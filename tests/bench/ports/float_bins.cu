// A histogram with a cast from float in its loop, which only the translation makes saturate.
constexpr int BINS = 256;

__global__ void float_bins(const float *values, int n, float scale, unsigned *counts)
{
    __shared__ unsigned block_counts[BINS];
    for (int bin = threadIdx.x; bin < BINS; bin += blockDim.x)
        block_counts[bin] = 0;
    __syncthreads();
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        atomicAdd(&block_counts[min(max((int)floorf(values[i] * scale), 0), BINS - 1)], 1u);
    __syncthreads();
    for (int bin = threadIdx.x; bin < BINS; bin += blockDim.x)
        atomicAdd(&counts[bin], block_counts[bin]);
}
