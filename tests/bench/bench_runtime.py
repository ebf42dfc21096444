"""What does the runtime add to the raw OpenCL calls? Times a launch, and a start from a warm cache.

A launch is a saxpy of one block, 1,000 in a row and then a read. By hand it is four clSetKernelArg and a
clEnqueueNDRangeKernel. A start is a new process, from before the device is opened to the first result; by
hand it loads the same binary from a file. The sides take turns, and each figure is a median. `noise` compares
the hand-written side with itself.
"""
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import numpy as np

import harness

STARTS = 40


def run(folder: str, *words: str) -> np.ndarray:
    done = subprocess.run(["./runtime", *words], cwd=folder, stdout=subprocess.PIPE, text=True, check=True,
                          env={**os.environ, "CROSSWARP_CACHE_DIR": folder})
    return np.array([line.split() for line in done.stdout.splitlines()], float)


def report(name: str, times: np.ndarray) -> None:
    """`times` has a row for each round: by hand, by hand again, and crosswarp."""
    hand, _, ours = np.median(times, axis=0) * 1e6
    _, noise, ratio = np.median(times / times[:, :1], axis=0)
    print(f"{name:26}{hand:10.1f} us{ours:10.1f} us{ratio:8.2f}{noise:8.2f}")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        shutil.copy(harness.ROOT / "examples/saxpy.cu", folder)
        subprocess.run(["cc", "-O2", Path(__file__).with_name("runtime.c"), f"-I{harness.ROOT}/include",
                        f"-L{harness.BUILD}", f"-Wl,-rpath,{harness.BUILD}", "-lcrosswarp", "-lOpenCL",
                        "-o", f"{folder}/runtime"], check=True)
        run(folder, "prepare")
        print(f"{'':26}{'by hand':>13}{'crosswarp':>13}{'ratio':>8}{'noise':>8}")
        report("launch", run(folder, "launch"))
        starts = np.array([[run(folder, "start", side)[0] for side in ("hand", "hand", "crosswarp")]
                           for _ in range(STARTS)])
        report("warm start", starts[..., 0])
        report("  of which loading", starts[..., 1])


if __name__ == "__main__":
    main()
