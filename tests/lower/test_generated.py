"""Random programs give the same hashes as clang's build of the original.

CROSSWARP_SEEDS=FIRST:END runs other seeds than the few of every test run.
"""
import os

import numpy as np
import pytest

import simulator
from lower import generator

FUNCTIONS = 6
SEEDS = range(*map(int, os.environ.get("CROSSWARP_SEEDS", "0:4").split(":")))


@pytest.mark.slow
@pytest.mark.parametrize("seed", SEEDS)
def test_program(work, seed):
    source = generator.program(seed, FUNCTIONS)
    arguments = {"seeds": np.random.default_rng(seed).integers(-2**31, 2**31, 1024, "i4"),
                 "hashes": np.zeros((FUNCTIONS + 2, generator.THREADS), "u8"), "memory": np.zeros(1024, "u8")}
    wanted = simulator.run_original(source, 1, generator.THREADS, arguments)["hashes"]
    assert len(np.unique(wanted)) > FUNCTIONS
    for device in ("cpu", "opencl"):
        flags = ["--grid", 1, "--block", generator.THREADS, "--fp", "strict"]
        got = work.run(source, device, *flags, **arguments)["hashes"]
        assert not np.argwhere(got != wanted).tolist(), f"these functions and threads differ on {device}"
