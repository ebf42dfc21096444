// The warp functions that take no mask, written for any width. Each fills one row of `out`.
__device__ float warp_sum(float value) {
    for (unsigned distance = warpsize / 2; distance > 0; distance /= 2)
        value += __shfl_down(value, distance);
    return __shfl(value, 0);
}

__global__ void test(const int *a, const float *x, int *r, float *y, int n) {
    __shared__ int slots[128];
    int t = threadIdx.y * blockDim.x + threadIdx.x, lane = laneid(), v = a[t];
    r[t] = lane * 10000 + warpsize * 100 + warpSize;
    r[128 + t] = __shfl_up(v, 3) * 1000 + __shfl_xor(v, warpsize / 2 + 1);
    unsigned long long votes = __ballot(v > 0);
    r[256 + t] = (int)(lane & 1 ? votes >> 32 : votes);
    r[384 + t] = __any(v > 97) * 2 + __all(v > -98) + 4 * __shfl_down(v, 5, 16);
    r[512 + t] = activelanepermute_wavewidth(v, lane * 3 + 1, -7, lane % 5 == 0);
    if (v % 4 != 0) {
        r[640 + t] = ds_bpermute(v, t + 1);
        r[768 + t] = ds_permute(v, t + 1);
    }

    slots[t] = v;
    wavebarrier();
    r[896 + t] = slots[t ^ (warpsize - 1)];

    y[t] = warp_sum(x[t]);
    y[128 + t] = (float)(ds_permute(lane + 1, 1e12 + x[t]) - 1e12);
    y[256 + t] = ds_bpermute(lane - 2, x[t]);
}
