"""Is a reduction with shuffles as fast on OpenCL as one written by hand for local memory?

Times ports/shuffle_reduction.cu against ports/tree_reduction.cl on the first OpenCL device, as
bench_opencl.py does. `run` is the text that the runtime builds for that device, and `emit` the portable one.
The fewer values a thread adds first, the more of the time is the reduction.
"""
import tempfile
from pathlib import Path

import numpy as np

import harness
from bench_opencl import PORTS, ROUNDS, Device

SOURCE = PORTS / "shuffle_reduction.cu"
THREADS, BLOCK = 1 << 16, 256


def text_for_device() -> str:
    with tempfile.TemporaryDirectory() as folder:
        harness.crosswarp("run", SOURCE, "--device", "opencl", "--no-cache", "--grid", 1, "--block", BLOCK,
                          "values=ones:1", "sums=zeros:1", "n=1", env={"CROSSWARP_DUMP": folder})
        return next(Path(folder).glob("*.cl")).read_text()


def main() -> None:
    device = Device()
    portable = harness.crosswarp("emit", SOURCE, "--target", "opencl").stdout
    kernels = [device.build(text, "reduce", [])
               for text in [(PORTS / "tree_reduction.cl").read_text(), text_for_device(), portable]]
    print(f"{device.name}\n{'values a thread':16}{'by hand':>12}{'run':>8}{'emit':>8}")
    for each in (1, 4, 16):
        values = np.random.default_rng(1).integers(0, 100, each * THREADS).astype("f4")
        wanted = values.reshape(each, -1, BLOCK).sum(axis=(0, 2))
        for kernel in kernels:
            arguments = [*map(device.upload, (values, np.zeros_like(wanted), np.int32(values.size)))]
            device.launch(kernel, (THREADS,), (BLOCK,), arguments)
            np.testing.assert_array_equal(device.download(arguments[1], wanted), wanted)

        times = [[device.launch(kernel, (THREADS,), (BLOCK,), arguments) for kernel in kernels]
                 for _ in range(ROUNDS)]
        hand, run, emit = np.min(times, axis=0) / 1e6
        print(f"{each:<16}{hand:9.3f} ms{run / hand:8.2f}{emit / hand:8.2f}", flush=True)


if __name__ == "__main__":
    main()
