struct Sum {
    template <class T> __device__ T operator()(const T &a, const T &b) const { return a + b; }
};

template <class T, int THREADS, class Operation> __global__ void reduce(const T *values, T *sums, int n)
{
    __shared__ T partial[THREADS];
    Operation combine;
    int t = threadIdx.x;
    T sum{};
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        sum = combine(sum, values[i]);
    partial[t] = sum;
    for (int half_width = THREADS / 2; half_width > 0; half_width /= 2) {
        __syncthreads();
        if (t < half_width)
            partial[t] = combine(partial[t], partial[t + half_width]);
    }
    if (t == 0)
        sums[blockIdx.x] = partial[0];
}

template __global__ void reduce<float, 256, Sum>(const float *, float *, int);
