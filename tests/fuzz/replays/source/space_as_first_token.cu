__device__ int f() { return 1; }
__global__ void test(int *r) { *r = f(); }
