"""Cooperative groups combine values in the order of NVIDIA's headers, which rounding and ties can show."""
import numpy as np
import pytest

HEAD = """#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cub/cub.cuh>
#include <cuda/functional>
namespace cg = cooperative_groups;
struct Mix { __device__ unsigned operator()(unsigned a, unsigned b) const { return a * 3 + b * b; } };
"""
T = np.arange(128, dtype="u4")


def mix(a, b):
    return a * 3 + b * b


def butterfly(values):
    """Along the last axis."""
    lanes = np.arange(values.shape[-1])
    for shift in range(1, len(lanes).bit_length()):
        values = mix(values, values[..., lanes ^ len(lanes) >> shift])
    return values


def scan(values):
    values, distance = values.copy(), 1
    while distance < values.shape[-1]:
        values[..., distance:] = mix(values[..., distance:], values[..., :-distance])
        distance *= 2
    return values


def wide_scan(is_exclusive):
    warps = scan(T.reshape(4, 32))
    before = scan(warps[:, 31])[:3, None]
    result = np.roll(warps, 1, axis=1) if is_exclusive else warps
    result[1:] = mix(result[1:], before)
    if is_exclusive:
        result[:, 0] = [0, *before[:, 0]]
    return result.ravel()


WIDE = "auto tile = cg::tiled_partition<128>(cg::this_thread_block());"
BODIES = {
    "coalesced_whole_and_partial": (
        "if (t < 42) v = cg::reduce(cg::coalesced_threads(), t, Mix());",
        [*butterfly(T[:32]), *[scan(T[32:42])[-1]] * 10, *[0] * 86]),
    "wide_reduce": (f"{WIDE} v = cg::reduce(tile, t, Mix());",
                    butterfly(butterfly(T.reshape(4, 32))[:, 0]).repeat(32)),
    "wide_inclusive_scan": (f"{WIDE} v = cg::inclusive_scan(tile, t, Mix());", wide_scan(False)),
    "wide_exclusive_scan": (f"{WIDE} v = cg::exclusive_scan(tile, t, Mix());", wide_scan(True)),
    "part_that_fits_one_tile": (
        "auto half = cg::binary_partition(cg::tiled_partition<32>(cg::this_thread_block()), t & 1);"
        "auto same = cg::tiled_partition(half, 16);"
        "v = same.meta_group_rank() * 10 + same.meta_group_size();",
        T % 2 * 10 + 2),
    "split_barrier": (
        "__shared__ unsigned s[128]; auto block = cg::this_thread_block(); s[t] = t;"
        "block.barrier_wait(block.barrier_arrive()); v = s[127 - t];", 127 - T),
    "block_scan_from_a_value": (
        "using Scan = cub::BlockScan<unsigned, 128>; __shared__ Scan::TempStorage room;"
        "unsigned items[1] = {t};"
        "Scan(room).InclusiveScan(items, items, 50u, cuda::maximum<>{}); v = items[0];", np.maximum(T, 50)),
    "warp_scan_from_a_value": (
        "using Scan = cub::WarpScan<unsigned>; __shared__ Scan::TempStorage room[4]; unsigned least;"
        "Scan(room[t / 32]).InclusiveScan(t, v, 50u, cuda::minimum<unsigned>{}, least); v += 100 * least;",
        np.minimum(T & 96, 50) + 100 * (T & 96)),
}
pytestmark = pytest.mark.parametrize("name", BODIES)


def kernel(name):
    return f"""{HEAD}__global__ void test(unsigned *out) {{
    unsigned t = threadIdx.x, v = 0; {BODIES[name][0]}
    out[t] = v; }}"""


@pytest.mark.parametrize("device", ["cpu", "oclgrind"])
def test_on_device(work, name, device):
    out = work.run(kernel(name), device, "--grid", 1, "--block", 128, out=np.zeros(128, "u4"))["out"]
    np.testing.assert_array_equal(out, BODIES[name][1])


@pytest.mark.slow
def test_compiles(work, name, compiler):
    work.compile(kernel(name), compiler)
