#!/usr/bin/env python3
"""The library from Python, with ctypes and NumPy: `python3 embed.py [path of libcrosswarp.so]`."""
import contextlib
import ctypes
import sys
from ctypes import POINTER, byref, c_bool, c_char_p, c_double, c_int, c_int64, c_uint64, c_void_p
from typing import Any

import numpy as np

SOURCE = b"""
__global__ void saxpy(float a, const float *x, float *y, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        y[i] = a * x[i] + y[i];
}
"""
CW_FLOAT32 = 12
CW_ARG_SIGNED, CW_ARG_REAL, CW_ARG_ARRAY = 1, 3, 5


class Value(ctypes.Union):
    _fields_ = [("integer", c_int64), ("real", c_double), ("array", c_void_p), ("parts", c_double * 2)]


class Arg(ctypes.Structure):
    _fields_ = [("kind", c_int), ("dtype", c_int), ("value", Value)]


class LaunchConfig(ctypes.Structure):
    _fields_ = [("grid", c_int64 * 3), ("block", c_int64 * 3), ("threads", c_int64 * 3),
                ("shared_bytes", c_int64), ("queue", c_void_p), ("reserved", c_uint64 * 5)]


class Crosswarp(contextlib.ExitStack):
    """Turns errors into exceptions, and releases the handles at the end of its `with`."""

    def __init__(self, path: str) -> None:
        super().__init__()
        self.library = ctypes.CDLL(path)
        self.library.cw_error_message.restype = c_char_p

    def call(self, name: str, *arguments: Any, result: type = c_bool) -> Any:
        function, error = self.library[f"cw_{name}"], c_void_p()
        function.restype = result
        value = function(*arguments, byref(error))
        if error:
            message = self.library.cw_error_message(error).decode()
            self.library.cw_error_free(error)
            raise RuntimeError(message)
        return value

    def make(self, kind: str, how: str, *arguments: Any) -> c_void_p:
        handle = c_void_p(self.call(f"{kind}_{how}", *arguments, result=c_void_p))
        self.callback(self.library[f"cw_{kind}_release"], handle)
        return handle

    def upload(self, device: c_void_p, values: np.ndarray) -> c_void_p:
        values = np.ascontiguousarray(values, np.float32)
        shape = values.ctypes.shape_as(c_int64)
        return self.make("array", "from_host", device, CW_FLOAT32, values.ndim, shape, values.ctypes)


def main(path: str = "libcrosswarp.so.0") -> None:
    x, y = np.arange(1000, dtype=np.float32), np.ones(1000, np.float32)
    with Crosswarp(path) as cw:
        device = cw.make("device", "open", None)
        module = cw.make("module", "from_source", device, b"saxpy.cu", SOURCE, None)
        saxpy = cw.call("module_kernel", module, b"saxpy", result=POINTER(c_int))
        device_x, device_y = cw.upload(device, x), cw.upload(device, y)
        args = (Arg * 4)(Arg(CW_ARG_REAL, 0, Value(real=2)),
                         Arg(CW_ARG_ARRAY, 0, Value(array=device_x)),
                         Arg(CW_ARG_ARRAY, 0, Value(array=device_y)),
                         Arg(CW_ARG_SIGNED, 0, Value(integer=x.size)))
        cw.call("launch", saxpy, byref(LaunchConfig(threads=(x.size,))), len(args), args)
        cw.call("array_to_host", device_y, y.ctypes)
    np.testing.assert_array_equal(y, 2 * x + 1)
    print(f"All {y.size} values are right.")


if __name__ == "__main__":
    main(*sys.argv[1:])
