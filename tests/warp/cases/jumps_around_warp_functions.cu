// Switches, gotos, returns from inner loops and arrays that outlive a barrier, where warps go their own ways.
// launch: --grid 1 --block 160
#define FULL 0xffffffff

__device__ int first_above(const int *row, int limit) {
    for (int base = 0; base < 96; base += 32) {
        for (int spread = 0; spread < 2; spread++) {
            unsigned found = __ballot_sync(FULL, row[base + threadIdx.x % 32] > limit - spread);
            if (found)
                return base + __ffs(found) + 1000 * spread;
        }
    }
    return -1;
}

// Only the address says that `rounds` differs between warps.
__device__ void choose(int *rounds) {
    *rounds = threadIdx.x / 32;
}

__global__ void test(const int *a, const float *x, int *r, float *y, int n) {
    int t = threadIdx.x, warp = t / 32, v = a[t];
    for (int round = 0; round < 2; round++) {
        switch (warp + round) {
        case 0:
            v += __shfl_xor_sync(FULL, v, 1);
        case 3:
            v += __shfl_xor_sync(FULL, v, 2);
            break;
        default:
            v -= __shfl_up_sync(FULL, v, 1);
            continue;
        case 4:
            break;
        }
        v += __shfl_sync(FULL, v, 5);
    }
    r[t] = v;
    r[160 + t] = first_above(a + warp * 100, 94 + 2 * warp);

    int rounds = 0, total = 0;
    choose(&rounds);
    for (int i = 0; i < rounds; i++)
        total += __shfl_down_sync(FULL, a[t], i + 1);
    r[320 + t] = total;

    if (warp == 1)
        goto store;
    {
        const int near[3] = {a[t + 1], a[t + 2]};
        for (int i = 0; i < 3; i++) {
            total += __shfl_xor_sync(FULL, near[i], 4);
            for (int j = 0; j < 4; j++)
                if (i * 4 + j == warp + 2)
                    goto store;
        }
    }
store:
    r[480 + t] = __shfl_xor_sync(FULL, total, 8);

    // The inactive warps must not load through a null pointer, nor divide by zero.
    const int *some = warp >= 3 ? a : nullptr;
    if (some)
        r[640 + t] = __shfl_sync(FULL, some[t] + 600 / (warp - 2), 3);

    int pair, equal;
    unsigned peers = __match_all_sync(FULL, warp == 2 ? 1.5 : (double)t, &equal);
    pair = __reduce_max_sync(t & 1 ? 0xaaaaaaaa : 0x55555555, a[t]);
    r[800 + t] = pair * 100 + __popc(peers) + (equal != 0);
}
