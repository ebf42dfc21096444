__global__ void test(int *r) { r[0] = __any_sync(~0u, __ballot_sync[r[1]] > 0); }
