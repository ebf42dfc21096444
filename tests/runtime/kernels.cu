#include <assert.h>

struct Span {
    char tag;
    const int *from;
    int *to;
    double factor;
};

struct Node {
    const Node *next;
    long value;
};

__constant__ int weights[3] = {1, 2, 3};
__device__ int launches;

__global__ void add(int amount, const int *from, int *to) { to[grid(1)] = (from ? from[grid(1)] : -1) + amount; }

__global__ void numbers(double *out, bool b, signed char c, unsigned short s, size_t z, float f, __half h, float2 v)
{
    out[0] = b, out[1] = c, out[2] = s, out[3] = z, out[4] = f * 1.5, out[5] = __half2float(h), out[6] = v.x - v.y;
}

__global__ void through(Span span) { span.to[threadIdx.x] = span.from[threadIdx.x] * span.factor + span.tag; }

__global__ void gather(cw::array<const int, 2> from, int *to)
{
    to[threadIdx.y * from.shape[1] + threadIdx.x] = from(threadIdx.y, threadIdx.x);
}

__global__ void weigh(int *out) { *out = weights[0] + 10 * weights[1] + 100 * weights[2] + 1000 * ++launches; }

__global__ void __launch_bounds__(64) reverse(int *x, int4 *unused)
{
    extern __shared__ int staged[];
    __shared__ int fixed[16];
    if (threadIdx.x < 16)
        fixed[threadIdx.x] = 0;
    staged[threadIdx.x] = x[threadIdx.x];
    __syncthreads();
    x[threadIdx.x] = staged[blockDim.x - 1 - threadIdx.x] + fixed[(blockDim.x - 1 - threadIdx.x) % 16];
}

__global__ void extents(unsigned *out)
{
    if (grid(3).x + grid(3).y + grid(3).z == 0)
        out[0] = gridsize(3).x, out[1] = gridsize(3).y, out[2] = gridsize(3).z;
}

__global__ void checked(int x) { assert(x > 0); }

__global__ void walk(const Node *node, long *total)
{
    for (; node; node = node->next)
        *total += node->value;
}

template <int STEP, class T> __global__ void scale(T *x, T factor, const float3 *unused)
{
    x[threadIdx.x * STEP] = x[threadIdx.x * STEP] * factor + launches;
}

namespace inner {
template <class T> __global__ void first(cw::array<const T, 1> from, T *to) { *to = from(0); }
} // namespace inner

template <int N> __global__ void tally(int *out)
{
    static int calls;
    *out = calls += N;
}
