"""NumPy's own reader and writer judge ours."""
import io

import numpy as np
import pytest

import harness

KEEP = "__global__ void keep(void *x) {}"
TYPES = ["?", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f2", "f4", "f8", "c8", "c16"]


def pass_through(work, content, status=0):
    (work.folder / "in.npy").write_bytes(content)
    done = harness.crosswarp("run", work.file_of(KEEP), "--device", "cpu", "--threads", 1, "x=in.npy",
                             "--save", "x=out.npy", cwd=work.folder, status=status)
    return done.stderr if status else np.load(work.folder / "out.npy")


def file_of(array, version=None):
    stream = io.BytesIO()
    np.lib.format.write_array(stream, array, version, allow_pickle=True)
    return stream.getvalue()


def with_header(text):
    return b"\x93NUMPY\x01\x00" + len(text).to_bytes(2, "little") + text.encode() + bytes(64)


@pytest.mark.parametrize("name", TYPES)
def test_either_order_and_byte_order(work, name):
    values = np.random.default_rng(1).uniform(0, 100, (2, 3, 4)).round(1) * (1 + 2j if name[0] == "c" else 1)
    for byte_order, order, version in (("<", "F", (1, 0)), (">", "C", (2, 0)), (">", "F", (3, 0))):
        array = values.astype(byte_order + name, order=order)
        result = pass_through(work, file_of(array, version))
        assert result.dtype == np.dtype(name)
        np.testing.assert_array_equal(result, array)


@pytest.mark.parametrize("shape", [(), (0,), (3, 0, 2), (1,) * 32])
def test_any_shape(work, shape):
    assert pass_through(work, file_of(np.ones(shape))).shape == shape


@pytest.mark.parametrize("content, cause", [
    (b"1,2,3\n4,5,6\n7,8,9\n", "not a .npy file"),
    (file_of(np.ones(9))[:-1], "needs 72 bytes, and it has 71"),
    (file_of(np.ones(9))[:50], "ends within its header"),
    (file_of(np.array([{}])), "'|O'"),
    (file_of(np.zeros(2, "i4,f4")), "structured"),
    (file_of(np.zeros(2, "U3")), "'<U3'"),
    (with_header("{'descr': '<f4', 'shape': (1,)}"), "header is damaged"),
    (with_header("{'descr': '<f4', 'fortran_order': False, 'shape': (-1,)}"), "negative extent"),
    (with_header("{'descr': '<f4', 'fortran_order': False, 'shape': (4294967296, 4294967296)}"), "overflows"),
], ids=lambda value: value if isinstance(value, str) else "")
def test_a_bad_file_is_named_with_its_fault(work, content, cause):
    message = pass_through(work, content, status=1)
    assert "in.npy" in message and cause in message
