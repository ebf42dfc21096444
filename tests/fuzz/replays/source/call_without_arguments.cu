struct A { __device__ A() {} };
__global__ void test() { A a; }
