"""The math API against NumPy and SciPy, at the edges and across each function's range."""
import itertools
import math

import numpy as np
import pytest
from scipy import special

from library.expressions import complaint, evaluate, identical, on_each_kind_of_device

pytestmark = [pytest.mark.slow, on_each_kind_of_device]


def wide(function):
    """Computes in extended precision, so that the reference's own error does not count."""
    return lambda *operands: function(*(each.astype(np.longdouble) for each in operands))


def turns(x, quarters):
    """sin(pi * (x + quarters / 2)), with CUDA's signs of zero."""
    reduced = np.fmod(x, 2).astype(np.longdouble)
    halves = np.rint(2 * reduced)
    angle = (reduced - halves / 2) * 4 * np.arctan(np.longdouble(1))
    quadrant = (halves + quarters) % 4
    value = np.where(quadrant % 2 == 1, np.cos(angle), np.sin(angle)) * np.where(quadrant >= 2, -1, 1)
    return np.where(value == 0, 0.0 if quarters else np.copysign(0.0, x), value)


def norm(*operands):
    return np.hypot.reduce(np.array(operands, np.longdouble))


def odd(function):
    """SciPy drops the sign of zero."""
    return lambda x: np.copysign(function(x), x)


def bessel(function, at_infinity):
    return lambda x: np.where(np.isinf(x), at_infinity(x), function(x))


def first_kind(order):
    return bessel(lambda x: special.jv(order, abs(x)) * np.copysign(1, x) ** order, lambda x: 0)


def second_kind(order):
    return bessel(lambda x: np.where((x >= 0) & np.isnan(special.yv(order, x)), -np.inf,
                                     special.yv(order, x)),
                  lambda x: np.where(x > 0, 0, np.nan))


# Each function's reference, and the error allowed in units of the last place.
UNARY = {
    "sin": (wide(np.sin), 4), "cos": (wide(np.cos), 4), "tan": (wide(np.tan), 5),
    "asin": (wide(np.arcsin), 4), "acos": (wide(np.arccos), 4), "atan": (wide(np.arctan), 5),
    "sinh": (wide(np.sinh), 4), "cosh": (wide(np.cosh), 4), "tanh": (wide(np.tanh), 5),
    "asinh": (wide(np.arcsinh), 4), "acosh": (wide(np.arccosh), 4), "atanh": (wide(np.arctanh), 5),
    "exp": (wide(np.exp), 3), "exp2": (wide(np.exp2), 3), "expm1": (wide(np.expm1), 3),
    "exp10": (wide(lambda x: 10 ** x), 3), "log": (wide(np.log), 3), "log2": (wide(np.log2), 3),
    "log10": (wide(np.log10), 3), "log1p": (wide(np.log1p), 2), "sqrt": (wide(np.sqrt), 0.5),
    "cbrt": (wide(np.cbrt), 4), "rsqrt": (wide(lambda x: 1 / np.sqrt(x)), 2),
    "rcbrt": (wide(lambda x: 1 / np.cbrt(x)), 4), "fabs": (np.fabs, 0), "floor": (np.floor, 0),
    "ceil": (np.ceil, 0), "trunc": (np.trunc, 0), "rint": (np.rint, 0), "nearbyint": (np.rint, 0),
    "round": (lambda x: np.copysign(np.trunc(x) + (abs(x - np.trunc(x)) >= 0.5) * np.sign(x), x), 0),
    "logb": (lambda x: np.where(np.isfinite(x) & (x != 0), np.frexp(x)[1] - 1, np.log(abs(x))), 0),
    "sinpi": (lambda x: turns(x, 0), 4), "cospi": (lambda x: turns(x, 1), 4),
    "erf": (special.erf, 16), "erfc": (np.vectorize(math.erfc), 16), "erfcx": (special.erfcx, 16),
    "erfinv": (odd(special.erfinv), 8), "erfcinv": (lambda x: special.erfcinv(x) + 0.0, 8),
    "normcdf": (special.ndtr, 16), "normcdfinv": (special.ndtri, 8),
    "cyl_bessel_i0": (bessel(special.i0, np.abs), 16),
    "cyl_bessel_i1": (odd(bessel(special.i1, np.abs)), 16),
}
BINARY = {
    "pow": (wide(np.power), 16), "atan2": (wide(np.arctan2), 6), "hypot": (norm, 4), "fmod": (np.fmod, 0),
    "rhypot": (lambda x, y: 1 / norm(x, y), 2), "copysign": (np.copysign, 0),
    "fdim": (wide(lambda x, y: np.where(x <= y, 0, x - y)), 0.5),
}
# SciPy's doubles lose digits where these magnify the rounding of x * x.
STEEP = {"erfcx", "normcdf"}
# CUDA too bounds only the absolute error of these.
WAVES = {"j0(x)": first_kind(0), "j1(x)": first_kind(1), "y0(x)": second_kind(0), "y1(x)": second_kind(1),
         "jn(2, x)": first_kind(2), "jn(25, x)": first_kind(25), "yn(3, x)": second_kind(3)}


def operands(dtype):
    random, limits = np.random.default_rng(4), np.finfo(dtype)
    edges = [0, 0.5, 1, 2, 3, 1e30, limits.tiny, limits.max, np.inf]
    edges = [np.nan, *edges, *np.negative(np.array(edges, float))]
    x, y = np.array(list(itertools.product(edges, edges))).T
    spread = np.concatenate([random.uniform(-1, 2, 600), random.uniform(-30, 30, 600),
                             random.normal(size=400) * 10.0 ** random.integers(-30, 12, 400),
                             1 - 10 ** random.uniform(-7, 0, 100)])
    return {"x": np.append(x, spread).astype(dtype),
            "y": np.append(y, random.permutation(spread)).astype(dtype)}


def is_close(got, wanted, ulps, floor=0):
    narrowed = wanted.astype(got.dtype)
    step = np.spacing(np.minimum(np.maximum(abs(narrowed), floor),
                                 np.finfo(got.dtype).max / 2).astype(got.dtype))
    has_wrong_zero = (wanted == 0) & (got == 0) & (np.signbit(got) != np.signbit(wanted)) & (floor == 0)
    return identical(got, narrowed) | (abs(got - wanted) <= ulps * step.astype(float)) & ~has_wrong_zero


@pytest.mark.parametrize("dtype, f, flags", [("f4", "f", ["--without", "double"]), ("f8", "", [])])
@np.errstate(all="ignore")
def test_functions(work, device, dtype, f, flags):
    values = operands(dtype)
    x, y = (each.astype(float) for each in values.values())
    table = {f"{name}{f}(x)": (function(x), ulps + (name in STEEP and not f) * 2 * np.minimum(x * x, 2000), 0)
             for name, (function, ulps) in UNARY.items()}
    table |= {f"{name}{f}(x, y)": (function(x, y), ulps, 0) for name, (function, ulps) in BINARY.items()}
    table |= {call.replace("(", f"{f}("): (function(x), 16, 1) for call, function in WAVES.items()}
    table[f"norm3d{f}(x, y, 2 * y)"] = (norm(x, y, 2 * values["y"]), 3, 0)
    table[f"rnorm4d{f}(x, y, x, y)"] = (1 / norm(x, y, x, y), 2, 0)
    table[f"fmin{f}(x, y) + 0"] = (np.fmin(x, y) + 0, 0, 0)
    table["max(x, y) + 0"] = (np.fmax(x, y) + 0, 0, 0)
    table[f"nextafter{f}(x, y)"] = (np.nextafter(values["x"], values["y"]), 0, 0)
    table[f"scalbln{f}(x, -5000000000)"] = (np.ldexp(x, -5000), 0, 0)
    table["isnan(x) + 2 * isinf(x) + 4 * isfinite(x) + 8 * (!isnan(x) && signbit(x))"] = (
        np.isnan(x) + 2.0 * np.isinf(x) + 4 * np.isfinite(x) + 8 * (~np.isnan(x) & np.signbit(x)), 0, 0)

    got = evaluate(work, device, table, dtype, *flags, **values)
    complaints = []
    for expression, (wanted, ulps, floor) in table.items():
        is_right = is_close(got[expression], wanted, ulps, floor)
        if floor:  # SciPy has no answer at these extremes
            is_right |= np.isfinite(x) & (abs(x) > 1e8) | (x != 0) & (abs(x) < 1e-300)
        complaints += complaint(expression, is_right, got[expression], wanted, values)
    assert not complaints, "\n".join(complaints)


def test_overloads_choose_the_types_that_nvcc_does(work, device):
    x, i = np.array([0.1, 2.7], "f4"), np.array([3, 16777217], "i4")
    wide_x = x.astype(float)
    table = {"sqrt(i)": np.sqrt(i), "pow(x, 2)": wide_x ** 2, "fmax(x, i)": i, "std::floor(i)": i,
             "sqrt(x)": np.sqrt(x), "sqrtf(i)": np.sqrt(i.astype("f4")), "min(x, 0.1)": [0.1, 0.1],
             "max(-i, 1u)": 2 ** 32 - i.astype("i8"), "fma(x, x, 1)": wide_x ** 2 + 1, "ldexp(i, 1)": 2 * i,
             "abs(-x)": x, "std::abs(-i) - 4": i - 4, "__fdividef(1e38f, 1e38f * (x / x))": [0, 0],
             "isnan(__powf(-x, 2))": [1, 1], "__saturatef(x) + __saturatef(sqrtf(-x))": np.minimum(x, 1)}
    for expression, got in evaluate(work, device, table, "f8", x=x, i=i).items():
        np.testing.assert_allclose(got, table[expression], rtol=1e-15, err_msg=expression)
