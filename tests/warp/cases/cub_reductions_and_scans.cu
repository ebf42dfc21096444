// CUB's warp and block classes, in a block that ends in a half warp.
// launch: --grid 1 --block 80
#include <cub/cub.cuh>

// x -> scale * x + shift. Composing them is not commutative.
struct Affine {
    unsigned scale, shift;
};

struct Compose {
    __device__ Affine operator()(const Affine &f, const Affine &g) const {
        return {f.scale * g.scale, f.shift * g.scale + g.shift};
    }
};

struct RunningTotal {
    int total;
    __device__ int operator()(int aggregate) {
        int before = total;
        total += aggregate;
        return before;
    }
};

__global__ void test(const int *a, const float *x, int *r, float *y, int n) {
    using Reduce = cub::BlockReduce<float, 80>;
    using Scan = cub::BlockScan<int, 80>;
    __shared__ union {
        Reduce::TempStorage reduce;
        Scan::TempStorage scan;
        cub::BlockScan<Affine, 80>::TempStorage affine;
        cub::BlockReduce<cub::KeyValuePair<int, int>, 80>::TempStorage pairs;
    } storage;
    __shared__ cub::WarpReduce<int, 16>::TempStorage warp_reduce[5];
    __shared__ cub::WarpScan<int, 16>::TempStorage warp_scan[5];
    int t = threadIdx.x, v = a[t];

    float sum = Reduce(storage.reduce).Sum(x[t]);
    __syncthreads();
    float peak = Reduce(storage.reduce).Reduce(x[t + 100], cub::Max(), 37);
    __syncthreads();
    auto best = cub::BlockReduce<cub::KeyValuePair<int, int>, 80>(storage.pairs).Reduce({t, v}, cub::ArgMin());
    __syncthreads();
    if (t == 0) {
        y[0] = sum;
        y[1] = peak;
        y[2] = best.key;
    }

    int before, total;
    Scan(storage.scan).ExclusiveSum(v, before, total);
    r[t] = before * 10000 + total;
    __syncthreads();
    Affine composed;
    cub::BlockScan<Affine, 80>(storage.affine).InclusiveScan(Affine{(unsigned)v * 2 + 1, (unsigned)t}, composed, Compose());
    r[80 + t] = composed.shift;

    RunningTotal running = {7};
    for (int tile = 0; tile < 2; tile++) {
        __syncthreads();
        int items[3];
        cub::BlockLoad<int, 80, 3>().Load(a + tile * 240, items, 200, 1);
        Scan(storage.scan).ExclusiveSum(items, items, running);
        cub::BlockStore<int, 80, 3>().Store(r + 160 + tile * 240, items);
    }

    int part = cub::WarpReduce<int, 16>(warp_reduce[t / 16]).Sum(v, 11);
    if (t % 16 == 0)
        r[640 + t / 16] = part;
    bool is_head = t % 16 == 0 || v > 50;
    int segment = cub::WarpReduce<int, 16>(warp_reduce[t / 16]).HeadSegmentedSum(v, is_head);
    r[720 + t] = is_head ? segment : 0;
    int highest, lower;
    cub::WarpScan<int, 16>(warp_scan[t / 16]).InclusiveScan(v, highest, cub::Max());
    cub::WarpScan<int, 16>(warp_scan[t / 16]).ExclusiveSum(v, lower, total);
    r[800 + t] = highest * 10000 + lower;
    r[880 + t] = total;
}
