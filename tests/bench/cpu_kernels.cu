// The kernels that bench_cpu.py times on the CPU targets and on PoCL.
#define TILE 16

__global__ void saxpy(const float *x, float *y, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        y[i] = 2.0f * x[i] + y[i];
}

// y = x * x, for square matrices of side n
__global__ void matrix_product(const float *x, float *y, int n) {
    __shared__ float left[TILE][TILE], right[TILE][TILE];
    int tx = threadIdx.x, ty = threadIdx.y;
    int row = blockIdx.y * TILE + ty, column = blockIdx.x * TILE + tx;
    float sum = 0.0f;
    for (int start = 0; start < n; start += TILE) {
        left[ty][tx] = x[row * n + start + tx];
        right[ty][tx] = x[(start + ty) * n + column];
        __syncthreads();
        for (int k = 0; k < TILE; k++)
            sum += left[ty][k] * right[k][tx];
        __syncthreads();
    }
    y[row * n + column] = sum;
}

__global__ void stencil(const float *x, float *y, int n) {
    int column = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
    if (column > 0 && row > 0 && column < n - 1 && row < n - 1) {
        int i = row * n + column;
        y[i] = 0.25f * (x[i - 1] + x[i + 1] + x[i - n] + x[i + n]);
    }
}

__global__ void histogram(const float *x, float *y, int n) {
    __shared__ unsigned bins[256];
    bins[threadIdx.x] = 0;
    __syncthreads();
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x)
        atomicAdd(&bins[(int)x[i] & 255], 1u);
    __syncthreads();
    atomicAdd(&y[threadIdx.x], (float)bins[threadIdx.x]);
}

__device__ float warp_sum(float value) {
    for (int offset = 16; offset > 0; offset /= 2)
        value += __shfl_down_sync(0xffffffff, value, offset);
    return value;
}

__global__ void shuffle_reduction(const float *x, float *y, int n) {
    __shared__ float partial[32];
    int i = blockIdx.x * blockDim.x + threadIdx.x, lane = threadIdx.x % 32, warp = threadIdx.x / 32;
    float sum = warp_sum(i < n ? x[i] : 0.0f);
    if (lane == 0)
        partial[warp] = sum;
    __syncthreads();
    sum = warp_sum(threadIdx.x < blockDim.x / 32 ? partial[lane] : 0.0f);
    if (threadIdx.x == 0)
        y[blockIdx.x] = sum;
}
