__global__ void test(int *r) { constexpr [a] = *r; }
