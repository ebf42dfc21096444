// An atomic gives each thread another value, even where all pass it the same arguments.
// launch: --grid 1 --block 64
__global__ void test(const int *a, const float *x, int *r, float *y, int n)
{
    __shared__ int tickets, lock, total;
    if (threadIdx.x == 0)
        tickets = lock = total = 0;
    __syncthreads();

    for (bool is_done = false; !is_done;) {
        if (atomicCAS(&lock, 0, 1) == 0) {
            *(volatile int *)&total += 2;
            __threadfence_block();
            atomicExch(&lock, 0);
            is_done = true;
        }
    }
    __syncthreads();

    if (atomicAdd(&tickets, 1) >= 10)
        return;
    __syncthreads();
    atomicAdd(&r[0], 1);
    atomicMax(&r[1], total);
}
