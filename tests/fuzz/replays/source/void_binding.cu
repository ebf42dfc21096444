__global__ void test(int *r) { void[t] += r[0]; }
