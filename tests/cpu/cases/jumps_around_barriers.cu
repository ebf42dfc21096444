// Jumps that the whole block takes pass over barriers, and those that only some threads take pass over none.
// launch: --grid 2 --block 8
__shared__ int board[8];

__device__ int mirror(int v) {
    board[threadIdx.x] = v;
    __syncthreads();
    v = board[7 - threadIdx.x];
    __syncthreads();
    return v;
}

__device__ int maybe_mirror(int v, int mode) {
    if (mode == 0)
        return -v;
    if (mode == 1) {
        v = mirror(v);
        for (int k = 0; k < 4; k++)
            if ((v & 3) == k + 1)
                return 100 * k;
    }
    return v + 1;
}

__global__ void test(const int *a, const float *x, int *r, float *y, int n) {
    int t = threadIdx.x, i = blockIdx.x * 8 + t, v = a[i];
    int *out = r + 8 * i;

    for (int k = 0; k < 6; k++) {
        if (k == 1)
            continue;
        if (a[k + blockIdx.x] > 90 || k == 5)
            break;
        if (k & 1) {
            v = mirror(v + k);
            if (v & 1)
                continue;
            v += 3;
        }
        v ^= k;
    }
    out[0] = v;

    int round = 0, own = t;
    do {
        own += maybe_mirror(own, round % 3);
        if (own & 2)
            continue;
        own += 7;
    } while (++round < a[3] % 2 + 5);
    out[1] = own;

    for (int k = 0; k < 4; k++)
        switch (a[k] & 3) {
        case 0:
            v = mirror(v);
        case 1:
            v += t;
            break;
        default:
            v = mirror(v + 1);
            if (t & 1)
                break;
            v *= 2;
        }
    out[2] = v;

    int tries = 0;
again:
    v = mirror(v) + tries;
    if (++tries < 3)
        goto again;
    if (blockIdx.x == 1)
        goto skipped;
    v = mirror(v * 2);
skipped:
    out[3] = v;

    int left = t;
    while (left += 2, a[0] + left - t < a[0] + 7)
        left += mirror(t) + t - 7;
    out[4] = left;

    if (n > 0) {
        out[5] = mirror(t) + 1;
        if (t > 5)
            return;
    } else {
        __syncthreads();
    }
    int quotient = 60 / (6 - t);
    out[6] = quotient;
}
