"""Random divergent kernels give on each device what the simulator gets from their source.

CROSSWARP_SEEDS=FIRST:END:STEP tries other seeds, for a long run, with STEP programs in each kernel.
"""
import functools
import os

import numpy as np
import pytest

import simulator
from cases.case import A, N, X
from warp import generator

SEEDS = range(*map(int, os.environ.get("CROSSWARP_SEEDS", "0:6:3").split(":")))
# An optimising driver needs seconds for each program, so by default those get only the first few.
FEW = SEEDS if "CROSSWARP_SEEDS" in os.environ else range(2)


@functools.cache
def trial(seed, programs):
    source, grid, block = generator.kernel(range(seed, seed + programs))
    arguments = {"a": A, "x": X, "r": np.zeros(programs * 2 * 96, "i4"), "y": np.zeros(1, "f4"), "n": N}
    expected = simulator.run_original(source, grid, block, arguments)["r"]
    assert np.count_nonzero(expected) > 32 * programs
    return source, grid, block, arguments, expected


def compare(work, seed, programs, device, *flags):
    source, grid, block, arguments, expected = trial(seed, programs)
    got = work.run(source, device, "--no-cache", "--grid", grid, "--block", block, *flags, **arguments)["r"]
    np.testing.assert_array_equal(got, expected)


@pytest.mark.slow
@pytest.mark.parametrize("flags", [[], ["--without", "branched-barriers"]], ids=["branched", "straight"])
@pytest.mark.parametrize("seed", SEEDS)
def test_under_oclgrind(work, seed, flags):
    compare(work, seed, SEEDS.step, "oclgrind", *flags)


@pytest.mark.slow
@pytest.mark.parametrize("device", ["opencl", "cpu", "intel", "pocl7"])
@pytest.mark.parametrize("seed", FEW)
def test_on_device(work, seed, device):
    compare(work, seed, FEW.step, device)


@pytest.mark.slow
@pytest.mark.parametrize("seed", FEW)
def test_with_sub_groups(work, monkeypatch, seed):
    monkeypatch.setenv("CROSSWARP_CPU_SUB_GROUPS", "1")
    compare(work, seed, FEW.step, "intel")


@pytest.mark.slow
@pytest.mark.parametrize("seed", SEEDS)
def test_two_warps_to_a_wavefront(seed):
    source, grid, block, arguments, expected = trial(seed, SEEDS.step)
    np.testing.assert_array_equal(simulator.run(source, "hip:gfx90a", grid, block, arguments)["r"], expected)
