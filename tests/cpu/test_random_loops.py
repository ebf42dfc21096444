"""Random kernels with barriers, tests of the index and stride loops give the simulator's answer on the CPU.

CROSSWARP_SEEDS=N tries that many.
"""
import os
import random

import numpy as np
import pytest

import simulator

PRELUDE = """
#define RANK ((threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x)
#define THREADS (blockDim.x * blockDim.y * blockDim.z)
struct Pair { unsigned first, rest[2]; };
__device__ void note(unsigned *r, unsigned long long value) {
    r[64 + blockIdx.x * THREADS + RANK] = r[64 + blockIdx.x * THREADS + RANK] * 31 + value + (value >> 32);
}
__device__ unsigned exchange(unsigned *s, unsigned value, unsigned by) {
    s[RANK] = value;
    __syncthreads();
    value = s[(RANK + by) % THREADS];
    __syncthreads();
    if (value % 5 == 0)
        return by;
    return value + 1;
}
__device__ void bump(unsigned *s, unsigned &value) { value += exchange(s, value, 1); }
"""
# Near each point at which an index wraps.
BASES = ["0u", "blockIdx.x * blockDim.x", "-3u", "0x7ffffffdu", "edge", "threadIdx.y * 2", "(size_t)edge",
         "-4L"]
INDEX_TYPES = ["int", "unsigned", "long", "size_t"]
ORDERS = ["<", "<=", ">", ">=", "==", "!="]


class Program:
    """Barriers stand only where all threads that have not returned reach them."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.one = self.random.choice
        self.names = 0

    def name(self, stem):
        self.names += 1
        return f"{stem}{self.names}"

    def value(self, variables):
        others = [*variables, "threadIdx.x", "7u", "level"]
        return f"({self.one(variables)} {self.one('+-*^')} {self.one(others)})"

    def guarded(self):
        """Tests of an index, in a stretch of their own between barriers."""
        name, kind, base = self.name("i"), self.one(INDEX_TYPES), self.one(BASES)
        index = self.one([f"{base} + threadIdx.x", f"threadIdx.x + {base}", f"threadIdx.x - 2 + {base}"])
        tests = []
        for _ in range(self.random.randint(1, 3)):
            bound = f"({self.one(INDEX_TYPES)})({self.one([base, base, '0'])} + {self.random.randrange(7)})"
            sides = self.random.sample([self.one([name, name, f"({index})", f"{name} + 1u"]), bound], 2)
            comparison = f"{sides[0]} {self.one(ORDERS)} {sides[1]}"
            tests.append(self.one([comparison] * 5 + ["threadIdx.y != 1", "a[RANK] > 0"]))
        body = f"note(r, {name}); note(r, (long)({index})); note(r, a[(unsigned)({index} - ({base}) + 2)]);"
        work = f"{kind} {name} = {index}; if ({' && '.join(tests)}) {{ {body} }}"
        return f"__syncthreads(); {{ {work} __syncthreads(); }}"

    def stride_loop(self, variables):
        name, kind = self.name("i"), self.one(INDEX_TYPES)
        start = self.one(["threadIdx.x", "blockIdx.x * blockDim.x + threadIdx.x", "threadIdx.x - 2", "RANK"])
        stride = self.one(["blockDim.x", "blockDim.x * gridDim.x", "3"])
        skip = self.one(["", f"if ({name} % 3 == 0) continue;", f"if ({name} > 20) break;"])
        return (f"for ({kind} {name} = {start}; {name} < {self.one(['n', '(unsigned)n', '(long)n', '5'])}; "
                f"{name} += {stride}) {{ {skip} {self.one(variables)} += a[{name} & 63]; note(r, {name}); }}")

    def collective(self, variables, depth, in_loop):
        name = self.name("k")
        inner, looped = self.block(variables, depth - 1, in_loop), self.block(variables, depth - 1, True)
        test = self.one(["n > 3", "level & 1", "blockIdx.x == 1", "a[5] > 0",
                         "__syncthreads_or(v0 % 7 == 0)"])
        return self.one([
            f"if ({test}) {inner}", f"if ({test}) {inner} else {self.block(variables, depth - 1, in_loop)}",
            inner,
            f"for (int {name} = 0; {name} < 3; {name}++) {looped}",
            f"{{ int {name} = a[1] & 3; while ({name}-- > 0) {looped} }}",
            f"{{ int {name} = 0; do {looped} while (++{name} < (a[2] & 3)); }}",
            f"switch (level % 3) {{ case 0: {inner} case 1: v1++; __syncthreads(); break; default: v2++; }}",
            f"{{ if ({test}) goto {name}; {inner} {name}: v0++; }}"])

    def statement(self, variables, depth, in_loop):
        target, value = self.one(variables), self.value(variables)
        choices = [lambda: f"{target} = {value};", lambda: f"note(r, {value});", lambda: "__syncthreads();",
                   lambda: f"{target} ^= exchange(s, {value}, 3);", lambda: f"bump(s, {target});",
                   lambda: "level = level * 3 + 1;", lambda: f"if ({value} % 3 == 0) {target}++;",
                   lambda: f"atomicAdd(&r[{value} % 64], 1u);", lambda: f"if ({value} % 23 == 0) return;",
                   self.guarded, lambda: self.stride_loop(variables)]
        if in_loop:
            choices += [lambda: f"if (level % 4 == 1) {self.one(['break', 'continue'])};"]
        if depth:
            choices += [lambda: self.collective(variables, depth, in_loop)] * 3
        return self.one(choices)()

    def block(self, variables, depth, in_loop):
        lines = []
        for _ in range(self.random.randint(2, 5)):
            if self.random.random() < 0.25:
                name, value = self.name("w"), self.value(variables)
                line, place = self.one([(f"unsigned {name} = {value};", name),
                                        (f"unsigned {name}; __syncthreads(); {name} = {value};", name),
                                        (f"unsigned {name}[2] = {{1, {value}}};", f"{name}[1]"),
                                        (f"Pair {name} = {{{value}}};", f"{name}.first"),
                                        (f"unsigned {name} = 2, *{name}p = &{name};", f"(*{name}p)")])
                lines.append(line)
                variables = [*variables, place]
            lines.append(self.statement(variables, depth, in_loop))
        return "{\n" + "\n".join(lines) + f"\nnote(r, {' + '.join(variables)});\n}}"

    def text(self):
        body = "\n".join(self.block(["v0", "v1", "v2"], 2, False) for _ in range(2))
        return PRELUDE + f"""
__global__ void test(const int *a, unsigned *r, int n, unsigned edge) {{
    __shared__ unsigned s[64];
    unsigned v0 = RANK, v1 = a[RANK], v2 = n, level = blockIdx.x;
    s[RANK] = 0;
    {body}
}}
"""


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(int(os.environ.get("CROSSWARP_SEEDS", 4))))
def test_the_cpu_agrees_with_the_simulator(work, seed):
    program = Program(seed)
    source, block = program.text(), program.one(["37", "6,3", "5,2,2"])
    arguments = {"a": np.random.default_rng(seed).integers(-50, 51, 64, "i4"), "r": np.zeros(256, "u4"),
                 "n": 41,
                 "edge": np.uint32(program.one([2**31 - 2, 2**32 - 3, 1]))}
    expected = simulator.run_original(source, 2, block, arguments)["r"]
    result = work.run(source, "parallel", "--grid", 2, "--block", block, **arguments)["r"]
    assert result.tolist() == expected.tolist()
