// Coalesced groups, partitions, scans, wide tiles and the grid. Each line of the kernel fills one row of r.
// launch: --grid 1 --block 32,2,2
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
namespace cg = cooperative_groups;

struct Best {
    int value;
    short where;
};

__device__ int sum_through_memory(cg::thread_group group, int *slots, int value) {
    for (int half = group.size() / 2; half > 0; half /= 2) {
        slots[group.thread_rank()] = value;
        group.sync();
        if (group.thread_rank() < half)
            value += slots[group.thread_rank() + half];
        group.sync();
    }
    return group.thread_rank() == 0 ? value : 0;
}

__global__ void test(const int *a, const float *x, int *r, float *y, int n) {
    __shared__ int slots[128];
    cg::thread_block block = cg::this_thread_block();
    auto warp = cg::tiled_partition<32>(block);
    cg::thread_block_tile<8> octet = cg::tiled_partition<8>(warp);
    auto wide = cg::tiled_partition<64>(block);
    int t = cg::this_grid().thread_rank(), v = a[t];

    r[t] = cg::inclusive_scan(warp, v) * 1000 + cg::exclusive_scan(octet, v);
    Best best = cg::reduce(octet, Best{v * 128 + t, (short)t}, [](Best p, Best q) { return p.value < q.value ? q : p; });
    r[128 + t] = (best.where * 256 + octet.ballot(v > 0)) * 16 + octet.meta_group_rank() + octet.meta_group_size();

    cg::coalesced_group sign = cg::binary_partition(warp, v < 0);
    r[256 + t] = (cg::reduce(sign, v, cg::plus<int>()) * 256 + sign.shfl_down(v, 2)) * 64 + sign.thread_rank() * 2 +
                 sign.meta_group_rank();
    cg::coalesced_group same = cg::labeled_partition(warp, v & 3);
    r[384 + t] = (cg::exclusive_scan(same, v) * 64 + same.size()) * 4 + same.meta_group_rank();
    if (v % 3 == 0) {
        cg::coalesced_group here = cg::coalesced_threads();
        r[512 + t] = (here.shfl(v, here.size() - 1) * 32 + here.thread_rank()) * 65536 + (here.ballot(v > 0) & 0xffff);
    }

    // The two wide tiles synchronise a different number of times.
    int total = 0;
    for (int round = 0; round <= wide.meta_group_rank(); round++)
        total += cg::reduce(wide, v + round, cg::plus<int>());
    r[640 + t] = total * 1000 + wide.shfl(v, 37) * 2 + wide.any(v == 100);
    r[768 + t] = cg::exclusive_scan(wide, v);

    int in_block = sum_through_memory(block, slots, v);
    r[896 + t] = in_block * 1000 + sum_through_memory(cg::tiled_partition(block, 16), slots + t / 16 * 16, v);
    y[t] = cg::reduce(warp, x[t], cg::greater<float>()) + cg::inclusive_scan(octet, x[t], cg::less<float>());
}
