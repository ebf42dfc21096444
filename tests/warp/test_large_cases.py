"""Cases in the format of tests/cases with too many warp functions for an optimising driver to be quick."""
from pathlib import Path

import numpy as np
import pytest

import simulator
from cases.case import ARGUMENTS, SIZE, Case

CASES = [Case(path) for path in sorted(Path(__file__).with_name("cases").glob("*.cu"))]
pytestmark = [
    pytest.mark.slow,
    pytest.mark.parametrize("case", CASES, ids=str),
]
ARRAYS = ARGUMENTS | {"r": np.zeros(SIZE, "i4"), "y": np.zeros(SIZE, "f4")}


@pytest.mark.parametrize("device", ["cpu", "oclgrind"])
def test_on_device(work, case, device):
    case.compare(work.run(case.path, device, *case.flags, **ARGUMENTS))


@pytest.mark.parametrize("machine", ["cuda:sm_90", "hip:gfx90a"])
def test_in_simulator(case, machine):
    case.compare(simulator.run(case.path, machine, case.launch["--grid"], case.launch["--block"], ARRAYS))


def test_compiles(work, case, compiler):
    work.compile(case.path, compiler)
