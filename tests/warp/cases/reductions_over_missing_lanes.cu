// Each __reduce_*_sync leaves out lanes that have returned, lie outside its mask or are past the block's end.
// launch: --grid 1 --block 52
__global__ void test(const int *a, const float *x, int *r, float *y, int n) {
    int t = threadIdx.x, lane = t % 32;
    if (t % 5 == 0)
        return;
    unsigned mask = lane % 2 ? 0xaaaaaaaa : 0x55555555;
    int positive = a[t] + 200, negative = a[t] - 200;
    int got[] = {
        __reduce_add_sync(mask, negative),
        __reduce_min_sync(mask, positive),
        __reduce_max_sync(mask, negative),
        (int)__reduce_add_sync(mask, (unsigned)positive),
        (int)__reduce_min_sync(mask, (unsigned)negative),
        (int)__reduce_max_sync(mask, (unsigned)positive),
        (int)__reduce_and_sync(mask, ~(1u << lane)),
        (int)__reduce_or_sync(mask, 1u << lane),
        (int)__reduce_xor_sync(mask, (unsigned)positive),
    };
    if (lane == 1 || lane == 2)
        for (int i = 0; i < 9; i++)
            r[(t / 32 * 2 + lane - 1) * 9 + i] = got[i];
}
