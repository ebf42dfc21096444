"""crosswarp apply."""
from pathlib import Path

import numpy as np
import pytest

import harness

FUNCTIONS = Path(__file__).parent / "functions.cu"


def apply(line, *words, device="cpu", **options):
    return harness.on_device(device, "apply", FUNCTIONS, *line.split(), *words, **options)


@pytest.mark.parametrize("line, printed", [
    ("mix range:2,2 -1", "[[1, 4],\n [7, 10]]"),
    ("which [0.5] [1]", "[2]"),
    ("add [1,2] 0.5", "[1.5, 2.5]"),
    ("add range:2,3 --reduce", "15"),
    ("add range:2,3,2 --reduce --axis -1 --axis 0 --keepdims --initial 1", "[[[15],\n  [23],\n  [31]]]"),
    ("add range:3000,2 --reduce --axis 0", "[8997000, 9000000]"),
    ("mix [1,2,3] --accumulate", "[1, 1, 0]"),
    ("mix [1,2] [0,1] --outer", "[[3, 2],\n [6, 5]]"),
    ("add range:5 [0,3] --reduceat", "[3, 7]"),
    ("mix ones:3 [2,2] [1,4] --at", "[1, 1, 2]"),
    ("survey [4,5,6] 4", "2\n[4, 6]"),
    ("histogram [0,1,1] --dim k=2", "[1, 2]"),
    ("look range:6 1 --cval 9", "[9, 9, 3, 9, 9, 9]"),
    ("look range:3 -2 --mode wrap", "[1, 2, 0]"),
])
def test_it_prints_the_result(line, printed):
    assert apply(line).stdout == printed + "\n"


def test_files_in_and_out(work):
    x = np.asfortranarray(np.arange(6, dtype="int16").reshape(2, 3))
    apply("survey", work.save("x", x), 1, "-o", work.folder / "above.npy", "-o", work.folder / "ends.npy")
    assert np.load(work.folder / "above.npy").tolist() == [1, 3]
    assert np.load(work.folder / "ends.npy").tolist() == [[0, 2], [3, 5]]


def test_a_further_file_gets_an_input_that_was_written(work):
    apply("take [5,6] 1 -o left.npy -o stock.npy", cwd=work.folder)
    assert (np.load(work.folder / "left.npy"), np.load(work.folder / "stock.npy").tolist()) == (9, [4, 5])


def test_a_function_with_no_output_shows_what_it_changed(work):
    source = work.file_of('[[cw::guvectorize("(n),()")]] void put(cw::array<int, 1> x, int v) { x[0] = v; }')
    assert harness.on_device("cpu", "apply", source, "put", "[1,2]", 7).stdout == "[7, 2]\n"


def test_kernels_are_cached(work):
    env = {"CROSSWARP_CACHE_DIR": str(work.folder)}
    counts = []
    for line in ["mix [1] [2]", "mix [3,4] [5,6]"]:
        apply(line, env=env)
        counts.append(sorted((path, path.stat().st_ino) for path in work.folder.rglob("*") if path.is_file()))
    assert counts[0] and counts[0] == counts[1]


@pytest.mark.parametrize("line, status, message", [
    ("mixx 1 2", 1, "no array function named 'mixx'"),
    ("mix 1", 1, "mix(int a, int b) takes 2 inputs, not 1"),
    ("mix range:2 range:3", 1, "'b' has shape (3,), which does not broadcast with the shape (2,) of 'a'"),
    ("mix range:2 1.5", 1, "'b' is a real number, which does not cast safely to the int32"),
    ("add range:2 --reduce --axis 1", 1, "no axis 1 in 'array', which has shape (2,)"),
    ("add range:2,2 --reduce --axis 1 --axis -1", 1, "the axis 1 is given twice"),
    ("add range:2 1 --axis 0", 1, "an axis is for reduce"),
    ("mix 1 2 --mode wrap", 1, "only a cw::stencil function takes 'mode'"),
    ("reverse range:2 --reduce", 1, "only a cw::vectorize function has reduce"),
    ("mix 1 two", 2, "'b': 'two' is not a number"),
    ("add 1 --reduce", 2, "--reduce takes an array"),
    ("add range:2 --reduce --accumulate", 2, "either --reduce or --accumulate"),
    ("survey [1] 1 -o unwritten.npy", 2, "has 2 results"),
])
def test_a_wrong_call_is_explained(line, status, message):
    assert message in apply(line, status=status).stderr


@pytest.mark.slow
def test_oclgrind_finds_no_race_and_no_stray_access(work):
    """Oclgrind calls itself a GPU, so this also takes the tree that GPUs do."""
    x = np.random.default_rng(2).integers(-9, 10, (2, 4200), "int32")
    apply("add --reduce --axis 1", work.save("x", x), "-o", work.folder / "y.npy", device="oclgrind")
    np.testing.assert_array_equal(np.load(work.folder / "y.npy"), x.sum(1))
    assert apply("corners ones:3,2,4 --mode mirror", device="oclgrind").stdout.count("-1") == 24
