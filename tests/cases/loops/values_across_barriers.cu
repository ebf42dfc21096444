// Each thread keeps its own variables, arrays, parameters and addresses from one barrier to the next.
// launch: --grid 2,2 --block 3,2,2
struct Sum {
    int total = 0;
    __device__ void add(int v) { total += v; }
};

__device__ int rank() { return threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z); }

template <class T> __device__ T from_next(T value) {
    __shared__ T passed[12];
    passed[rank()] = value;
    __syncthreads();
    value = passed[(rank() + 1) % 12];
    __syncthreads();
    return value;
}

__device__ void add_twice(Sum &sum, const int &v) {
    sum.add(from_next(v));
    sum.add(from_next(v));
}

__global__ void test(const int *a, const float *x, int *r, float *y, int n) {
    const int t = threadIdx.x + 3 * threadIdx.y + 6 * threadIdx.z, block = blockIdx.x + gridDim.x * blockIdx.y;
    const int i = 12 * block + t, half = i / 2;
    a += i;
    r += 8 * i;
    int hidden = a[0], *only_by_pointer = &hidden, list[4] = {t, a[1]};
    char text[] = "abc";
    __align__(16) float triple[3] = {x[i], 1, 2};
    int big[600];
    for (int k = 0; k < 600; k++)
        big[k] = k * t;
    Sum sum;

    int side = 0, seen = 0;
    for (int k = t, round = 0; round < 3; k += 12, round++) {
        int before = side + t;
        side = 1 - side;
        *only_by_pointer += from_next(k + list[round]);
        list[round + 1] += before;
        text[round] += t;
        seen = 2 * seen + side;
    }
    add_twice(sum, sum.total += t);
    n -= t;
    n = from_next(n);

    r[0] = *only_by_pointer;
    r[1] = list[1] + list[2] + list[3] + text[0] + text[2] + text[3];
    r[2] = sum.total;
    r[3] = n + half + seen;
    r[4] = big[599] + big[from_next(t)];
    r[5] = (size_t)triple % 16 + 1;
    y[i] = from_next(triple[0]) + triple[2];
}
