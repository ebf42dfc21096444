"""Writes random kernels with nested divergent control flow around shuffles, votes and barriers.

Every kernel has one right answer, whatever the order in which threads run: a mask names exactly the lanes
that are still on the way, shuffles read only from those, and block barriers lie where whole blocks agree.
"""
import random
from dataclasses import dataclass, replace

# Who agrees on a value or on the way taken.
BLOCK, WARP, LANE = range(3)
SHAPES = ["64", "96", "80", "48,2", "23,2,2"]
HEAD = """
    unsigned t = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
    unsigned threads = blockDim.x * blockDim.y * blockDim.z, lane = t % 32, warp = t / 32;
    unsigned hidden = t; // zero, but not provably so
    hidden -= lane + 32 * warp;
"""


@dataclass(frozen=True)
class Place:
    """What a statement may do where it stands."""
    depth: int
    level: int        # who agrees on getting here
    mask: str         # the variable that names the lanes that get here
    leave: str        # the statement that returns
    jumps: tuple = ()  # (statement, the masks to take the jumping lanes out of, who may take it)
    counters: tuple = ()
    helpers: tuple = ()
    variables: tuple = ()  # (name, who agrees on it)
    is_quiet: bool = False  # few of its statements synchronise


class Generator:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.prefix = f"program{seed}"
        self.names = 0

    def name(self, stem):
        self.names += 1
        return f"{stem}{self.names}"

    def value(self, level, place):
        """An expression on which that many threads agree."""
        pick, small = self.random.choice, self.random.randrange(1, 200)
        terms = [["blockIdx.x", "n", f"a[blockIdx.x + {small}]", f"a[hidden + blockIdx.x + {small}]", "same"],
                 ["warp", f"a[warp + {small}]"],
                 ["lane", "v", "w >> 3", f"a[t + {small}]", f"a[v % {small}]"]][level]
        # Where whole warps have parted already, what they agree on parts nothing more.
        widest = max(level, min(place.level, WARP))
        terms += [name for name, own in place.variables if own <= widest] * 2
        return f"(unsigned)(({pick(terms)}) + {pick([str(small), *place.counters])})"

    def condition(self, level, place):
        divisor, comparison = self.random.choice([2, 3, 5]), self.random.choice(["==", "!="])
        return f"{self.value(level, place)} % {divisor} {comparison} 1"

    def level(self):
        return self.random.choice([BLOCK, WARP, WARP, LANE])

    def block(self, place, least=1):
        """Its variable starts the same in the whole block, so that only its assignments can make it vary."""
        name, start = self.name("k"), self.value(BLOCK, place)
        inner = replace(place, depth=place.depth + 1,
                        variables=(*place.variables, (name, max(place.level, self.level()))),
                        is_quiet=place.is_quiet or (place.depth > 0 and self.random.random() < 0.3))
        statements = "".join(self.statement(inner) for _ in range(self.random.randint(least, least + 2)))
        return f"{{ unsigned {name} = {start};\n{statements}v += {name}; }}\n"

    def statement(self, place):
        kinds = [self.arithmetic, self.assignment, self.jump]
        if place.is_quiet:
            return self.random.choice(kinds + [self.branch, self.loop] * (place.depth < 3))(place)
        kinds += [self.collective, self.collective]
        if place.depth < 4:
            nested = [self.branch, self.loop, self.random.choice([self.switch, self.skip])]
            kinds += nested * (1 + (place.depth < 2))
        if place.level == BLOCK:
            kinds += [self.barrier]
        if place.helpers:
            kinds += [self.call]
        return self.random.choice(kinds)(place)

    def arithmetic(self, place):
        if place.level == BLOCK and self.random.random() < 0.3:
            return f"same = same * 3 + {self.value(BLOCK, place)};\n"
        return self.random.choice([f"v = v * 31 + {self.value(LANE, place)};\n",
                                   "w ^= v >> 2;\n", "*out += v;\n"])

    def assignment(self, place):
        name, level = self.random.choice([pair for pair in place.variables if pair[1] >= place.level])
        value = self.value(self.random.choice([BLOCK, level]), replace(place, level=BLOCK))
        return self.random.choice([f"{name} = {value};\n", f"{name} += {value};\n", f"{name}++;\n"])

    def collective(self, place):
        mask, live = place.mask, self.name("live")
        return self.random.choice([
            f"w += __ballot_sync({mask}, v & 4);\n",
            f"v += __any_sync({mask}, w % 7 == 0) + 2 * __all_sync({mask}, v % 16);\n",
            f"{{ unsigned {live} = __ballot_sync({mask}, 1), above = {live} & ~1u << lane;\n"
            f"v += __shfl_sync({mask}, a[t] + w, __ffs(above ? above : {live}) - 1); }}\n",
            f"{{ unsigned {live} = __ballot_sync({mask}, 1);\nnear[t] = v;\n__syncwarp({mask});\n"
            f"w += near[32 * warp + 31 - __clz({live})];\n__syncwarp({mask}); }}\n",
            f"{{ unsigned {live} = __ballot_sync({mask}, 1);\n"
            f"if ({live} == ~0u) for (int d = 16; d > 0; d /= 4) "
            f"v = v * d + __shfl_{self.random.choice(['up', 'down', 'xor'])}_sync({live}, v, d); }}\n",
        ])

    def barrier(self, place):
        if self.random.random() < 0.3:
            return f"w += __syncthreads_{self.random.choice(['count', 'or', 'and'])}(v % 8) > 0 ? 3 : 5;\n"
        return (f"slots[t] = v;\n__syncthreads();\n"
                f"v += slots[(t + {self.random.randrange(1, 60)}) % threads];\n"
                "__syncthreads();\n")

    def call(self, place):
        name, level = self.random.choice(place.helpers)
        if level < place.level:
            return self.arithmetic(place)
        call = f"{name}(a, n, slots, out, {place.mask}, v, w)"
        return self.random.choice([f"v += {call};\n",
                                   f"w += {self.condition(place.level, place)} && {call} % 3;\n"
                                   if place.level < LANE else f"w = {call};\n"])

    def jump(self, place):
        jumps = [(place.leave, *place.jumps[0][1:]), *place.jumps[1:] * 2]
        statement, masks, widest = self.random.choice(jumps)
        if place.level > widest:
            return self.arithmetic(place)
        level, test = min(self.level(), widest), self.name("leaves")
        first, second = self.condition(level, place), self.condition(min(level, WARP), place)
        lines = f"bool {test} = {first} && {second};\n"
        if masks is not None and LANE in (level, place.level):
            # Lanes that are elsewhere could not be told.
            if place.mask not in masks[:1] or len(masks) > 1:
                return self.arithmetic(place)
            lines += f"{place.mask} = __ballot_sync({place.mask}, !{test});\n"
        return f"{{ {lines}if ({test}) {{ w += 11; {statement} }} }}\n"

    def narrowed(self, place, mask):
        """The place inside a construct that has a mask of its own."""
        jumps = tuple((jump, masks and (mask, *masks), widest) for jump, masks, widest in place.jumps)
        return replace(place, mask=mask, jumps=jumps)

    def branch(self, place):
        level = self.level()
        inner = replace(place, level=max(level, place.level))
        test, has_else = self.condition(level, place), self.random.random() < 0.5
        if level < LANE:
            return f"if ({test}) {self.block(inner)}" + (f"else {self.block(inner)}" if has_else else "")
        taken, yes, no = self.name("taken"), self.name("mask"), self.name("mask")
        return (f"{{ bool {taken} = {test};\n"
                f"unsigned {yes} = __ballot_sync({place.mask}, {taken}), {no} = {place.mask} & ~{yes};\n"
                f"if ({taken}) {self.block(self.narrowed(inner, yes))}"
                + (f"else {self.block(self.narrowed(inner, no))}" if has_else else "") + "}\n")

    def loop(self, place):
        level, i, mask = self.level(), self.name("i"), self.name("mask")
        inner = self.narrowed(replace(place, level=max(level, place.level, self.level())), mask)
        # A lane that continued would be missing from the rest of the round only, which one mask cannot say.
        jumps = (("break;", (mask,), inner.level), ("continue;", (mask,), min(inner.level, WARP)))
        kept = tuple(jump for jump in inner.jumps if jump[0] not in ("break;", "continue;"))
        counters = (*place.counters, i) * (inner.level == BLOCK)
        body = self.block(replace(inner, jumps=kept + jumps, counters=counters))

        bound = self.random.choice([f"{self.value(level, place)} % 4", "2"])
        test = f"{i} < {i}_end"
        if level == LANE:
            test = f"({mask} = __ballot_sync({mask}, {test})) >> lane & 1"
        start = f"{{ unsigned {mask} = {place.mask}, {i}_end = {bound};\n"
        return start + self.random.choice([
            f"for (unsigned {i} = 0; {test}; {i}++) {body}}}\n",
            f"for (int {i} = 4; {i} > 0; {i} /= 2) {body}}}\n",
            f"unsigned {i} = 0;\nwhile ({test}) {{ {i}++; {body}}} w += {i}; }}\n",
            f"unsigned {i} = 0;\ndo {{ {i}++; {body}}} while ({test}); }}\n",
        ])

    def switch(self, place):
        level = self.random.choice([BLOCK, WARP])
        inner = replace(place, level=max(level, place.level))
        jumps = tuple(jump for jump in inner.jumps if jump[0] != "break;")
        labels = self.random.sample(["case 0", "case 1", "case 3", "default"], 3)
        cases = "".join(f"{label}: {self.block(replace(inner, jumps=jumps, depth=place.depth + 1))}"
                        + self.random.choice(["break;\n", "break;\n", ""]) for label in labels)
        return f"switch ({self.value(level, place)} % 4) {{\n{cases}}}\n"

    def skip(self, place):
        label, mask = self.name(f"{self.prefix}_past"), self.name("mask")
        inner = self.narrowed(replace(place, level=max(place.level, self.level())), mask)
        body = self.block(replace(inner, jumps=(*inner.jumps, (f"goto {label};", (mask,), inner.level))), 2)
        return f"{{ unsigned {mask} = {place.mask};\n{body}{label}: v += 5; }}\n"

    def helper(self, helpers):
        name, level = self.name(f"{self.prefix}_helper"), self.level()
        place = Place(1, level, "mask", "return v ^ w;", (("", ("mask",), level),), helpers=helpers)
        text = (f"__device__ unsigned {name}(const int *a, int n, unsigned *slots, unsigned *out, "
                f"unsigned mask, unsigned v, unsigned w) {{{HEAD}unsigned same = 1;\n"
                f"{self.block(place)}return v + w;\n}}\n")
        return (name, level), text

    def program(self):
        """The helpers, and a body in which threads that return are done."""
        helpers, text = (), ""
        for _ in range(self.random.randint(0, 2)):
            helper, definition = self.helper(helpers)
            helpers, text = (*helpers, helper), text + definition
        place = Place(0, BLOCK, "mask", "*out += v ^ w; return;", (("", None, LANE),), helpers=helpers)
        return text, (f"{{{HEAD}unsigned v = a[t], w = t, same = 2;\n"
                      "unsigned mask = threads - 32 * warp >= 32 ? ~0u : (1u << threads % 32) - 1;\n"
                      "unsigned *out = (unsigned *)r + (blockIdx.y * gridDim.x + blockIdx.x) * threads + t;\n"
                      f"slots[t] = 0;\n__syncthreads();\n{self.block(place, 3)}*out += v * 3 + w;\n}}\n")


def kernel(seeds):
    """The source of a kernel in which each row of the grid runs one seed's program; its grid and block."""
    programs = [Generator(seed).program() for seed in seeds]
    rows = "else ".join(f"if (blockIdx.y == {row}) {body}" for row, (_, body) in enumerate(programs))
    source = ("__shared__ unsigned near[96];\n" + "".join(helpers for helpers, _ in programs)
              + "__global__ void test(const int *a, const float *x, int *r, float *y, int n) {\n"
              + f"__shared__ unsigned slots[96];\n{rows}}}\n")
    return source, f"2,{len(programs)}", SHAPES[seeds[0] % len(SHAPES)]
