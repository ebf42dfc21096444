"""The maskless warp functions and the permutes, at 32 and at 64 lanes, on every target."""
from pathlib import Path

import numpy as np
import pytest

import simulator
from cases.case import A, N, X

SOURCE = Path(__file__).with_name("additions.cu")
BLOCK = "64,2"
ARGUMENTS = {"a": A, "x": X, "r": np.zeros(1024, "i4"), "y": np.zeros(384, "f4"), "n": N}


def rows_of_warp(first, width):
    lane = np.arange(width)
    thread = first + lane
    v, x = A[thread].astype("i8"), X[thread]
    votes = sum(1 << int(i) for i in lane[v > 0])
    is_active = v % 4 != 0

    pushed = np.zeros(width, "i8")
    for source in lane[is_active]:
        pushed[v[source] % width] = thread[source] + 1
    r = [lane * 10000 + width * 101,
         v[np.where(lane >= 3, lane - 3, lane)] * 1000 + v[lane ^ (width // 2 + 1)],
         np.where(lane & 1, votes >> 32, votes & 0xffffffff),
         any(v > 97) * 2 + all(v > -98) + 4 * v[np.where(lane % 16 < 11, lane + 5, lane)],
         np.where(lane % 5 == 0, -7, v[(lane * 3 + 1) % width]),
         is_active * ((thread + 1) * is_active)[v % width],
         is_active * pushed,
         v[::-1]]
    return np.array(r).astype("i4"), np.array([np.full(width, x.sum()), np.roll(x, 1), np.roll(x, 2)])


def check(arrays, width):
    r, y = zip(*(rows_of_warp(first, width) for first in range(0, 128, width)))
    np.testing.assert_array_equal(arrays["r"].reshape(-1, 128), np.hstack(r))
    np.testing.assert_array_equal(arrays["y"].reshape(-1, 128), np.hstack(y))


@pytest.mark.slow
@pytest.mark.parametrize("width", [32, 64])
@pytest.mark.parametrize("device", ["opencl", "cpu", "intel", "oclgrind"])
def test_on_device(work, device, width):
    flags = ["--no-cache", "--warp-size", width, "--grid", 1, "--block", BLOCK]
    check(work.run(SOURCE, device, *flags, **ARGUMENTS), width)


@pytest.mark.slow
@pytest.mark.parametrize("machine", simulator.MACHINES)
def test_at_the_native_width(machine):
    check(simulator.run(SOURCE, machine, 1, BLOCK, ARGUMENTS), simulator.MACHINES[machine])


@pytest.mark.slow
def test_two_warps_to_a_wavefront():
    check(simulator.run(SOURCE, "hip:gfx90a", 1, BLOCK, ARGUMENTS, flags=["--warp-size", 32]), 32)


@pytest.mark.slow
@pytest.mark.parametrize("target", simulator.MACHINES)
def test_compiles(work, target):
    work.compile(SOURCE, target)


def test_hip_needs_no_shared_memory(work):
    text = work.emit(Path(__file__).parent.parent / "cases/warp/shuffle_each_kind_and_type.cu", "hip")
    assert "__builtin_amdgcn_ds_bpermute" in text and "__shared__" not in text
