"""The preprocessor's tokens, layout, includes and errors."""
import random
import subprocess
from pathlib import Path

import pytest

import harness
from front.stages import attempt, complaint, dump, spellings, words


def reference(source):
    compiler = harness.need_program("g++")
    return subprocess.run([compiler, "-E", "-P", "-w", "-std=gnu++17", "-xc++", "-"], input=source,
                          capture_output=True, text=True)


def test_agrees_with_the_compiler_on_tricky_input(work):
    source = (Path(__file__).parent / "macros.txt").read_text()
    expected = reference(source)
    assert expected.returncode == 0, expected.stderr
    assert words(work, source).split(";") == words(work, expected.stdout).split(";")


def random_macros(rng, prefix):
    """Macros that call each other, and uses of them. They are always valid: pasting only joins names."""
    names = [f"{prefix}{letter}" for letter in "abcde"]

    def piece(parameters, depth):
        kind = rng.randrange(9)
        if kind < 3 and depth:
            return f"{rng.choice(names)}({sequence(parameters, depth - 1)})"
        if kind == 3:
            return rng.choice(["+", "-", "1", "()"])
        if kind == 4 and parameters:
            return rng.choice(["#__VA_ARGS__", f"{prefix} ## {rng.choice('abz')}",
                               "__VA_OPT__(- __VA_ARGS__)"])
        return rng.choice(names + parameters * 4)

    def sequence(parameters, depth):
        return " ".join(piece(parameters, depth) for _ in range(rng.randrange(3)))

    lines = [f"#define {name}(...) {sequence(['__VA_ARGS__'], 1)}" if rng.random() < 0.7
             else f"#define {name} {sequence([], 1)}" for name in names]
    return "\n".join(lines + [sequence([], 3) + ";" for _ in range(6)]) + "\n"


def test_agrees_with_the_compiler_on_random_macros(work):
    rng = random.Random(1)
    source = "".join(random_macros(rng, f"m{i}_") for i in range(400))
    expected = reference(source)
    assert expected.returncode == 0, expected.stderr
    ours = spellings(work, source)
    assert len(ours) > 5000
    assert " ".join(ours).split(";") == words(work, expected.stdout).split(";")
    assert spellings(work, dump(work, "text", source)) == ours


CLEAN = "// größe\n#define A \\\n  1\nint x = A; /* é */\nint y;\n"


@pytest.mark.parametrize("variant", [
    b"\xef\xbb\xbf" + CLEAN.encode(),
    CLEAN.replace("\n", "\r\n").encode(),
    CLEAN.replace("\n", "\r").encode(),
    CLEAN.replace("\\\n", "\\  \n").encode(),
    CLEAN.encode("latin-1"),
    CLEAN.rstrip().encode(),
], ids=["bom", "crlf", "cr", "blanks_after_backslash", "latin1", "no_final_newline"])
def test_files_from_other_editors_read_like_clean_ones(work, variant):
    assert dump(work, "text", variant).strip() == "int x = 1; /* é */\nint y;"
    assert dump(work, "tokens", variant) == dump(work, "tokens", CLEAN)


def test_comments_and_layout_survive_directives_and_macros(work):
    source = """\
int a; // beside a

// About the macro.
#define SWAP(x, y)  \\
    do {            \\
        t = x;      \\
    } while (0)
#define API
#define NEGATIVE -1

// About f.
#if 1
API void f() {
    if (a) {
        SWAP(p, q);
        _Pragma("unroll 2") for (;;) a = -NEGATIVE;
    }
#pragma omp parallel
}
#else
// Dropped.
#endif
"""
    assert dump(work, "text", source) == """\
int a; // beside a

// About f.
void f() {
    if (a) {
        do {
            t = p;
        } while (0);
        #pragma unroll 2
        for (;;) a = - -1;
    }
}
"""


def test_tokens_know_their_place(work):
    source = "#define F(x) [x]\n/* two\nlines */ a\\\nb F(\n  c)\n#line 40 \"gen.cu\"\nand"
    places = [line.split("\t") for line in dump(work, "tokens", source).splitlines()]
    assert [(place, text) for place, _, _, text in places] == [
        ("main.cu:3:10", "ab"), ("main.cu:4:3", "["), ("main.cu:5:3", "c"), ("main.cu:4:3", "]"),
        ("gen.cu:40:1", "and")]
    assert places[-1][2] == "&&"


def test_each_use_of_a_macro_has_its_own_range(work):
    source = """#define N 4
#define SQUARE(x) (x * x)
#define CALL SQUARE
#define M (K + 1)
#define K 1
SQUARE(N) CALL(2) M
#undef K
#define K 2
"""
    assert dump(work, "expansions", source).splitlines() == [
        "SQUARE(): ( 4 * 4 )", "N: 4", "N: 4", "SQUARE(): ( 2 * 2 )", "CALL(): ( 2 * 2 )",
        "M varies: ( 1 + 1 )", "K varies: 1"]


def test_pack_follows_its_stack(work):
    source = 'a\n#pragma pack(push, 2)\nb\n_Pragma("pack(push, x, 1)") c\n#pragma pack(8)\nd\n' \
             '#pragma pack(pop, x)\ne\n#pragma pack(pop)\nf\n#pragma pack(4)\ng\n#pragma pack()\nh'
    assert [line.split("\t")[1] for line in dump(work, "tokens", source).splitlines()] == list("02182040")


def test_options_apply_in_order(work):
    flags = ["-DA", "-DB=x=y", "-DF(v)=v+v", "-DGONE", "-UGONE", "-D__CUDA_ARCH__=750", "-DE=", "-DFLT_MAX=9"]
    assert words(work, "A B F(2) GONE __CUDA_ARCH__ E FLT_MAX", *flags) == "1 x = y 2 + 2 GONE 750 9"


def test_predefined_macros_select_nvccs_branches(work):
    source = """#if defined __CUDACC__ && __CUDA_ARCH__ == 900 && CUDART_VERSION == 13000
#if __cplusplus == 201703 && defined __device__ && __CROSSWARP__ \\
    && __CW_OPENCL__ && __CW_GPU__ && __CW_GENERIC__ && !defined __CW_CUDA__
__device__
#endif
#endif"""
    assert words(work, source) == "__device__"


def test_macros_of_headers_need_no_include_but_yield_to_the_user(work):
    assert words(work, "FLT_MANT_DIG UINT8_MAX") == "24 255"
    assert words(work, "#ifndef FLT_MAX\n#define FLT_MAX 1e9f\n#endif\nFLT_MAX") == "1e9f"
    assert words(work, "#include <cfloat>\n#ifdef FLT_MAX\nyes\n#endif") == "yes"
    assert words(work, "const float M_PI = 3; M_PI") == "const float M_PI = 3 ; M_PI"
    assert words(work, "#define NDEBUG\n#include <assert.h>\nassert(x)") == "( ( void ) 0 )"


def test_constants_have_the_values_of_the_system_headers(work):
    """The C++ compiler compares each numeric macro with the C library's, in type and value."""
    folder = harness.ROOT / "src/preprocess/headers"
    lines = "".join((folder / name).read_text() for name in ["predefined.cuh", "float.cuh", "stdint.cuh"])
    names = [line.split()[1] for line in lines.splitlines() if line.startswith("#define")]
    names = [name for name in names if name.startswith(("M_", "FLT_", "DBL_", "FP_", "HUGE_", "INFINITY"))
             or name.endswith(("_MIN", "_MAX"))]
    assert len(names) > 90
    values = words(work, ";".join(names)).split(";")
    checks = [f"static_assert(std::is_same_v<decltype({name}), decltype({value})> && {name} == {value});"
              for name, value in zip(names, values)]
    headers = [f"#include <{name}>" for name in "cfloat climits cmath cstdint cstdlib type_traits".split()]
    done = subprocess.run([harness.need_program("g++"), "-std=gnu++17", "-fsyntax-only", "-xc++", "-"],
                          input="\n".join(headers + checks), capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_headers_are_sought_beside_the_file_then_in_folders_then_built_in(work):
    for name, text in {"a.h": "beside", "one/a.h": "one\n#include_next <a.h>", "two/a.h": "two",
                       "two/sub/b.h": '#include "c.h"', "two/sub/c.h": "nested",
                       "two/float.h": "own"}.items():
        work.write(name, text)
    source = '#include "a.h"\n#include <a.h>\n#define B <sub/b.h>\n#include B\n#include <float.h>\n' \
             '#include "stdio.h"\n#if __has_include(<sub/c.h>) && __has_include(<vector>) && ' \
             '!__has_include("no.h")\nend\n#endif'
    assert words(work, source, "-Ione", "-Itwo") == "beside one two nested own end"


def test_the_toolkits_own_headers_are_not_read(work):
    work.write("toolkit/cuda_device_runtime_api.h", "")
    work.write("toolkit/cuda_runtime.h", "#error for nvcc alone")
    assert words(work, "#include <cuda_runtime.h>\nok", "-Itoolkit") == "ok"


def test_once_and_guards(work):
    work.write("once.h", "#pragma once\nonce")
    work.write("guard.h", "#ifndef G\n#define G\nguard\n#endif\n")
    work.write("else.h", "#ifndef E\n#define E\nfirst\n#else\nagain\n#endif\n")
    work.write("tail.h", "#ifndef T\n#define T\n#endif\ntail")
    (work.folder / "link.h").symlink_to("once.h")
    includes = ["once.h", "./once.h", "link.h", "guard.h", "guard.h", "else.h", "else.h", "tail.h", "tail.h"]
    source = "".join(f'#include "{name}"\n' for name in includes) + '#undef G\n#include "guard.h"'
    assert words(work, source) == "once guard first again tail tail guard"


def test_warnings_do_not_stop_the_translation(work):
    source = "#include <absent.h>\n#define A 1\n#define A 1\n#define A 2\n#warning mind\nA"
    done = attempt(work, "text", source)
    assert (done.returncode, done.stdout.strip()) == (0, "2")
    assert done.stderr.splitlines() == [
        "main.cu:1:10: warning: cannot find the header <absent.h>; going on without it",
        "main.cu:4:9: warning: macro 'A' is redefined; it was defined at main.cu:3",
        "main.cu:5:2: warning: #warning mind"]


def test_an_error_shows_its_macros_and_includes(work):
    work.write("outer.h", '\n#include "inner.h"')
    work.write("inner.h", "#define INNER @\n#define OUTER INNER\n  OUTER")
    assert complaint(work, "text", '#include "outer.h"').splitlines() == [
        "inner.h:3:3: error: stray '@' in the code",
        "inner.h:1:9: note: in the expansion of macro 'INNER', defined here",
        "inner.h:2:9: note: in the expansion of macro 'OUTER', defined here",
        "outer.h:2:10: note: in 'inner.h', included here",
        "main.cu:1:10: note: in 'outer.h', included here"]


@pytest.mark.parametrize("source, line, message", [
    ("a\n/* open", 2, "unterminated comment"),
    ('\n"open\n"', 2, 'missing terminating " character'),
    ('R"x(open)"', 1, "unterminated raw string"),
    ("a\n\u00a0b", 2, "stray character U+00A0"),
    ("a \0 b", 1, "stray byte 0x00"),
    ("#if 1\n#if 0\n#endif", 1, "#if without #endif"),
    ("\n#endif", 2, "#endif without #if"),
    ("#if 0\n#else\n#elif 1\n#endif", 3, "#elif after #else"),
    ("#if\n#endif", 1, "expected a value"),
    ("#if 1 2\n#endif", 1, "expected an operator"),
    ("#if 1.5\n#endif", 1, "expected an integer"),
    ("#if (1\n#endif", 1, "expected ')'"),
    ("#if 1 / 0\n#endif", 1, "division by zero"),
    ("#if 99999999999999999999\n#endif", 1, "too large"),
    ("#if '\\x100'\n#endif", 1, "does not fit"),
    ("#define", 1, "needs the name of a macro"),
    ("#define F(a, a)", 1, "two parameters named 'a'"),
    ("#define F(a", 1, "expected ')'"),
    ("#define F(a) #b", 1, "must be followed by a macro parameter"),
    ("#define F(a) a ##", 1, "needs a token on each side"),
    ("#define F(...) __VA_OPT__(", 1, "in parentheses"),
    ("#define F(a, b)\nF(1)", 2, "takes 2 arguments, but is given 1"),
    ("#define F()\nF(1)", 2, "takes 0 arguments, but is given 1"),
    ("#define F(a)\nF(1\n", 2, "no closing ')'"),
    ("#define F(a, b) a ## b\nF(+, /)", 2, "does not give one token"),
    ("#define F(a, b) a ## b\nF(/, *)", 2, "does not give one token"),
    ('\n#include "absent.h"', 2, 'cannot find the header "absent.h"'),
    ("#include <open", 1, "expected a header's name"),
    ("#line x", 1, "#line takes a number"),
    ("#pragma pack(3)", 1, "must be 1, 2, 4, 8 or 16"),
    ("_Pragma(once)", 1, "takes one string"),
    ("#inclde <a>", 1, "unknown directive '#inclde'"),
    ("#error don't  go", 1, "#error don't go"),
])
def test_errors(work, source, line, message):
    (found_line, found_message), = harness.errors_of(complaint(work, "text", source))
    assert found_line == line and message in found_message


def test_names_may_hold_letters_of_any_script(work):
    assert spellings(work, "größe+θ") == ["größe", "+", "θ"]


def test_utf16_is_named(work):
    assert "is in UTF-16" in complaint(work, "text", "int x;".encode("utf-16"))
