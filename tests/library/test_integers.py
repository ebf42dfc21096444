"""The integer, bit and packed intrinsics, against Python's integers."""
import itertools
import operator

import numpy as np
import pytest

from library.expressions import check_exactly, on_each_kind_of_device

pytestmark = [pytest.mark.slow, on_each_kind_of_device]


def signed(value, bits=32):
    value %= 2 ** bits
    return value - (value >> (bits - 1) << bits)


def lanes(word, bits, is_signed):
    pieces = [word >> shift & (2 ** bits - 1) for shift in range(0, 32, bits)]
    return [signed(piece, bits) for piece in pieces] if is_signed else pieces


def lanewise(bits, is_signed, function, saturates=False):
    low = -2 ** (bits - 1) if is_signed else 0

    def apply(*words):
        values = map(function, *(lanes(word, bits, is_signed) for word in words))
        values = [min(max(value, low), low + 2 ** bits - 1) if saturates else value for value in values]
        return sum(value % 2 ** bits << bits * i for i, value in enumerate(values))
    return apply


def nth_set_bit(mask, base, offset):
    positions = range(base, 32) if offset > 0 else range(base, -1, -1) if offset else [base]
    found = [position for position in positions if mask >> position & 1]
    return (found[max(abs(offset) - 1, 0):] + [2 ** 32 - 1])[0]


def check(work, device, functions):
    """`functions` maps each expression in the 32-bit a, b and c to a Python function of them."""
    edges = [0, 1, 31, 32, 33, 0x7fffffff, 0x80000000, 0xffffffff, 0x80808080, 0x7f80017f, 0x00800000]
    random = np.random.default_rng(5)
    rows = [(a, b, edges[(i * 7) % len(edges)]) for i, (a, b) in enumerate(itertools.product(edges, edges))]
    rows += random.integers(0, 2 ** 32, (150, 3)).tolist()
    table = {text: [int(function(*row)) % 2 ** 64 for row in rows] for text, function in functions.items()}
    prelude = "#define WIDE(high, low) ((unsigned long long)high << 32 | low)"
    check_exactly(work, device, table, "u8", prelude=prelude,
                  **dict(zip("abc", np.array(rows, "u4").T.copy())))


def test_whole_words(work, device):
    check(work, device, {
        "__popc(a) - 40": lambda a, b, c: bin(a).count("1") - 40,
        "__popcll(WIDE(a, b))": lambda a, b, c: bin(a << 32 | b).count("1"),
        "__clz(a) - 40": lambda a, b, c: -8 - a.bit_length(),
        "__clzll(WIDE(a, b))": lambda a, b, c: 64 - (a << 32 | b).bit_length(),
        "__ffs(a) - 40": lambda a, b, c: (a & -a).bit_length() - 40,
        "__ffsll(WIDE(a, b))": lambda a, b, c: ((a << 32 | b) & -(a << 32 | b)).bit_length(),
        "__brevll(WIDE(a, b))": lambda a, b, c: int(f"{a:032b}{b:032b}"[::-1], 2),
        "__nv_bswap64(WIDE(a, b))":
            lambda a, b, c: int.from_bytes((a << 32 | b).to_bytes(8, "big"), "little"),
        "__fns(a, b % 32, (int)(c % 9) - 4)": lambda a, b, c: nth_set_bit(a, b % 32, c % 9 - 4),
        "__byte_perm(a, b, c)": lambda a, b, c: sum(
            ((b << 32 | a) >> 8 * (c >> 4 * i & 7) & 255) << 8 * i for i in range(4)),
        "__funnelshift_l(a, c, b)": lambda a, b, c: ((c << 32 | a) << b % 32 >> 32) % 2 ** 32,
        "__funnelshift_lc(a, c, b)": lambda a, b, c: ((c << 32 | a) << min(b, 32) >> 32) % 2 ** 32,
        "__funnelshift_r(a, c, b)": lambda a, b, c: ((c << 32 | a) >> b % 32) % 2 ** 32,
        "__funnelshift_rc(a, c, b)": lambda a, b, c: ((c << 32 | a) >> min(b, 32)) % 2 ** 32,
        "__mul24(a, b)": lambda a, b, c: signed(signed(a, 24) * signed(b, 24)),
        "__umul24(a, b)": lambda a, b, c: a % 2 ** 24 * (b % 2 ** 24) % 2 ** 32,
        "__mulhi(a, b)": lambda a, b, c: signed(a) * signed(b) >> 32,
        "__umulhi(a, b)": lambda a, b, c: a * b >> 32,
        "__mul64hi(WIDE(a, b), WIDE(c, a))":
            lambda a, b, c: signed(a << 32 | b, 64) * signed(c << 32 | a, 64) >> 64,
        "__umul64hi(WIDE(a, b), WIDE(c, a))": lambda a, b, c: (a << 32 | b) * (c << 32 | a) >> 64,
        "__hadd((int)a, (int)b)": lambda a, b, c: signed(a) + signed(b) >> 1,
        "__rhadd(a, b)": lambda a, b, c: signed(a) + signed(b) + 1 >> 1,
        "__uhadd(a, b)": lambda a, b, c: a + b >> 1,
        "__urhadd(a, b)": lambda a, b, c: a + b + 1 >> 1,
        "__sad(a, b, c)": lambda a, b, c: (abs(signed(a) - signed(b)) + c) % 2 ** 32,
        "__usad(a, b, c)": lambda a, b, c: (abs(a - b) + c) % 2 ** 32,
        "min((int)a, b)": lambda a, b, c: min(a, b),
        "max((short)a, (char)b)": lambda a, b, c: max(signed(a, 16), signed(b, 8)),
        "llmin((int)a, b)": lambda a, b, c: min(signed(a), b),
        "abs((int)a | 1) - 7": lambda a, b, c: abs(signed(a | 1)) - 7,
    })


def test_packed_words(work, device):
    functions = {}

    def add(name, operands, *arguments):
        function = lanewise(*arguments)
        functions[f"{name}({', '.join('abc'[:operands])})"] = lambda *words: function(*words[:operands])

    for count, bits in ((2, 16), (4, 8)):
        for name, function in (("abs", abs), ("neg", operator.neg)):
            add(f"__v{name}{count}", 1, bits, True, function)
            add(f"__v{name}ss{count}", 1, bits, True, function, True)
        add(f"__vadd{count}", 2, bits, True, operator.add)
        add(f"__vhaddu{count}", 2, bits, False, lambda a, b: a + b >> 1)
        add(f"__vcmpeq{count}", 2, bits, False, lambda a, b: -(a == b))
        for sign, is_signed in (("s", True), ("u", False)):
            add(f"__vadd{sign}s{count}", 2, bits, is_signed, operator.add, True)
            add(f"__vsub{sign}s{count}", 2, bits, is_signed, operator.sub, True)
            add(f"__vavg{sign}{count}", 2, bits, is_signed, lambda a, b: int((a + b + np.sign(a + b)) / 2))
            add(f"__vabsdiff{sign}{count}", 2, bits, is_signed, lambda a, b: abs(a - b))
            add(f"__vmax{sign}{count}", 2, bits, is_signed, max)
            add(f"__vcmplt{sign}{count}", 2, bits, is_signed, lambda a, b: -(a < b))
            add(f"__vsetge{sign}{count}", 2, bits, is_signed, operator.ge)
    add("__vimin3_s16x2_relu", 3, 16, True, lambda *values: max(min(values), 0))
    add("__viaddmax_s16x2", 3, 16, True, lambda a, b, c: max(signed(a + b, 16), c))
    add("__viaddmin_u32", 3, 32, False, lambda a, b, c: min((a + b) % 2 ** 32, c))
    check(work, device, functions | {
        "__vsads4(a, b)": lambda a, b, c: np.abs(np.subtract(lanes(a, 8, True), lanes(b, 8, True))).sum(),
        "__dp4a((int)a, (int)b, (int)c)":
            lambda a, b, c: signed(int(np.dot(lanes(a, 8, True), lanes(b, 8, True))) + c),
        "__dp2a_hi(a, b, c)":
            lambda a, b, c: (np.dot(lanes(a, 16, False), lanes(b, 8, False)[2:]) + c) % 2 ** 32,
    })
