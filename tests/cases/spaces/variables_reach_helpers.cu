// Shared, device, constant and static variables are each one object, however deep the function that names them.
// launch: --grid 1 --block 8 --shared 64
struct Limits {
    int low, high;
    __device__ int clamp(int v) const { return v < low ? low : v > high ? high : v; }
};

__constant__ Limits limits = {-20, 30};
__constant__ short steps[2][3] = {{1, 2, 3}, {4, 5, 6}};
__device__ int calls;
__shared__ int board[8][2];
extern __shared__ int words[];

template <int N> __device__ int *slots() {
    __shared__ int store[8];
    return store;
}

__device__ int ticket() {
    static int next = 100;
    return atomicAdd(&next, 1);
}

__device__ int row_sum(short (&row)[3]) { return row[0] + row[1] + row[2]; }

__device__ int inner(int t) {
    extern __shared__ short halves[];
    static constexpr int squares[4] = {0, 1, 4, 9};
    atomicAdd(&calls, 1);
    int (*rows)[8][2] = &board;
    return limits.clamp((*rows)[7 - t][1]) + halves[2 * t] + squares[t % 4] + row_sum(steps[t & 1]);
}

__device__ int outer(int t) { return inner(t) + slots<1>()[7 - t] + 2 * slots<2>()[7 - t]; }

__global__ void test(const int *a, const float *x, int *r, float *y, int n) {
    int t = threadIdx.x;
    board[t][1] = a[t];
    words[t] = a[t + 8] + 100;
    slots<1>()[t] = t;
    slots<2>()[t] = 10 * t;
    if (n > 0) {
        __shared__ float nested[8];
        auto read = [](int k) { return nested[k]; };
        nested[t] = x[t];
        __syncthreads();
        y[t] = read(7 - t);
    }
    r[t] = outer(t);
    atomicAdd(&r[8], ticket());
    __syncthreads();
    r[9 + t] = calls + sizeof board;
}
