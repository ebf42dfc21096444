"""Sources past each limit, with a part of the message that must refuse them. docs/limits.md states the limits."""


def kernel(body):
    return f"__global__ void test(int *r) {{\n{body}\n}}\n"


def doubling(first, step, count=40):
    """`first`, then `step` for each {n}, with {m} the one before."""
    return first + "\n" + "".join(step.format(n=n, m=n - 1) + "\n" for n in range(1, count + 1))


# Each entry makes the file main.cu, or several files by name.
PREPROCESSOR = {
    "large_file": (lambda: " " * (17 << 20), "is too large: the limit is 16 MiB"),
    "large_with_includes": (lambda: {"main.cu": '#include "a.h"\n' * 40, "a.h": " " * (1 << 20)},
                            "too large with its includes"),
    "includes_itself": (lambda: '#include "main.cu"\n', "includes are nested too deeply"),
    "doubling_includes": (lambda: {"main.cu": '#include "40.h"\n', "0.h": "",
                                   **{f"{n}.h": f'#include "{n - 1}.h"\n' * 2 for n in range(1, 41)}},
                          "too many includes"),
    "many_tokens": (lambda: ";" * 3_000_000, "the limit is 1000000 tokens"),
    "long_directive": (lambda: "#define A " + ";" * 15_000_000, "the directive is too long"),
    "doubling_macro": (lambda: doubling("#define A0 1", "#define A{n} A{m} + A{m}") + kernel("*r = A40;"),
                       "macro expansion is too large"),
    "doubling_empty_macro": (lambda: doubling("#define A0", "#define A{n} A{m} A{m}") + "A40",
                             "macro expansion is too large"),
    "doubling_argument": (lambda: "#define D(x) x x\n" + "D(" * 40 + "1" + ")" * 40,
                          "macro expansion is too large"),
    "doubling_name": (lambda: "#define P(x) x##x\n#define D(x) P(x)\n" + "D(" * 40 + "a" + ")" * 40,
                      "macro expansion is too large"),
    "doubling_string": (lambda: "#define S(x) #x\n#define D(x) S(x)\n" + "D(" * 40 + "a" + ")" * 40,
                        "macro expansion is too large"),
    "doubling_long_token": (lambda: doubling(f'#define A0 "{"x" * 1_000_000}"', "#define A{n} A{m} A{m}", 18)
                            + kernel("printf(A18);"), "preprocessed source is too large"),
    "doubling_comment": (lambda: "#define D(x) x x\n" + kernel("D(" * 16 + f"; /*{'x' * 1_000_000}*/ ;" + ")" * 16),
                         "preprocessed source is too large"),
    "doubling_condition": (lambda: doubling("#define A0 1", "#define A{n} A{m} + A{m}") + "#if A40\n#endif",
                           "macro expansion is too large"),
    "nested_macro_calls": (lambda: "#define F(x) x\n" + "F(" * 1100 + ")" * 1100, "nested too deeply"),
    "nested_condition": (lambda: "#if " + "!" * 100_000 + "1\n#endif", "nested too deeply"),
    "nested_brackets": (lambda: kernel("*r = " + "(" * 100_000 + "1" + ")" * 100_000 + ";"), "nested too deeply"),
    "nested_statements": (lambda: kernel("if (*r) " * 190_000 + ";"), "nested too deeply"),
}
