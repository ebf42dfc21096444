#ifdef HAND_PORT // the same groups of 32, without a mask
#define __shfl_down_sync(mask, value, distance) __shfl_down(value, distance, 32)
#endif

template <class T> __device__ T warp_sum(T value)
{
    for (int distance = 16; distance > 0; distance /= 2)
        value += __shfl_down_sync(0xffffffff, value, distance);
    return value;
}

template <class T, int THREADS> __global__ void reduce(const T *values, T *sums, int n)
{
    __shared__ T warp_sums[THREADS / 32];
    T sum = 0;
    for (int i = blockIdx.x * THREADS + threadIdx.x; i < n; i += gridDim.x * THREADS)
        sum += values[i];
    sum = warp_sum(sum);
    if (threadIdx.x % 32 == 0)
        warp_sums[threadIdx.x / 32] = sum;
    __syncthreads();
    if (threadIdx.x >= 32)
        return;
    sum = warp_sum(threadIdx.x < THREADS / 32 ? warp_sums[threadIdx.x] : T(0));
    if (threadIdx.x == 0)
        sums[blockIdx.x] = sum;
}

template __global__ void reduce<float, 256>(const float *, float *, int);
