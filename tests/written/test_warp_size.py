"""Which warp width a file gets, and the warnings about what ports badly."""
import re

import numpy as np
import pytest

import harness
import simulator

KERNEL = "__global__ void test(int *r) { %s }"


def width(work, source, *flags):
    return int(re.search(r"warps of (\d+)", work.emit(source, *flags))[1])


@pytest.mark.parametrize("source, wanted", [
    (KERNEL % "*r = warpSize;", 32),
    (KERNEL % "*r = warpsize;", 64),
    (KERNEL % "wavebarrier();", 64),
    ("#include <hip/hip_runtime.h>\n" + KERNEL % "*r = warpSize;", 64),
    (KERNEL % "*r = __shfl_sync(~0u, warpsize, 0);", 32),
    (KERNEL % "const int warpsize = 32; *r = warpsize;", 32),
    ("int host() { return warpsize; }" + KERNEL % "*r = 1;", 32),
    ("void host() { __syncwarp(); }" + KERNEL % "*r = warpsize;", 64),
    ("__global__ void other() { __syncwarp(); }" + KERNEL % "*r = warpsize;", 32),
])
def test_width_on_a_wavefront_of_64(work, source, wanted):
    assert width(work, source, "hip", "--kernel", "test") == wanted


@pytest.mark.parametrize("machine, lanes", simulator.MACHINES.items())
def test_warpsize_is_the_machines(machine, lanes):
    source = KERNEL % "r[0] = warpsize; r[1] = warpSize;"
    assert simulator.run(source, machine, 1, 1, {"r": np.zeros(2, "i4")})["r"].tolist() == [lanes, lanes]


def test_overrides(work):
    assert width(work, KERNEL % "*r = 1;", "hip", "--warp-size", "native") == 64
    assert width(work, KERNEL % "*r = warpsize;", "hip", "--warp-size", 32) == 32
    [(line, message)] = work.refusal("\n" + KERNEL % "__syncwarp();", "hip", "--warp-size", 64)
    assert line == 2 and "'__syncwarp' means warps of 32" in message


@pytest.mark.parametrize("flags", [("cuda",), ("hip", "--arch", "gfx1030")])
def test_a_width_that_the_target_lacks(work, flags):
    done = harness.attempt("emit", work.file_of(KERNEL % ""), "--target", *flags, "--warp-size", 64)
    assert done.returncode == 1 and "cannot have a warp size of 64" in done.stderr


@pytest.mark.parametrize("target, arch", [("cuda", "sm_9"), ("cuda", "gfx90a"), ("hip", "gfx90a -O0"),
                                          ("opencl", "1.1")])
def test_unknown_architectures(work, target, arch):
    done = harness.attempt("emit", work.file_of(KERNEL % ""), "--target", target, "--arch", arch)
    assert done.returncode != 0 and "unknown architecture" in done.stderr


def test_check_warns_of_what_ports_badly(work):
    source = work.file_of("""__global__ void test(float *y) {
        int t = threadIdx.x, lane = t % 32;
        float v = y[t % warpsize] + y[blockIdx.x % 32];
        for (int step = 16; step; step /= 2) v += __shfl_down(v, step);
        y[lane] = v * 0.5;
        y[t] = v * 0.5f + (double)v * 0.5;
    }""")
    warned = re.findall(r":(\d+):\d+: warning: '([\d.]+)'", harness.crosswarp("check", source).stderr)
    assert sorted(set(warned)) == [("2", "32"), ("4", "16"), ("5", "0.5")]


def test_double_is_refused_only_where_it_reaches_the_device(work):
    source = """__device__ float widen(float v) {
                    return v * 0.1; }
                constexpr double THIRD = 1.0 / 3;
                __global__ void single(float *y) { float h = 0.5; *y = *y * (float)THIRD + h; }
                __global__ void wide(float *y) { *y = widen(*y); }"""
    assert "double" not in work.emit(source, "opencl", "--without", "double", "--kernel", "single")
    [(line, message)] = work.refusal(source, "opencl", "--without", "double")
    assert line == 2 and "'wide' needs 'double'" in message
