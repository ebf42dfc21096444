// Scans and exchanges through volatile shared memory, which are right only if a warp's reads precede its stores.
// launch: --grid 1 --block 96
template <class T> __device__ T scan(volatile T *slots, int lane) {
    if (lane >= 1) slots[lane] = slots[lane - 1] + slots[lane];
    if (lane >= 2) slots[lane] += slots[lane - 2];
    for (int step = 4; step < 32; step *= 2) {
        T below = lane >= step ? slots[lane - step] : 0;
        slots[lane] += below;
    }
    return slots[31 - lane];
}

__global__ void test(const int *a, const float *x, int *r, float *y, int n) {
    __shared__ int slots[96];
    __shared__ volatile float ring[3][32];
    int t = threadIdx.x, lane = t % 32, warp = t / 32;
    slots[t] = a[t];
    if (warp != 1)
        r[t] = scan(slots + warp * 32, lane);

    float mine = x[t];
    ring[warp][lane] = mine;
    ring[warp][lane] = mine = mine + ring[warp][(lane + 1) % 32];
    ring[warp][lane] = mine = mine + ring[warp][(lane + 30) % 32];
    y[t] = ring[warp][lane ^ 7];
}
