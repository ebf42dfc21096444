"""Random programs that move pointers between spaces give the simulator's answer on OpenCL.

CROSSWARP_SEEDS=N tries that many.
"""
import os
import random

import numpy as np
import pytest

import simulator

PRELUDE = """
struct View { int *data; int step; };
struct Outer { char tag; View views[2]; int **slot; };
struct Link { int *data; Link *next; };
union Either { int *pointer; long bits; };
__device__ int device_row[8];
__device__ int *pick(bool first, int *p, int *q) { return first ? p : q; }
__device__ void swap(int *&p, int *&q) { int *old = p; p = q; q = old; }
__device__ View view_of(int *p) { return {p, 1}; }
__device__ void aim(View *v, int *p) { v->data = p; }
__device__ int &element(const View &v, int k) { return v.data[k * v.step]; }
__device__ View choose(bool first, View v, View w) { if (first) return v; return w; }
__device__ int *from_void(void *p) { return *(int **)p; }
"""
ROWS = ["global_row", "shared_row", "private_row", "device_row"]


class Program:
    """Every pointer in it always points to the start of a row of 8 integers."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.one = self.random.choice

    def test(self):
        return f"(a[{self.random.randrange(64)}] > 0)"

    def variable(self):
        return f"p{self.random.randrange(5)}"

    def view(self, depth=0):
        simple = [f"v{self.random.randrange(3)}", f"v{self.random.randrange(3)}", "outer.views[1]"]
        if depth == 0 or self.random.random() < 0.5:
            return self.one(simple)
        return self.one([f"view_of({self.pointer(depth - 1)})", f"({self.test()} ? v0 : {self.view()})",
                         f"choose({self.test()}, {self.view(depth - 1)}, {self.view()})"])

    def place(self):
        return self.one([self.variable()] * 5 + [f"{self.view()}.data", "table[1]", "(*slot)",
                                                 "(*outer.slot)"])

    def pointer(self, depth=2):
        if depth == 0 or self.random.random() < 0.4:
            return self.one(self.rows + [self.place()] * 4)
        p, q = self.pointer(depth - 1), self.pointer(depth - 1)
        common = [f"pick({self.test()}, {p}, {q})", f"({self.test()} ? {p} : {q})", f"(&{p}[3] - 3)",
                  f"{self.view(depth - 1)}.data", f"(int *)((char *){p} + 8) - 2",
                  f"&element({self.view(1)}, 0)"]
        wild = [f"(int *)((size_t){p} + 4) - 1", f"from_void(&{self.place()})", "link.next->data",
                "either.pointer"]
        return f"({self.one(common + wild * self.is_wild)})"

    def statement(self):
        k, p = self.random.randrange(8), self.pointer()
        common = [f"{self.place()} = {p};", f"swap({self.place()}, {self.place()});", f"{p}[{k}] += {k + 1};",
                  f"{self.view()} = {self.view(2)};", f"aim(&{self.view()}, {p});",
                  f"slot = &{self.variable()};",
                  f"sum += {p}[{k}]++;", f"element({self.view(1)}, {k}) ^= sum & 63;",
                  f"sum += {p} == {self.pointer()};", f"if {self.test()} {self.variable()} = {p};"]
        wild = [f"link.data = {p};", f"either.pointer = {p};", "outer.slot = slot;"]
        return self.one(common + wild * self.is_wild)

    def function(self, index):
        self.rows = self.random.sample(ROWS, self.random.randint(1, 4))
        self.is_wild = self.random.random() < 0.3
        row = lambda: self.one(self.rows)  # noqa: E731
        lines = ["int sum = 0;"] + [f"int *p{i} = {row()};" for i in range(5)]
        lines += [f"View v{i} = {{{row()}, 1}};" for i in range(3)]
        lines += [f"int *table[2] = {{nullptr, {row()}}}, **slot = &p0;",
                  f"Outer outer = {{1, {{{{}}, {{{row()}, 1}}}}, table + 1}};"]
        if self.is_wild:
            lines += [f"Link link = {{{row()}, &link}};", f"Either either = {{{row()}}};"]
        lines += [self.statement() for _ in range(self.random.randint(2, 10))]
        lines += ["return sum + *p0 + 2 * p1[1] + 3 * p4[2] + 5 * v1.data[3] + 7 * (*slot)[4];"]
        parameters = ", ".join(f"int *{name}" for name in ROWS[:3])
        body = "\n    ".join(lines)
        return f"__device__ int step{index}(const int *a, {parameters}) {{\n    {body}\n}}\n"

    def text(self, count=8):
        calls = [f"r[{16 + i}] = step{i}(a, {', '.join(self.random.sample(['r', 'tile', 'own'], 3))});"
                 for i in range(count)]
        return PRELUDE + "".join(self.function(i) for i in range(count)) + f"""
__global__ void test(const int *a, int *r) {{
    __shared__ int tile[8];
    int own[8];
    for (int k = 0; k < 8; k++)
        tile[k] = 100 + k, own[k] = 200 + k, r[k] = 300 + k, device_row[k] = 400 + k;
    {" ".join(calls)}
    for (int k = 0; k < 8; k++)
        r[8 + k] = tile[k] + 3 * own[k] + 5 * device_row[k];
}}
"""


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(int(os.environ.get("CROSSWARP_SEEDS", 3))))
def test_opencl_agrees_with_the_simulator(work, seed):
    source = Program(seed).text()
    arguments = {"a": np.random.default_rng(seed).integers(-5, 6, 64, "i4"), "r": np.zeros(32, "i4")}
    expected = simulator.run_original(source, 1, 1, arguments)["r"]
    result = work.run(source, "opencl", "--grid", 1, "--block", 1, **arguments)["r"]
    assert result.tolist() == expected.tolist()
