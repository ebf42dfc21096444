"""IEEE rounding in rational arithmetic, as a reference."""
import math
from fractions import Fraction

MODES = ["rn", "rz", "ru", "rd"]
# Digits, and the largest exponent.
HALF, BFLOAT, FLOAT, DOUBLE = (11, 15), (8, 127), (24, 127), (53, 1023)


def to_whole(value, mode):
    return {"rn": round, "rz": math.trunc, "ru": math.ceil, "rd": math.floor}[mode](value)


def rounded(value, mode, form):
    """The number of that form that a rational or a float rounds to, as a Python float."""
    if value == 0 or isinstance(value, float) and not math.isfinite(value):
        return float(value)
    value, (digits, top) = Fraction(value), form
    exponent = abs(value.numerator).bit_length() - value.denominator.bit_length()
    exponent -= abs(value) < Fraction(2) ** exponent
    step = Fraction(2) ** (max(exponent, 1 - top) - digits + 1)
    size, largest = abs(to_whole(value / step, mode)) * step, (2 ** digits - 1) * 2 ** (top - digits + 1)
    if size > largest:
        size = math.inf if mode in ("rn", "ru" if value > 0 else "rd") else largest
    return float(size) if value > 0 else -float(size)


def fma(a, b, c, mode, form):
    """With no c, the product alone."""
    if not (math.isfinite(a) and math.isfinite(b)):
        return a * b + (c or 0)
    if not math.isfinite(c or 0):
        return c
    total = Fraction(a) * Fraction(b) + Fraction(c or 0)
    if total != 0:
        return rounded(total, mode, form)
    sign = math.copysign(1, a) * math.copysign(1, b)
    if c is None or sign == math.copysign(1, c):
        return sign * 0.0
    return -0.0 if mode == "rd" else 0.0


def quotient(a, b, mode, form):
    if b == 0:
        return a * math.copysign(math.inf, b)
    if a == 0 or not (math.isfinite(a) and math.isfinite(b)):
        return a / b
    return rounded(Fraction(a) / Fraction(b), mode, form)


def root(x, mode, form):
    if not 0 < x < math.inf:
        return math.nan if x < 0 else float(x)
    scaled = Fraction(x) * 4 ** 700
    whole = math.isqrt(math.floor(scaled))
    return rounded((whole + Fraction(whole * whole != scaled, 2)) / 2 ** 700, mode, form)


def saturated(x, mode, bits, is_signed, is_double=False):
    """PTX's conversion to an integer."""
    low, high = (-2 ** (bits - 1), 2 ** (bits - 1) - 1) if is_signed else (0, 2 ** bits - 1)
    if math.isnan(x):
        return (low or 2 ** (bits - 1)) if is_double or bits == 64 else 0
    return to_whole(max(low, min(high, x)), mode)
