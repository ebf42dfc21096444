"""Loops over runs of threads keep CUDA's values where an index wraps, and do get vectorised."""
import re
import subprocess

import pytest

import harness


def test_an_index_that_wraps_inside_a_block(work):
    source = """__global__ void k(long *r, unsigned base) {
        int i = base + threadIdx.x;
        if (i < 5)
            r[threadIdx.x] = i;
    }"""
    assert "END_BEFORE_WRAP(first" in work.emit(source, "cpu")
    result = work.run(source, "cpu", "--grid", 1, "--block", 4, r="zeros:4", base=2**31 - 2)
    assert result["r"].tolist() == [0, 0, -2**31, 1 - 2**31]


def test_a_stride_loop_whose_counter_wraps(work):
    source = """__global__ void k(int *r, unsigned n, unsigned stride) {
        for (unsigned i = threadIdx.x; i < n; i += stride)
            r[threadIdx.x]++;
    }"""
    assert "ANY_BELOW(first" in work.emit(source, "cpu")
    result = work.run(source, "cpu", "--grid", 1, "--block", 5, r="zeros:5", n=4, stride=2**32 - 2)
    assert result["r"].tolist() == [1, 1, 2, 2, 0]


@pytest.mark.parametrize("body", [
    "int i = blockIdx.x * blockDim.x + threadIdx.x; if (i < n) y[i] += x[i];",
    "unsigned i = blockIdx.x * blockDim.x + threadIdx.x; if (i >= n) return; y[i] = x[i] + x[i + 1];",
    "size_t i = get_global_id(0); if (i < n) y[i] += x[i];",
    "int c = grid(1), r = blockIdx.y * blockDim.y + threadIdx.y;"
    "if (c > 0 && r < n) y[r * n + c] = x[r * n + c - 1];",
    "for (int i = grid(1); i < n; i += gridsize(1)) y[i] += x[i];"])
def test_gcc_vectorises_the_usual_kernels(work, body):
    text = work.emit(f"__global__ void k(const float *x, float *y, int n) {{ {body} }}", "cpu")
    done = subprocess.run([harness.need_program("gcc"), "-O3", "-fno-strict-aliasing", "-fopt-info-vec", "-c",
                           work.write("k.c", text), "-o", work.folder / "k.o"], capture_output=True,
                          text=True)
    assert re.search("loop vectorized", done.stderr), text
