__device__ void f(int ::a) {}
__global__ void test(int *r)
{
    int rows[2] = {};
    for (int ::row : rows) {}
    if (int ::x = 1) {}
    int ::y;
}
