// The usual two-level sum: each warp with shuffles, then the first warp over the warps' sums.
__device__ float warp_sum(float value) {
    for (int offset = warpSize / 2; offset > 0; offset /= 2)
        value += __shfl_down_sync(0xffffffff, value, offset);
    return value;
}

__global__ void reduce(const float *values, float *sums, int n) {
    __shared__ float partial[32];
    int t = threadIdx.x;
    float sum = 0;
    for (int i = blockIdx.x * blockDim.x + t; i < n; i += gridDim.x * blockDim.x)
        sum += values[i];

    sum = warp_sum(sum);
    if (t % warpSize == 0)
        partial[t / warpSize] = sum;
    __syncthreads();
    if (t < warpSize) {
        sum = warp_sum(t < blockDim.x / warpSize ? partial[t] : 0);
        if (t == 0)
            sums[blockIdx.x] = sum;
    }
}
