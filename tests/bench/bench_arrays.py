"""Array functions beside hand-written kernels on the same device, and beside NumPy.

Times are wall time until the device is idle, the least of many rounds in which the two take turns.
"""
import time

import numpy as np

import harness
from arrays import api

COUNT, SIDE, ROUNDS = 10**7, 3162, 25
SOURCE = """
[[cw::vectorize]] float fused(float x, float y, float a, float b) { return sqrtf(x * x + y * y) * a + b; }
[[cw::vectorize(identity = 0)]] float add(float a, float b) { return a + b; }
[[cw::stencil]] float five(cw::window<float, 2> u)
{
    return u(0, 0) + (u(-1, 0) + u(1, 0) + u(0, -1) + u(0, 1)) / 4;
}

__global__ void fused_by_hand(const float *x, const float *y, float a, float b, float *out, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        out[i] = sqrtf(x[i] * x[i] + y[i] * y[i]) * a + b;
}

// As for a GPU: each block sums its share through shared memory.
__global__ void sum_by_blocks(const float *x, float *sums, int n)
{
    __shared__ float partial[256];
    float sum = 0;
    for (int k = 0, i = blockIdx.x * 256 * 16 + threadIdx.x; k < 16; k++, i += 256)
        sum += i < n ? x[i] : 0;
    partial[threadIdx.x] = sum;
    for (int half = 128; half > 0; half /= 2) {
        __syncthreads();
        if (threadIdx.x < half)
            partial[threadIdx.x] += partial[threadIdx.x + half];
    }
    if (threadIdx.x == 0)
        sums[blockIdx.x] = partial[0];
}

// As for a CPU: each thread sums a run of 4,096 in vector lanes.
__global__ void sum_by_runs(const float *x, float *sums, int n)
{
    int run = blockIdx.x * blockDim.x + threadIdx.x, i = run * 4096, end = min(i + 4096, n);
    if (i >= n)
        return;
    float lanes[16] = {}, sum = 0;
    for (; i + 16 <= end; i += 16)
        for (int lane = 0; lane < 16; lane++)
            lanes[lane] += x[i + lane];
    for (int lane = 0; lane < 16; lane++)
        sum += lanes[lane] + (i + lane < end ? x[i + lane] : 0);
    sums[run] = sum;
}

__global__ void five_by_hand(const float *u, float *out, int side)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    int i = y * side + x;
    if (x >= side || y >= side)
        return;
    bool is_inside = x > 0 && y > 0 && x < side - 1 && y < side - 1;
    out[i] = is_inside ? u[i] + (u[i - side] + u[i + side] + u[i - 1] + u[i + 1]) / 4 : 0;
}
"""


def fastest(module, *jobs):
    """Seconds for each job. Each must give the first one's result."""
    results = [job() for job in jobs]
    for result in results[1:]:
        values = result.get() if isinstance(result, api.Array) else result
        np.testing.assert_allclose(values, results[0].get(), rtol=1e-5)
    best = [np.inf] * len(jobs)
    for _ in range(ROUNDS):
        for i, job in enumerate(jobs):
            start = time.perf_counter()
            job()
            module.wait()
            best[i] = min(best[i], time.perf_counter() - start)
    return best


def measure(device):
    module = api.Module(device, SOURCE)
    host_x, host_y = np.random.default_rng(0).random((2, COUNT), "float32")
    x, y = module.put(host_x.copy()), module.put(host_y.copy())
    ours, theirs = (module.empty([COUNT], "float32") for _ in range(2))
    u, our_square, their_square = (array.view([SIDE, SIDE], [4 * SIDE, 4]) for array in (x, ours, theirs))
    runs, total = -(-COUNT // 4096), module.empty([], "float32")
    sums, their_total = module.empty([runs], "float32"), module.empty([], "float32")

    def fused_by_hand():
        module.launch("fused_by_hand", (COUNT,), (256,), x, y, 2.0, 1.0, theirs, COUNT)
        return theirs

    def sum_by_hand(kernel, threads_per_run, block):
        module.launch(kernel, (runs * threads_per_run,), (block,), x, sums, COUNT)
        module.launch(kernel, (threads_per_run,), (block,), sums, their_total, runs)
        return their_total

    def five_by_hand():
        module.launch("five_by_hand", (SIDE, SIDE), (256, 1), u, their_square, SIDE)
        return their_square

    def report(label, times):
        own, other = times[0] * 1e3, min(times[1:]) * 1e3
        print(f"{device:10}{label:36}{own:9.2f}{other:9.2f}{own / other:8.2f}")

    fused, add, five = module["fused"], module["add"], module["five"]
    report("vectorize / by hand", fastest(module, lambda: fused(x, y, 2.0, 1.0, out=ours), fused_by_hand))
    report("sum / the better of two by hand", fastest(module, lambda: add.reduce(x, out=total),
                                                      lambda: sum_by_hand("sum_by_blocks", 256, 256),
                                                      lambda: sum_by_hand("sum_by_runs", 1, 16)))
    report("5-point stencil / by hand", fastest(module, lambda: five(u, out=our_square), five_by_hand))
    if device == "parallel":
        def in_numpy():
            return np.sqrt(host_x * host_x + host_y * host_y) * 2 + 1

        report("vectorize, new output / NumPy", fastest(module, lambda: fused(x, y, 2.0, 1.0), in_numpy))
        report("vectorize, given output / NumPy",
               fastest(module, lambda: fused(x, y, 2.0, 1.0, out=ours), in_numpy))
    module.close()


if __name__ == "__main__":
    print(f"{'':46}{'ms':>9}{'ms':>9}{'ratio':>8}")
    for name in harness.DEVICES:
        measure(name)
