"""Is emitted OpenCL as fast as hand-written OpenCL? Times each NAME.cu in ports/ against its NAME.cl.

Both are built with the same options and launched in turns on the same buffers of the first OpenCL device,
timed by the driver's own clock. Each figure is the best of its launches. `noise` is the hand-written kernel's
second build against its first, so it shows how far a ratio can be from 1 by chance.
"""
import ctypes
import json
import tempfile
from ctypes import byref, c_char_p, c_int, c_size_t, c_uint, c_uint64, c_void_p, sizeof
from pathlib import Path

import numpy as np

import harness

PORTS = Path(__file__).with_name("ports")
ROUNDS = 40
ALL_DEVICES, DEVICE_NAME, PROFILING, COPY_FROM_HOST = 0xFFFFFFFF, 0x102B, 1 << 1, 1 << 5
STARTED, ENDED = 0x1282, 0x1283
Argument = np.ndarray | np.generic


class Device:
    def __init__(self) -> None:
        self.library = ctypes.CDLL("libOpenCL.so.1")
        platform, self.id, name = c_void_p(), c_void_p(), ctypes.create_string_buffer(256)
        self.call("GetPlatformIDs", 1, byref(platform), None)
        self.call("GetDeviceIDs", platform, c_uint64(ALL_DEVICES), 1, byref(self.id), None)
        self.call("GetDeviceInfo", self.id, DEVICE_NAME, c_size_t(sizeof(name)), name, None)
        self.name = name.value.decode()
        self.context = self.create("Context", None, 1, byref(self.id), None, None)
        self.queue = self.create("CommandQueue", self.context, self.id, c_uint64(PROFILING))

    def call(self, function: str, *arguments: object) -> None:
        if status := getattr(self.library, "cl" + function)(*arguments):
            raise SystemExit(f"cl{function} failed with status {status}")

    def create(self, kind: str, *arguments: object) -> c_void_p:
        function, status = getattr(self.library, "clCreate" + kind), c_int()
        function.restype = c_void_p
        handle = c_void_p(function(*arguments, byref(status)))
        if status.value:
            raise SystemExit(f"clCreate{kind} failed with status {status.value}")
        return handle

    def build(self, text: str, entry: str, options: list[str]) -> c_void_p:
        program = self.create("ProgramWithSource", self.context, 1, byref(c_char_p(text.encode())), None)
        self.call("BuildProgram", program, 1, byref(self.id), " ".join(options).encode(), None, None)
        return self.create("Kernel", program, entry.encode())

    def upload(self, argument: Argument) -> c_void_p | c_uint:
        if isinstance(argument, np.generic):
            return c_uint.from_buffer_copy(argument.tobytes())
        return self.create("Buffer", self.context, c_uint64(COPY_FROM_HOST), c_size_t(argument.nbytes),
                           c_void_p(argument.ctypes.data))

    def download(self, buffer: c_void_p, like: np.ndarray) -> np.ndarray:
        result = np.empty_like(like)
        self.call("EnqueueReadBuffer", self.queue, buffer, 1, c_size_t(0), c_size_t(like.nbytes),
                  c_void_p(result.ctypes.data), 0, None, None)
        return result

    def launch(self, kernel: c_void_p, threads: tuple, block: tuple, arguments: list) -> int:
        """Returns the nanoseconds that it took."""
        for index, argument in enumerate(arguments):
            self.call("SetKernelArg", kernel, index, c_size_t(sizeof(argument)), byref(argument))
        event, times, sizes = c_void_p(), [c_uint64(), c_uint64()], c_size_t * len(block)
        self.call("EnqueueNDRangeKernel", self.queue, kernel, len(block), None, sizes(*threads),
                  sizes(*block), 0, None, byref(event))
        self.call("Finish", self.queue)
        for moment, time in zip((STARTED, ENDED), times):
            self.call("GetEventProfilingInfo", event, moment, c_size_t(8), byref(time), None)
        self.call("ReleaseEvent", event)
        return times[1].value - times[0].value


def launches() -> dict[str, tuple[str, tuple, tuple, list[Argument]]]:
    """For each port: its hand-written kernel's name, the threads, the block and the arguments."""
    random = np.random.default_rng(1)
    n, side, small, bodies = 1 << 22, 2048, 256, 2048
    values, zeros, bins = random.random(n, "f4"), np.zeros(n, "f4"), np.zeros(256, "u4")
    return {
        "saxpy": ("saxpy", (n,), (256,), [np.float32(2), values, zeros, np.int32(n)]),
        "tiled_product": ("multiply", (small, small), (16, 16), [values, values, zeros, np.int32(small)]),
        "transpose": ("transpose", (side, side // 4), (32, 8), [values, zeros, np.int32(side)]),
        "stencil": ("stencil", (side, side), (32, 8), [values, zeros, np.int32(side)]),
        "histogram": ("histogram", (4096,), (256,), [values.view("u1"), np.int32(n // 4), bins]),
        "nbody": ("nbody", (bodies,), (128,), [values, values, zeros, np.int32(bodies)]),
        "tree_reduction": ("reduce", (n // 8,), (256,), [values, zeros, np.int32(n // 2)]),
    }


def compare(device: Device, name: str, entry: str, threads: tuple, block: tuple, arguments: list) -> None:
    with tempfile.NamedTemporaryFile() as file:
        flags = ["--target", "opencl", "--manifest", file.name]
        text = harness.crosswarp("emit", PORTS / f"{name}.cu", *flags).stdout
        manifest = json.loads(Path(file.name).read_text())
    by_hand = (PORTS / f"{name}.cl").read_text()
    sources = [(text, manifest["kernels"][0]["entry"]), (by_hand, entry), (by_hand + "\n", entry)]
    kernels = [device.build(*source, manifest["build_options"]) for source in sources]

    results = []
    for kernel in kernels[:2]:
        uploaded = [device.upload(argument) for argument in arguments]
        device.launch(kernel, threads, block, uploaded)
        results.append([device.download(*pair) for pair in zip(uploaded, arguments) if pair[1].ndim])
    for emitted, wanted in zip(*results):
        np.testing.assert_allclose(emitted, wanted, rtol=0, atol=1e-4 * float(abs(wanted).max()))

    times = [[device.launch(kernel, threads, block, uploaded) for kernel in kernels] for _ in range(ROUNDS)]
    emitted, hand, again = np.min(times, axis=0) / 1e6
    print(f"{name:16}{emitted:9.3f} ms{hand:9.3f} ms{emitted / hand:8.2f}{again / hand:8.2f}", flush=True)


def main() -> None:
    device = Device()
    print(f"{device.name}\n{'':16}{'emitted':>12}{'by hand':>12}{'ratio':>8}{'noise':>8}")
    for name, launch in launches().items():
        compare(device, name, *launch)


if __name__ == "__main__":
    main()
