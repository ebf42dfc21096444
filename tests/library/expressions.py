"""Evaluates many expressions over arrays of operands, in one kernel."""
import numpy as np
import pytest

import harness

C_TYPES = {"f4": "float", "f8": "double", "i4": "int", "u4": "unsigned", "i8": "long long",
           "u8": "unsigned long long", "u2": "unsigned short"}


def c_type(dtype):
    return C_TYPES[np.dtype(dtype).str[1:]]


def evaluate(work, device, expressions, result, *flags, prelude="", **operands):
    """Maps each expression to its values as `result`. The operands are scalars in the expressions."""
    count = len(next(iter(operands.values())))
    parameters = "".join(f"const {c_type(values.dtype)} *all_{name}, " for name, values in operands.items())
    loads = "".join(f"    auto {name} = all_{name}[at];\n" for name in operands)
    stores = "".join(f"    out[{row} * n + at] = {each};\n" for row, each in enumerate(expressions))
    source = (f"{prelude}\n__global__ void test({parameters}{c_type(result)} *out, int n)\n{{\n"
              f"    int at = blockIdx.x * blockDim.x + threadIdx.x;\n"
              f"    if (at >= n) return;\n{loads}{stores}}}\n")
    arrays = {f"all_{name}": values for name, values in operands.items()}
    out = work.run(source, device, "--grid", (count + 63) // 64, "--block", 64, *flags, n=count,
                   out=np.zeros((len(expressions), count), result), **arrays)["out"]
    return dict(zip(expressions, out))


def identical(got, wanted):
    """Where two arrays agree, with -0 unlike 0 and all NaNs alike."""
    if got.dtype.kind != "f":
        return got == wanted
    return (got == wanted) & (np.signbit(got) == np.signbit(wanted)) | np.isnan(got) & np.isnan(wanted)


def complaint(expression, is_right, got, wanted, operands):
    if is_right.all():
        return []
    i = np.flatnonzero(~is_right)[0]
    where = ", ".join(f"{name} = {values[i]!r}" for name, values in operands.items())
    return [f"{expression} is {got[i]!r}, not {wanted[i]!r}, for {where} ({np.sum(~is_right)} such)"]


def check_exactly(work, device, table, result, *flags, prelude="", **operands):
    """`table` maps each expression to its expected values."""
    got = evaluate(work, device, table, result, *flags, prelude=prelude, **operands)
    complaints = []
    for expression, values in table.items():
        wanted = np.array(values, result)
        complaints += complaint(expression, identical(got[expression], wanted), got[expression], wanted,
                                operands)
    assert not complaints, "\n".join(complaints)


# Pure arithmetic is the same C on `parallel` as on `cpu`.
on_each_kind_of_device = pytest.mark.parametrize(
    "device", [name for name in harness.DEVICES if name != "parallel"], indirect=True)
