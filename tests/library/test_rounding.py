"""Arithmetic and conversions in each rounding mode, against rational arithmetic."""
import itertools
import math
from fractions import Fraction

import numpy as np
import pytest

from library import exact
from library.expressions import check_exactly, on_each_kind_of_device

pytestmark = [pytest.mark.slow, on_each_kind_of_device]
FORMS = {"f4": exact.FLOAT, "f8": exact.DOUBLE}
INTEGERS = {"int": (32, True), "uint": (32, False), "ll": (64, True), "ull": (64, False)}


def operands(dtype):
    """Edges against each other, any bits, and sums that cancel."""
    random, limits = np.random.default_rng(1), np.finfo(dtype)
    edges = [0, -0.0, 1, -1, 3, limits.max, -limits.max, limits.tiny, limits.smallest_subnormal, np.inf,
             np.nan]
    pairs = np.array(list(itertools.product(edges, edges)), dtype).T
    with np.errstate(all="ignore"):
        near = random.normal(size=(2, 150)).astype(dtype)
        columns = [np.vstack([pairs, random.choice(np.array(edges, dtype), pairs.shape[1])]),
                   np.frombuffer(random.bytes(3 * 150 * limits.bits // 8), dtype).reshape(3, -1),
                   np.vstack([near, -near[0] * near[1]]),
                   (random.normal(size=(3, 100)) * 2.0 ** random.integers(-70, 70, (3, 100))).astype(dtype),
                   near[[0, 1, 0]] * np.array([[limits.tiny], [0.001], [limits.smallest_subnormal]], dtype)]
    return dict(zip("abc", np.hstack(columns)))


@pytest.mark.parametrize("dtype, flags", [("f4", ["--without", "double"]), ("f8", [])])
def test_arithmetic(work, device, dtype, flags):
    values, form = operands(dtype), FORMS[dtype]
    rows = list(zip(*(column.tolist() for column in values.values())))
    prefix, fused = ("__f", "__fmaf") if dtype == "f4" else ("__d", "__fma")
    table = {}
    for mode in exact.MODES:
        table[f"{prefix}add_{mode}(a, b)"] = [exact.fma(a, 1, b, mode, form) for a, b, _ in rows]
        table[f"{prefix}sub_{mode}(a, b)"] = [exact.fma(a, 1, -b, mode, form) for a, b, _ in rows]
        table[f"{prefix}mul_{mode}(a, b)"] = [exact.fma(a, b, None, mode, form) for a, b, _ in rows]
        table[f"{prefix}div_{mode}(a, b)"] = [exact.quotient(a, b, mode, form) for a, b, _ in rows]
        table[f"{prefix}rcp_{mode}(b)"] = [exact.quotient(1, b, mode, form) for _, b, _ in rows]
        table[f"{prefix}sqrt_{mode}(a)"] = [exact.root(a, mode, form) for a, _, _ in rows]
        table[f"{fused}_{mode}(a, b, c)"] = [exact.fma(a, b, c, mode, form) for a, b, c in rows]
    table[f"{prefix}mul_rn(a, b) + c"] = [exact.fma(exact.fma(a, b, None, "rn", form), 1, c, "rn", form)
                                          for a, b, c in rows]
    if dtype == "f4":
        table["__frsqrt_rn(a)"] = [exact.root(1 / Fraction(a), "rn", form) if 0 < a < math.inf
                                   else exact.quotient(1, exact.root(a, "rn", form), "rn", form)
                                   for a, _, _ in rows]
    check_exactly(work, device, table, dtype, *flags, **values)


def test_nearest_division_and_root_stay_exact_under_fast_math(work, device):
    a, b = np.random.default_rng(2).uniform(0.1, 1000, (2, 500)).astype("f4")
    table = {"__fdiv_rn(a, b)": a / b, "__frcp_rn(b)": 1 / b, "__fsqrt_rn(a)": np.sqrt(a)}
    check_exactly(work, device, table, "f4", "--fp", "fast", a=a, b=b)


def test_conversions(work, device):
    random = np.random.default_rng(3)
    edges = [0.5, 1.5, 2.5, 0.0, 2.0 ** 31, 2.0 ** 31 - 0.5, 2.0 ** 32, 2.0 ** 63, 2.0 ** 64, 1e300, 1e-300,
             1e-42,
             math.inf, math.nan]
    d = np.concatenate([edges, np.negative(edges),
                        random.normal(size=200) * 2.0 ** random.integers(0, 66, 200)])
    with np.errstate(over="ignore"):
        f = d.astype("f4")
    w = random.integers(0, 2 ** 64, len(d), "u8") >> random.integers(0, 64, len(d), "u8")
    w[:6] = [0, 2 ** 64 - 1, 2 ** 63, 2 ** 31, 2 ** 24 + 1, 2 ** 53 + 1]

    def bits(values, dtype):
        return np.array(values, dtype).view(f"u{dtype[1]}")

    table = {}
    for mode, (stem, (width, is_signed)) in itertools.product(exact.MODES, INTEGERS.items()):
        for source, name, values in (("float", "f", f), ("double", "d", d)):
            table[f"__{source}2{stem}_{mode}({name})"] = [
                exact.saturated(x, mode, width, is_signed, name == "d") % 2 ** 64 for x in values.tolist()]
        whole = w.astype(f"{'i' if is_signed else 'u'}{width // 8}").tolist()
        table[f"__float_as_uint(__{stem}2float_{mode}(w))"] = bits(
            [exact.rounded(x, mode, exact.FLOAT) for x in whole], "f4")
        if width == 64:
            table[f"__double_as_longlong(__{stem}2double_{mode}(w))"] = bits(
                [exact.rounded(x, mode, exact.DOUBLE) for x in whole], "f8")
        table[f"isnan(d) ? 0 : __float_as_uint(__double2float_{mode}(d))"] = bits(
            [0 if math.isnan(x) else exact.rounded(x, mode, exact.FLOAT) for x in d.tolist()], "f4")
    table["llrint(d)"], table["lrintf(f)"] = table["__double2ll_rn(d)"], table["__float2ll_rn(f)"]
    table["llround(d)"] = [
        exact.saturated(Fraction(x) + Fraction(1 if x > 0 else -1, 2) if math.isfinite(x) else x, "rz", 64,
                        True)
        % 2 ** 64 for x in d.tolist()]
    table["ilogb(d) + 0x80000000ll"] = [
        0 if x == 0 or math.isnan(x) else 2 ** 32 - 1 if math.isinf(x) else math.frexp(x)[1] - 1 + 2 ** 31
        for x in d.tolist()]
    check_exactly(work, device, table, "u8", d=d, f=f, w=w)
