"""What is no constant is refused, with the reason."""
import pytest

from harness import crosswarp, errors_of

# A declaration, an expression that uses it, and the reason.
REASONS = [
    ("", "n", "'n' is a parameter"),
    ("", "threadIdx.x", "known only at run time"),
    ("", "1 / (2 - 2)", "divides by zero"),
    ("", "1 << 32", "shifts by"),
    ("__device__ int v = 1;", "v", "the value of 'v' is not a constant"),
    ("__constant__ int v = 1;", "v", "the value of 'v' is not a constant"),
    ("__device__ int v;", "v = 1", "changes an object outside"),
    ("__device__ int v;", "(long)&v", "an address has no number"),
    ("__device__ int f() { return 1; }", "f()", "'f' is not a constexpr function"),
    ("constexpr int f();", "f()", "'f' is not defined"),
    ("constexpr int a[2] = {};", "a[2]", "outside its object"),
    ("constexpr int a[2] = {};", "a[-1]", "outside its object"),
    ("constexpr int a[1] = {}, b[1] = {};", "a - b", "different objects"),
    ("constexpr int *p = nullptr;", "*p", "null pointer"),
    ("constexpr int f() { int x; return x; }", "f()", "no value yet"),
    ("constexpr int *f() { int x = 1; return &x; }", "*f()", "life has ended"),
    ("constexpr int f(int x) { if (x) return 1; }", "f(0)", "ends without returning"),
    ("constexpr int f(int x) { return f(x + 1); }", "f(0)", "nested more than 1024 deep"),
    ("constexpr int f() { char a[1 << 30] = {}; return a[0]; }", "f()", "too large"),
    ("constexpr int f() { for (;;) {} }", "f()", "more than 20000000 steps"),
]


@pytest.mark.parametrize("declaration, expression, reason", REASONS, ids=[row[2] for row in REASONS])
def test_reason(work, declaration, expression, reason):
    source = work.file_of(f"{declaration}\n__global__ void k(int n) {{ constexpr long c = {expression}; }}")
    stderr = crosswarp("emit", source, "--target", "opencl", status=1).stderr
    assert len(errors_of(stderr)) == 1 and reason in stderr


@pytest.mark.parametrize("literal, message", [
    ("18446744073709551616", "too large for any integer type"),
    ("089", "not a valid number"),
    ("0x", "not a valid number"),
    ("0x1.8", "not a valid number"),
    ("1lL", "not a valid number"),
    ("1f", "not a valid number"),
    ("1e+", "not a valid number"),
])
def test_bad_literal(work, literal, message):
    [(line, text)] = work.refusal(f"__global__ void k(float *y) {{\n *y = {literal}; }}", "opencl")
    assert line == 2 and message in text


def test_slow_optional_constant_is_left_for_run_time(work):
    source = """constexpr unsigned f(unsigned n) { unsigned s = 0; while (n) s ^= n--; return s; }
                __global__ void k(unsigned *r) { const unsigned s = f(40000000); *r = s; }"""
    assert work.run(source, "cpu", "--threads", 1, r="zeros:1")["r"][0] == 40000000
