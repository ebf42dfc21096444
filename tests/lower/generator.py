"""Writes random kernels whose result C++17 and nvcc's left-to-right order define.

A program is many functions, each of which folds everything it computes into one hash for each thread. They
mix integer promotions, shifts and conversions, structs with bases and bit-fields, pointers into each kind of
memory, calls with side effects in operands, and objects whose constructors and destructors leave a trace.
"""
import random
from dataclasses import dataclass, field

THREADS = 4


@dataclass(frozen=True)
class Type:
    name: str
    bits: int
    signed: bool = True
    real: bool = False


BOOL, INT, UINT = Type("bool", 1, False), Type("int", 32), Type("unsigned", 32, False)
LONG, ULONG = Type("long long", 64), Type("unsigned long long", 64, False)
FLOAT, DOUBLE = Type("float", 32, real=True), Type("double", 64, real=True)
INTEGERS = [BOOL, Type("char", 8), Type("unsigned char", 8, False), Type("short", 16),
            Type("unsigned short", 16, False), INT, INT, UINT, UINT, LONG, ULONG, Type("long", 64),
            Type("size_t", 64, False)]
SCALARS = INTEGERS + [FLOAT, DOUBLE]
VECTORS = {"int2": (INT, "xy"), "float4": (FLOAT, "xyzw"), "uint3": (UINT, "xyz"),
           "uchar4": (INTEGERS[2], "xyzw"), "double2": (DOUBLE, "xy")}
# Some mean something to OpenCL or C, and some are what the translator calls its own variables.
NAMES = ["a", "b", "c", "d", "e", "tmp", "local", "kernel", "half", "step", "min", "self", "condition"]

PRELUDE = """\
enum Level { LOW, MIDDLE = 7, HIGH };
enum class Small : unsigned char { A = 3, B = 200 };
#define WIDE (1 << 20)
#define RATIO 0.75f
constexpr unsigned MASK = 0xff00ffu * 3;
constexpr short OFFSET = -9;
__constant__ int TABLE[4] = {5, -7, 11, 1 << 30};
typedef unsigned long long Hash;

template <class T> __device__ void mix(Hash &h, T v) { h = (h ^ (Hash)v) * 1099511628211ull + (h >> 29); }
__device__ void mix(Hash &h, double v) { mix(h, v == v ? __double_as_longlong(v + 0.0) : 1); }
__device__ void mix(Hash &h, float v) { mix(h, (double)v); }
template <class T> __device__ T noted(Hash &h, T v) { mix(h, v); return v; }
template <class T, class U> __device__ T exchange(T &place, U v) { T old = place; place = v; return old; }
template <class T> __device__ T &itself(Hash &h, T &place) { mix(h, 1); return place; }
template <class T> __device__ const T &larger(const T &a, const T &b) { return a < b ? b : a; }
template <class T, class U>
__device__ Hash both(const T &a, U b) { Hash h = 0; mix(h, a); return h ^ Hash(b); }

struct Box {
    unsigned v;
    __device__ Box(unsigned v) : v(v) {}
    __device__ Box operator*(const Box &other) const { return v * 31 + other.v; }
    __device__ Box &operator^=(const Box &other) { v ^= other.v; v += other.v; return *this; }
};

struct Trace {
    Hash *h;
    unsigned id;
    __device__ Trace(Hash &h, unsigned id) : h(&h), id(id) { mix(h, id); }
    __device__ Trace(const Trace &other) : h(other.h), id(other.id + 1) { mix(*h, 2); }
    __device__ Trace &operator=(const Trace &other) { mix(*h, id); id = other.id; return *this; }
    __device__ ~Trace() { mix(*h, ~id); }
    __device__ explicit operator bool() const { return id & 1; }
    __device__ Trace operator+(const Trace &other) const { return Trace(*h, id * 3 + other.id); }
};
__device__ Trace passed(Trace t) { return Trace(*t.h, t.id ^ 5); }
"""


@dataclass
class Value:
    text: str
    type: Type
    width: int = 64  # its magnitude is at most 2 ** width
    is_bit_field: bool = False

    def __post_init__(self):
        self.width = min(self.width, self.type.bits)


@dataclass
class Scope:
    places: list = field(default_factory=list)
    objects: list = field(default_factory=list)  # (text, struct name)
    in_loop: bool = False

    def inner(self, in_loop=False):
        return Scope([*self.places], [*self.objects], self.in_loop or in_loop)


def promoted(kind):
    return INT if kind.bits < 32 else kind


def common(a, b):
    return max(promoted(a), promoted(b), key=lambda kind: (kind.real, kind.bits, not kind.signed))


class Generator:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.structs = {}  # name -> the paths of its scalars
        self.count = 0

    def chance(self, probability):
        return self.random.random() < probability

    def pick(self, *choices):
        return self.random.choice(choices)

    def fresh(self, stem="v"):
        self.count += 1
        return f"{stem}{self.count}"

    def member(self, name, is_packed):
        """A member's declaration, and its scalars."""
        kind, form = self.pick(*SCALARS), self.random.randrange(8)
        if form < 2 and not kind.real and kind is not BOOL:
            width = self.random.randint(2, min(kind.bits, 31)) if is_packed or self.chance(0.8) else kind.bits
            seen_as = kind if width >= 32 else INT
            return f"{kind.name} {name} : {width};", [Value(name, seen_as, width, True)]
        if is_packed:  # no reference may point to such a member
            return f"{kind.name} {name};", [Value(name, kind, is_bit_field=True)]
        if form == 2:
            return f"{kind.name} {name}[3];", [Value(f"{name}[{i}]", kind) for i in range(3)]
        if form == 3:
            vector, (kind, axes) = self.pick(*VECTORS.items())
            return f"{vector} {name};", [Value(f"{name}.{axis}", kind) for axis in axes]
        if form == 4 and len(self.structs) == 1:
            other = self.pick(*self.structs)
            return f"{other} {name};", self.parts(name, other)
        return f"{'alignas(16) ' * self.chance(0.1)}{kind.name} {name};", [Value(name, kind)]

    def parts(self, prefix, struct):
        return [Value(f"{prefix}.{v.text}", v.type, v.width, v.is_bit_field) for v in self.structs[struct]]

    def struct(self):
        name, is_packed = self.fresh("S"), self.chance(0.15)
        base = self.pick(*self.structs) if self.structs and not is_packed and self.chance(0.4) else None
        lines, scalars = [], [*self.structs[base]] if base else []
        for _ in range(self.random.randint(1, 5)):
            line, more = self.member(self.fresh("m"), is_packed)
            lines.append(line)
            scalars += more
        self.structs[name] = scalars
        # A private member makes it a class whose tail padding a derived one uses.
        lines += ["private: char hidden;"] * self.chance(0.3)
        text = f"struct {name}{f' : {base}' if base else ''} {{ {' '.join(lines)} }};"
        return f"#pragma pack(push, {self.pick(1, 2)})\n{text}\n#pragma pack(pop)" if is_packed else text

    def literal(self):
        number = self.pick(0, 1, 2, 3, 7, 31, 100, 255, 65535, self.random.randrange(1 << 31))
        return self.pick(
            Value(str(number), INT, number.bit_length()), Value(f"(-{number})", INT, number.bit_length()),
            Value(f"{number}u", UINT), Value(f"{number:#x}ll", LONG, 31), Value("0x80000000", UINT),
            Value("4294967296", LONG, 33), Value(f"{number}ull", ULONG), Value("'A'", INTEGERS[1]),
            Value(f"{number}.5f", FLOAT), Value("0.1", DOUBLE), Value("true", BOOL), Value("HIGH", INT, 4),
            Value("((int)Small::B)", INT, 8), Value("WIDE", INT, 21), Value("RATIO", FLOAT),
            Value("MASK", UINT), Value("box.v", UINT),
            Value("OFFSET", INTEGERS[3]), Value("threadIdx.x", UINT), Value("blockDim.x", UINT),
            Value(f"sizeof({self.pick(*self.structs)})", ULONG), Value("TABLE[threadIdx.x]", INT))

    def cast(self, value, kind):
        # Out of range, only the casts to 32 and 64 bits agree between a GPU and the reference.
        if value.type.real and 1 < kind.bits < 32:
            value = self.cast(value, INT)
        keeps = not value.type.real and (kind.signed or not value.type.signed)
        return Value(f"(({kind.name}){value.text})", kind, value.width if keeps else 64)

    def integer(self, scope, depth):
        value = self.expression(scope, depth)
        return self.cast(value, self.pick(*INTEGERS)) if value.type.real else value

    def suited(self, scope, depth, kind):
        """A value that may be assigned to a `kind`."""
        return (self.integer if 1 < kind.bits < 32 else self.expression)(scope, depth)

    def place(self, scope, depth, needs_address=False):
        places = [place for place in scope.places if not (needs_address and place.is_bit_field)]
        place = self.pick(*places)
        if place.is_bit_field or depth <= 0 or self.chance(0.7):
            return place
        if self.chance(0.5):
            return Value(f"itself(h, {place.text})", place.type)
        other = self.pick(*[p for p in places if p.type == place.type and not p.is_bit_field])
        condition = self.expression(scope, depth - 1).text
        return Value(self.pick(f"({condition} ? {place.text} : {other.text})",
                               f"(*({condition} ? &{place.text} : &{other.text}))"), place.type)

    def arithmetic(self, scope, depth):
        operator = self.pick(*"++--**&|^/%", "<<", ">>")
        operand = self.expression if operator in "+-*" else self.integer
        a, b = operand(scope, depth), operand(scope, depth)
        if operator in ("<<", ">>"):
            if operator == "<<" and promoted(a.type).signed:
                a = self.cast(a, self.pick(UINT, ULONG))
            width = a.width if a.type.signed else 64
            return Value(f"({a.text} {operator} ({b.text} & 31))", promoted(a.type), width)
        if operator in "/%":
            b = Value(f"(({b.text} & 63) + 1)", promoted(b.type), 7)
        kind = common(a.type, b.type)
        width = a.width + b.width if operator == "*" else max(a.width, b.width) + 1
        if operator in "+-*" and kind.signed and not kind.real and width >= kind.bits - 1:
            kind = UINT if kind.bits == 32 else ULONG
            a = self.cast(a, kind)
        return Value(f"({a.text} {operator} {b.text})", kind, width if kind.signed else 64)

    def unary(self, scope, depth):
        value = self.expression(scope, depth)
        kind = promoted(value.type)
        if self.chance(0.3):
            return Value(f"(!{value.text})", BOOL)
        may_negate = kind.real or not kind.signed or value.width < kind.bits - 1
        operator = self.pick("+", *["-"] * may_negate, *["~"] * (not kind.real))
        return Value(f"({operator}{value.text})", kind, value.width + 1 if kind.signed else 64)

    def comparison(self, scope, depth):
        operator = self.pick("<", "<=", ">", ">=", "==", "!=", "&&", "||", "&&", "||")
        a, b = self.expression(scope, depth), self.expression(scope, depth)
        return Value(f"({a.text} {operator} {b.text})", BOOL)

    def choice(self, scope, depth):
        condition, a, b = (self.expression(scope, depth) for _ in range(3))
        return Value(f"({condition.text} ? +{a.text} : +{b.text})", common(a.type, b.type))

    def trace(self, scope, depth):
        form = self.random.randrange(6) if depth > 0 else 5
        if form == 0:
            return f"({self.trace(scope, depth - 1)} + {self.trace(scope, depth - 1)})"
        if form == 1:
            return f"passed({self.trace(scope, depth - 1)})"
        if form == 2:
            arms = f"{self.trace(scope, depth - 1)} : {self.trace(scope, depth - 1)}"
            return f"({self.expression(scope, depth - 1).text} ? {arms})"
        return f"Trace(h, {self.expression(scope, depth - 1).text})"

    def effect(self, scope, depth):
        value, place = self.expression(scope, depth), self.place(scope, depth, needs_address=True)
        form = self.random.randrange(8)
        if form == 7:
            other = self.pick("box", f"Box({value.text})", f"Box(exchange(box.v, {value.text}))")
            operator = self.pick("*", "^=")
            return Value(f"(+itself(h, box).operator{operator}({other}).v)", UINT)
        if form == 0:
            return Value(f"exchange({place.text}, {self.suited(scope, depth, place.type).text})", place.type)
        if form == 1:
            return Value(f"both({place.text}, {value.text})", ULONG)
        if form == 2:
            other = self.cast(value, place.type)
            return Value(f"(+larger<{place.type.name}>({place.text}, {other.text}))", promoted(place.type))
        if form == 3:
            return self.pick(Value(f"(+{self.trace(scope, depth)}.id)", UINT),
                             Value(f"((bool){self.trace(scope, depth)})", BOOL))
        if form == 4:
            return Value(f"(mix(h, {self.literal().text}), +{value.text})", promoted(value.type), value.width)
        if form == 5:
            return Value(f"[&](auto given) {{ mix(h, given); return {value.text}; }}({self.literal().text})",
                         value.type, value.width)
        return Value(f"noted(h, {value.text})", value.type, value.width)

    def expression(self, scope, depth):
        if depth <= 0 or self.chance(0.15):
            value = self.literal() if self.chance(0.35) else self.place(scope, depth)
            # An enumerator or a bit-field would give a template another type than it has in arithmetic.
            if value.is_bit_field or value.text == "HIGH":
                return Value(f"(+{value.text})", promoted(value.type), value.width)
            return value
        if self.chance(0.1):
            return self.cast(self.expression(scope, depth - 1), self.pick(*SCALARS))
        forms = [self.arithmetic] * 4 + [self.effect] * 2 + [self.unary, self.comparison, self.choice]
        return self.pick(*forms)(scope, depth - 1)

    def assignment(self, scope):
        place = self.place(scope, 2)
        kind = place.type
        wraps = not kind.real and not kind.signed and kind.bits >= 32
        form = self.random.randrange(4)
        value = (self.integer if place.is_bit_field else lambda *a: self.suited(*a, kind))(scope, 3)
        if form == 0 and (wraps or 1 < kind.bits < 32):
            return self.pick(f"{place.text}++;", f"mix(h, +--{place.text});", f"mix(h, +{place.text}--);")
        is_computed_signed = value.type.signed and value.type.bits > kind.bits
        if form == 1 and (kind.real or wraps and not is_computed_signed):
            return f"{place.text} {self.pick('+=', '-=', '*=')} {value.text};"
        if form == 2 and not kind.real:
            return f"{place.text} {self.pick('^=', '|=', '&=')} {self.integer(scope, 3).text};"
        return f"{place.text} = {value.text};"

    def declaration(self, scope, taken):
        name = self.pick(*NAMES)
        is_hidden = any(p.text.partition(".")[0] == name for p in scope.places)
        name = self.fresh() if name in taken or is_hidden else name
        taken.add(name)
        form = self.random.randrange(7)
        if form == 0:
            return f"{self.pick('Trace ', 'const Trace &')}{self.fresh()} = {self.trace(scope, 2)};"
        if form == 1:
            place = self.place(scope, 2, needs_address=True)
            scope.places.append(Value(name, place.type))
            return f"auto &{name} = {place.text};"
        if form == 2:
            text, struct = self.pick(*scope.objects)
            scope.places += self.parts(name, struct)
            scope.objects.append((name, struct))
            return f"{struct} {name} = {text};"
        kind = self.pick(*SCALARS)
        value = self.suited(scope, 3, kind)
        scope.places.append(Value(name, kind))
        return f"{kind.name} {name} = {value.text};"

    def control(self, scope, depth):
        condition, counter = self.expression(scope, 2).text, self.fresh("k")
        form = self.random.randrange(6)
        if form == 0:
            return f"if ({condition}) {self.block(scope, depth)} else {self.block(scope, depth)}"
        if form == 1:
            return f"if (Trace {self.fresh()} = {self.trace(scope, 1)}) {self.block(scope, depth)}"
        if form == 2:
            arms = [f"{label}: {self.block(scope, depth)} {'break;' * self.chance(0.6)}"
                    for label in self.random.sample(["case 0", "case 1", "case LOW + 2", "default"], 3)]
            return f"switch ({self.integer(scope, 2).text} & 3) {{ {' '.join(arms)} }}"
        body = self.block(scope.inner(in_loop=True), depth)
        if form == 3:
            step = self.expression(scope, 2).text
            return f"for (int {counter} = 0; {counter} < 3; mix(h, {step}), {counter}++) {body}"
        test = f"{counter}++ < 2 && ({condition} || {counter} == 1)"
        loop = f"while ({test}) {body}" if form == 4 else f"do {body} while ({test});"
        return f"{{ int {counter} = 0; {loop} }}"

    def statement(self, scope, depth, taken):
        form = self.random.randrange(12)
        if form < 3:
            return self.declaration(scope, taken)
        if form < 5 and depth > 0:
            return self.control(scope, depth - 1)
        if form == 5:
            jump = self.pick("break;", "continue;") if scope.in_loop else self.pick("return;", "goto done;")
            return f"if (({self.integer(scope, 1).text} & 7) == 1) {jump}"
        if form == 6:
            text, struct = self.pick(*scope.objects)
            return f"{text} = {self.pick(*[other for other, kind in scope.objects if kind == struct])};"
        return self.assignment(scope) if form < 10 else f"mix(h, {self.expression(scope, 4).text});"

    def block(self, scope, depth):
        scope, taken = scope.inner(), set()
        lines = [self.statement(scope, depth, taken) for _ in range(self.random.randint(2, 3 + 2 * depth))]
        lines += [f"mix(h, +{place.text});" for place in self.random.sample(scope.places, 2 + 2 * depth)]
        return "{\n" + "\n".join(lines) + "\n}"

    def function(self, name, near, far):
        """One that works on a struct in shared memory, one in global memory, and its own."""
        scope = Scope([Value("box.v", UINT)], [("near", near), ("(*far)", far), ("own", far)])
        for text, struct in scope.objects:
            scope.places += self.parts(text, struct)
        scope.places += [Value(f"words[{i}]", UINT) for i in range(4)]
        return (f"__device__ void {name}(Hash &h, int seed, {near} &near, {far} *far)\n{{\n"
                f"unsigned words[4] = {{1, threadIdx.x}};\nBox box = seed;\n{far} own = *far;\n"
                f"{self.block(scope, 2)}\n"
                "done: mix(h, words[seed & 3]);\n}")

    def program(self, functions):
        structs = [self.struct() for _ in range(3)]
        near, far = self.random.sample([*self.structs], 2)
        fill = [f"{part.text} = seeds[threadIdx.x + {i}];"
                for i, part in enumerate(self.parts("near", near) + self.parts("(*far)", far))]
        read = [f"mix(h, +{part.text});" for part in self.parts("near", near)]
        calls = [f"h = 0; f{i}(h, seeds[threadIdx.x + {i}], near, far); "
                 f"hashes[{i} * {THREADS} + threadIdx.x] = h;"
                 for i in range(functions)]
        read_back = f"h = 0; {' '.join(read)} hashes[{functions} * {THREADS} + threadIdx.x] = h;"
        # Reading the seeds as structs shows where each scalar lies.
        layout = [f"{{ {far} *far = ({far} *)seeds + threadIdx.x; mix(h, +{part.text}); }}"
                  for part in self.parts("(*far)", far) if part.type is not BOOL]
        return "\n".join([
            PRELUDE, *structs, *(self.function(f"f{i}", near, far) for i in range(functions)),
            "__global__ void test(int *seeds, Hash *hashes, Hash *memory)\n{",
            f"__shared__ {near} shared[{THREADS}];\n{near} &near = shared[threadIdx.x];",
            f"{far} *far = ({far} *)memory + threadIdx.x;\nHash h;", *fill, *calls, read_back, *layout,
            f"hashes[{functions + 1} * {THREADS} + threadIdx.x] = h;\n}}\n"])


def program(seed, functions):
    """Its kernel fills `hashes` with a row for each function, one for shared memory and one for layout."""
    return Generator(seed).program(functions)
