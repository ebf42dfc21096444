"""__half, __nv_bfloat16 and their pairs, to the bit, against rational arithmetic."""
import itertools
import math
import operator

import numpy as np
import pytest

from library import exact
from library.expressions import check_exactly, on_each_kind_of_device

pytestmark = [pytest.mark.slow, on_each_kind_of_device]


class Half:
    stem, name, header, form = "half", "__half", "cuda_fp16.h", exact.HALF
    edges = [0, 0x8000, 1, 0x3ff, 0x3c00, 0xbc01, 0x7bff, 0x7c00, 0xfc00, 0x7e01]

    @staticmethod
    def values(bits):
        return bits.view("f2").tolist()

    @staticmethod
    def bits(values):
        return np.where(np.isnan(values), 0x7fff, np.array(values, "f2").view("u2"))


class Bfloat:
    stem, name, header, form = "bfloat16", "__nv_bfloat16", "cuda_bf16.h", exact.BFLOAT
    edges = [0, 0x8000, 1, 0x7f, 0x3f80, 0xbf81, 0x7f7f, 0x7f80, 0xff80, 0x7fc1]

    @staticmethod
    def values(bits):
        return (bits.astype("u4") << 16).view("f4").tolist()

    @staticmethod
    def bits(values):
        return np.where(np.isnan(values), 0x7fff, np.array(values, "f4").view("u4") >> 16)


def larger(a, b):
    return max((x for x in (a, b) if not math.isnan(x)), key=lambda x: (x, math.copysign(1, x)),
               default=math.nan)


@pytest.mark.parametrize("kind", [Half, Bfloat])
@np.errstate(all="ignore")
def test_values(work, device, kind):
    random, stem, form = np.random.default_rng(6), kind.stem, kind.form
    edges = np.array(list(itertools.product(kind.edges, kind.edges, kind.edges[:5:2]))).T
    # Short products that land on ties, which a tiny addend must break.
    ties = np.array([kind.edges[4] + random.integers(0, 64, 200), kind.bits([1.5] * 200), [1, 0x8001] * 100])
    p, q, r = np.hstack([edges, ties, random.integers(0, 2 ** 16, (3, 400))]).astype("u2")
    rows = list(zip(kind.values(p), kind.values(q), kind.values(r)))
    midpoints = (np.array(kind.values(p)) + kind.values(p + 1)) / 2
    d = np.where(random.random(len(p)) < 0.2, kind.values(p), midpoints * random.choice(
        [1, 1 + 2.0 ** -40, 1 - 2.0 ** -40, 1.001, 1e6, 1e-6], len(p)))
    f, i = d.astype("f4"), (random.integers(-2 ** 63, 2 ** 63, len(p)) >> random.integers(0, 64, len(p)))

    def each(function):
        return [function(*row) for row in rows]

    narrow = {
        "a + b": each(lambda a, b, c: exact.fma(a, 1, b, "rn", form)),
        "a - b": each(lambda a, b, c: exact.fma(a, 1, -b, "rn", form)),
        "a * b": each(lambda a, b, c: exact.fma(a, b, None, "rn", form)),
        "a / b": each(lambda a, b, c: exact.quotient(a, b, "rn", form)),
        "-a": each(lambda a, b, c: -a),
        "__hfma(a, b, c)": each(lambda a, b, c: exact.fma(a, b, c, "rn", form)),
        "__hadd_sat(a, b)": each(lambda a, b, c: min(larger(exact.fma(a, 1, b, "rn", form), 0.0), 1)),
        "__hmax(a, b)": each(lambda a, b, c: larger(a, b)),
        "__hmin(a, b)": each(lambda a, b, c: -larger(-a, -b)),
        "hsqrt(a)": each(lambda a, b, c: exact.root(a, "rn", form)),
        "hfloor(a)": np.floor(kind.values(p)),
        f"{kind.name}(d)": [exact.rounded(x, "rn", form) for x in d.tolist()],
        f"{kind.name}(f)": [exact.rounded(x, "rn", form) for x in f.tolist()],
        f"{kind.name}(w)": [exact.rounded(x, "rn", form) for x in i.tolist()],
    }
    narrow["(PAIR(c, a) * PAIR(a, b)).y"] = narrow["a * b"]
    narrow[f"__low2{stem}(__hfma2(PAIR(a, b), PAIR(b, c), PAIR(c, a)))"] = narrow["__hfma(a, b, c)"]
    whole = {"(int)a": each(lambda a, b, c: exact.saturated(a, "rz", 32, True)),
             "(unsigned char)a": each(lambda a, b, c: exact.saturated(a, "rz", 8, False)),
             "__hisinf(a)": each(lambda a, b, c: math.isinf(a) and int(math.copysign(1, a))),
             "a != b": each(lambda a, b, c: a != b), "__hne(a, b)": each(lambda a, b, c: a < b or a > b),
             "__hgeu2_mask(PAIR(a, b), PAIR(b, c))":
                 each(lambda a, b, c: 0xffff * (not a < b) + 0xffff0000 * (not b < c))}
    for symbol, function in {"<": operator.lt, "<=": operator.le, "==": operator.eq}.items():
        whole[f"a {symbol} b"] = each(lambda a, b, c: function(a, b))
    for mode in exact.MODES:
        narrow[f"__float2{stem}_{mode}(f)"] = [exact.rounded(x, mode, form) for x in f.tolist()]
        narrow[f"__int2{stem}_{mode}(w)"] = [exact.rounded(x, mode, form) for x in i.astype("i4").tolist()]
        whole[f"__{stem}2short_{mode}(a)"] = each(lambda a, b, c: exact.saturated(a, mode, 16, True))
        whole[f"__{stem}2ll_{mode}(a)"] = each(lambda a, b, c: exact.saturated(a, mode, 64, True))

    table = whole | {f"__{stem}_as_ushort({text})": kind.bits(values) for text, values in narrow.items()}
    prelude = f"#include <{kind.header}>\n#define PAIR {kind.name}2\n" + "".join(
        f"#define {name} __ushort_as_{stem}({bits})\n" for name, bits in zip("abc", "pqr"))
    check_exactly(work, device, table, "i8", prelude=prelude, p=p, q=q, r=r, d=d, f=f, w=i)
