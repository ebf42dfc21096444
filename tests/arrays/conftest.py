"""Fixtures that load functions.cu. Tests that use them are slow: Python cannot load a sanitized library."""
import numpy as np
import pytest

import harness
from arrays import api


def opened(device):
    harness.need_device(device)
    with pytest.MonkeyPatch.context() as patch:
        # PoCL would compile each kernel again for each shape of block.
        patch.setenv("POCL_WORK_GROUP_SPECIALIZATION", "0")
        module = api.Module(device, api.SOURCE)
        yield module
    module.close()


@pytest.fixture(scope="package", params=harness.DEVICES)
def module(request):
    """Repeats the test on each device."""
    yield from opened(request.param)


@pytest.fixture(scope="package")
def cpu():
    """For what the host decides, which is the same on every device."""
    yield from opened("cpu")


@pytest.fixture
def rng():
    return np.random.default_rng(7)
