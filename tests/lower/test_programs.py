"""Each program in programs/ logs the same values as clang's build of it does."""
import functools
from pathlib import Path

import numpy as np
import pytest

import simulator

PROGRAMS = sorted(Path(__file__).with_name("programs").glob("*.cu"))


def arguments():
    return {"words": np.zeros(1024, "i8"), "one": 1}


@functools.cache
def expected_log(program):
    return simulator.run_original(program, 1, 1, arguments())["words"]


@pytest.mark.parametrize("program", PROGRAMS, ids=lambda path: path.stem)
@pytest.mark.parametrize("device", ["cpu", pytest.param("opencl", marks=pytest.mark.slow)])
def test_log(work, program, device):
    wanted = expected_log(program)
    assert 20 < wanted[0] < len(wanted)
    got = work.run(program, device, "--grid", 1, "--block", 1, "--fp", "strict", **arguments())["words"]
    assert got[1:got[0] + 1].tolist() == wanted[1:wanted[0] + 1].tolist()
