"""Every atomic under contention, in global and in shared memory."""
import functools
import operator

import numpy as np
import pytest

pytestmark = pytest.mark.slow
BLOCKS, THREADS = 24, 64
WHOLE = {"Add": operator.add, "Min": min, "Max": max, "And": operator.and_, "Or": operator.or_,
         "Xor": operator.xor}
OPERATIONS = {
    ("int", "i4"): WHOLE | {"Sub": operator.sub},
    ("unsigned", "u4"): WHOLE | {"Sub": operator.sub, "Inc": lambda old,
                                 value: 0 if old >= value else old + 1,
                                 "Dec": lambda old, value: value if old == 0 or old > value else old - 1},
    ("unsigned long long", "u8"): WHOLE,
    ("long long", "i8"): {name: function for name, function in WHOLE.items() if name != "Add"},
    ("float", "f4"): {"Add": operator.add},
    ("double", "f8"): {"Add": operator.add},
}
START = 77


def operands(name, dtype):
    """Values for which the order of arrival does not matter."""
    random = np.random.default_rng(8)
    if name in ("Inc", "Dec"):
        return np.full(BLOCKS * THREADS, 50, dtype)
    if dtype[0] == "f":
        return (random.integers(-99, 99, BLOCKS * THREADS) / 4).astype(dtype)
    values = np.frombuffer(random.bytes(BLOCKS * THREADS * int(dtype[1])), dtype)
    return {"And": values | np.array(0x4448, dtype), "Or": values & np.array(0x4448, dtype)}.get(name, values)


def test_results(work, device):
    """Each operation fills a row: the result in global memory, that of _system, and each block's."""
    declarations, steps, stores, values, wanted = [], [], [], [], []
    for (c_type, dtype), functions in OPERATIONS.items():
        for name, function in functions.items():
            row = len(values)
            value = f"*(const {c_type} *)&values[{row}][i]"
            declarations.append(f"__shared__ {c_type} s{row}; if (threadIdx.x == 0) s{row} = {START};")
            steps.append(f"atomic{name}(({c_type} *)&out[{row}][0], {value});"
                         f"atomic{name}_system(({c_type} *)&out[{row}][1], {value});"
                         f"atomic{name}{'_block' * (row % 2)}(&s{row}, {value});")
            stores.append(f"if (threadIdx.x == 0) *({c_type} *)&out[{row}][2 + blockIdx.x] = s{row};")
            values.append(operands(name, dtype))
            parts = (values[-1], values[-1], *np.split(values[-1], BLOCKS))
            with np.errstate(over="ignore"):
                totals = [functools.reduce(function, part, np.dtype(dtype).type(START)) for part in parts]
            wanted.append(np.array(totals, dtype))

    def words(rows):
        return np.array([row.view(f"u{row.itemsize}") for row in rows], "u8")

    source = "\n".join([
        "__global__ void test(const unsigned long long *inputs, unsigned long long *outputs) {",
        f"auto values = (const unsigned long long (*)[{BLOCKS * THREADS}])inputs;",
        f"auto out = (unsigned long long (*)[{2 + BLOCKS}])outputs;",
        "int i = blockIdx.x * blockDim.x + threadIdx.x;", *declarations, "__syncthreads();", *steps,
        "__syncthreads();", *stores, "}"])
    got = work.run(source, device, "--grid", BLOCKS, "--block", THREADS, inputs=words(values),
                   outputs=words([np.full_like(row, START) for row in wanted]))["outputs"]
    np.testing.assert_array_equal(got, words(wanted))


NARROW_AND_WIDE = """
#include <cuda_bf16.h>
#include <cuda_fp16.h>

__global__ void test(unsigned *words, float *sums, int *tickets)
{
    __half *halves = (__half *)words;
    unsigned short *counter = (unsigned short *)words + 7;
    atomicAdd(&halves[threadIdx.x % 2], __float2half(1));
    atomicAdd((__half2 *)words + 1, __floats2half2_rn(0.5f, -1));
    if (threadIdx.x < 4)
        atomicAdd((__nv_bfloat162 *)words + 2, __floats2bfloat162_rn(1, 2));

    unsigned short seen = 0, expected;
    do {
        expected = seen;
        seen = atomicCAS(counter, expected, (unsigned short)(expected + 1));
    } while (seen != expected);
    atomicAdd(&tickets[seen], 1);

    atomicAdd((float4 *)sums, make_float4(1, 2, 3, 4));
    atomicAdd(&sums[4], nanf(""));
}
"""


def test_narrow_types_vectors_and_nan(work, device):
    count = BLOCKS * THREADS
    got = work.run(NARROW_AND_WIDE, device, "--grid", BLOCKS, "--block", THREADS, words="zeros:4",
                   sums="zeros:5", tickets=f"zeros:{count}")
    assert got["words"][:2].view("f2").tolist() == [count / 2, count / 2, count / 2, -count]
    assert (got["words"][2:3].view("u2").astype("u4") << 16).view("f4").tolist() == [4 * BLOCKS, 8 * BLOCKS]
    assert got["words"][3:].view("u2").tolist() == [0, count]
    assert (got["tickets"] == 1).all()
    np.testing.assert_array_equal(got["sums"], [count, 2 * count, 3 * count, 4 * count, np.nan])
