"""cw::vectorize and its methods, against NumPy."""
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from arrays.api import DTYPES, SOURCE, Module, Refused
from arrays.layouts import broadcastable, random_array, random_shape, same

pytestmark = pytest.mark.slow

mix = np.frompyfunc(lambda a, b: (3 * a - b + 2**31) % 2**32 - 2**31, 2, 1)


def in_order(method, x, *arguments, **options):
    """A method of `mix`, which is neither associative nor commutative."""
    return np.asarray(method(x.astype(object), *arguments, **options), "int32")


def test_any_shapes_and_strides_broadcast(module, rng):
    for _ in range(150):
        shape = random_shape(rng)
        a, b = (random_array(rng, broadcastable(rng, shape)) for _ in "ab")
        same(module["mix"](a, b), np.asarray(3 * a - b, "int32"))
        out = module.put(random_array(rng, shape))
        module["mix"](a, b, out=out)
        same(out, np.broadcast_to(3 * a - b, shape).astype("int32"))


def test_large_arrays_get_kernels_for_their_strides(module, rng):
    a = rng.integers(-9, 10, (301, 130), "int32")
    same(module["mix"](a[:, 1:], a[:, :1]), 3 * a[:, 1:] - a[:, :1])
    same(module["mix"](a.ravel()[3:], 4), 3 * a.ravel()[3:] - 4)


def test_more_rows_than_one_grid_holds(module):
    column = np.arange(64 * 65536 + 5, dtype="int32")[:, None]
    same(module["mix"](column, np.int32([1, 2])), 3 * column - np.int32([1, 2]))


def test_an_output_that_overlaps_an_input_gives_what_a_copy_would(module, rng):
    views = [lambda x: x, np.transpose, np.flipud, np.flip, lambda x: x[2], lambda x: x[:, :1]]
    for view in views:
        host = rng.integers(-9, 10, (40, 40), "int32")
        x = module.put(host)
        module["mix"](x.like(view(host), host), x, out=x)
        same(x, 3 * view(host) - host)


def test_outer(module, rng):
    for _ in range(20):
        a, b = (random_array(rng, random_shape(rng, 2)) for _ in "ab")
        same(module["mix"].outer(a, b), np.asarray(np.subtract.outer(3 * a, b), "int32"))


def test_a_template_is_instantiated_for_the_promoted_type(module):
    pairs = [("int8", "uint8"), ("uint64", "int16"), ("float16", "bool"), ("complex64", "float16")]
    for left, right in pairs:
        a, b = np.array([1, 100, 7], left), np.array([1, 120, 0], right)
        same(module["add"](a, b), a + b)


def test_promotion_is_numpys(cpu):
    for left in filter(None, DTYPES):
        for right in filter(None, DTYPES):
            # No element, so nothing is compiled.
            assert cpu["add"](np.zeros(0, left), np.zeros(0, right)).dtype == np.promote_types(left, right)


@pytest.mark.parametrize("dtype, number, result", [
    ("int8", 100, "int8"), ("uint8", True, "uint8"), ("float32", 0.1, "float32"), ("float16", 3, "float16"),
    ("int8", 0.5, "float64"), ("bool", 2, "int64"), ("float32", 1j, "complex64"), ("int8", 1j, "complex128")])
def test_a_bare_number_takes_the_arrays_type(cpu, dtype, number, result):
    assert cpu["add"](np.zeros(0, dtype), number).dtype == result
    assert cpu["second"](np.zeros(0, dtype), number).dtype == result


def test_an_exact_overload_wins_and_then_the_first_that_is_safe(cpu):
    def chosen(*inputs):
        return cpu["which"](*(np.zeros(0, x) if isinstance(x, str) else x for x in inputs)).dtype

    assert chosen("float32", "float32") == chosen("float32", 2) == chosen(0.5, "float32") == "float32"
    assert chosen("int8", "uint8") == chosen("int8", 1000) == "int16"
    assert chosen("float16", "float32") == chosen("int32", "int16") == chosen("int8", 0.5) == "float64"
    with pytest.raises(Refused, match=r"(?s)\(complex64, int8\).*which\(short, short\).*float32, float32"):
        chosen("complex64", "int8")
    with pytest.raises(Refused, match="'input2'.*100000 does not fit in int16"):
        chosen("int8", 100000)


def test_numbers_alone_and_parameters_of_several_kinds(cpu):
    same(cpu["shift"](1.5, 3), np.float32(12))
    same(cpu["add<double>"](1, 2), np.float64(3))


def test_a_given_output_may_have_another_type_of_the_same_kind(cpu):
    x = np.int32([1, 2, 3])
    same(cpu["mix"](x, x, out=cpu.empty([3], "float64")), 2.0 * x)
    same(cpu["add"].reduce(x, out=cpu.empty([], "int8")), np.int8(6))
    with pytest.raises(Refused, match="'out' is uint32, which cannot hold the int32 result"):
        cpu["mix"](x, x, out=cpu.empty([3], "uint32"))
    with pytest.raises(Refused, match=r"'out' has shape \(1,\), but the result has shape \(3,\)"):
        cpu["mix"](x, x, out=cpu.empty([1], "int32"))
    with pytest.raises(Refused, match="must not share memory"):
        cpu["mix"](x, x, out=cpu.put(x).view([3], [0]))


def test_many_threads_may_call_at_once(cpu):
    def total(count):
        return cpu["add<short>"].reduce(np.ones(count, "int16")).get()

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(total, range(1, 40))) == list(range(1, 40))


def test_fortran_order_is_kept(cpu):
    x = np.asfortranarray(np.ones((3, 4), "int32"))
    assert cpu["mix"](x, x).strides == (4, 12)


def test_an_overload_for_the_target_takes_over(cpu):
    same(cpu["where"](0), np.int32(1))


def test_reduce_over_any_axes(module, rng):
    for _ in range(120):
        x = random_array(rng, random_shape(rng, 3, (0, 1, 2, 3, 5, 5, 70, 131)))
        chosen = rng.permutation(x.ndim)[:rng.integers(x.ndim + 1)]
        axes = [axis - x.ndim * rng.integers(2) for axis in chosen]
        options = {"axis": None if rng.random() < 0.2 else tuple(axes), "keepdims": rng.random() < 0.5}
        same(module["add"].reduce(x, **options), np.add.reduce(x, dtype="int32", **options))


def test_long_reductions_are_trees_that_repeat_their_bits(module, rng):
    x = rng.random(2**21 + 77, "float32")
    sums = {module["add"].reduce(x).get().item() for _ in range(3)}
    assert len(sums) == 1
    assert sums.pop() == pytest.approx(x.sum(dtype="float64"), rel=1e-6)  # one after another misses by 1e-5


def test_other_functions_reduce_from_left_to_right(module, rng):
    for shape, axis in [((3000,), 0), ((70, 3), 0), ((2, 200), -1)]:
        x = random_array(rng, shape)
        same(module["mix"].reduce(x, axis=axis), in_order(mix.reduce, x, axis=axis))
    same(module["mix"].reduce(np.int32([1, 2]), initial=5), np.int32(40))


def test_identities(cpu):
    nothing = np.zeros((0, 2), "int32")
    same(cpu["highest"].reduce(nothing, axis=0), np.int32([-2**31] * 2))
    same(cpu["larger"].reduce(nothing, initial=3), np.int32(3))
    same(cpu["larger"].reduce(nothing, axis=1), np.int32([]))
    same(cpu["larger"].reduce(-np.int32([[3, 2], [5, 4]])), np.int32(-2))
    same(cpu["bits::both"].reduce(np.uint8([])), np.uint8(255))
    same(cpu["length"].reduce(np.float32([-3])), np.hypot.reduce(np.float32([-3])))
    with pytest.raises(Refused, match="no identity"):
        cpu["larger"].reduce(nothing)
    with pytest.raises(Refused, match="at most one axis"):
        cpu["mix"].reduce(np.ones((2, 2), "int32"))


def test_a_reduction_keeps_the_functions_type(cpu):
    same(cpu["add"].reduce(np.int8([100, 100])), np.int8(-56))
    same(cpu["times"].reduce(np.int8([100, 100])), np.int32(10000))
    with pytest.raises(Refused, match="takes float32 and float32, and gives bool"):
        cpu["less"].reduce(np.float32([1, 2]))


def test_accumulate(module, rng):
    for _ in range(30):
        x = random_array(rng, (*random_shape(rng, 2), 6))
        axis = int(rng.integers(-x.ndim, x.ndim))
        if x.size:
            same(module["mix"].accumulate(x, axis=axis), in_order(mix.accumulate, x, axis=axis))
    for shape in [(0, 2), (8192,), (30011, 2), (512 * 8192 + 600,)]:
        x = rng.integers(-9, 10, shape, "int32")
        in_place = module.put(x)
        same(module["add"].accumulate(in_place, out=in_place), np.cumsum(x, 0, "int32"))


def test_reduceat(module, rng):
    for _ in range(30):
        x = random_array(rng, tuple(rng.integers(1, 9, rng.integers(1, 3))))
        axis = int(rng.integers(x.ndim))
        indices = rng.integers(x.shape[axis], size=rng.integers(6)).astype(rng.choice(["uint8", "int64"]))
        same(module["mix"].reduceat(x, indices, axis=axis), in_order(mix.reduceat, x, indices, axis=axis))
    with pytest.raises(Refused, match="index -1 is out of bounds for an axis of 3"):
        module["mix"].reduceat(np.int32([1, 2, 3]), np.int8([-1]))


def test_at_applies_repeated_indices_in_order(module, rng):
    for _ in range(40):
        x = random_array(rng, (rng.choice([4, 5000]), *random_shape(rng, 1)))
        indices = rng.choice(rng.integers(-len(x), len(x), 4), random_shape(rng, 2)).astype("int16")
        values = random_array(rng, broadcastable(rng, np.shape(indices) + x.shape[1:]))
        expected, target = x.astype(object), module.put(x)
        for where in np.ndindex(np.shape(indices)):
            row = np.broadcast_to(values, np.shape(indices) + x.shape[1:])[where].astype(object)
            expected[indices[where]] = mix(expected[indices[where]], row)
        module["mix"].at(target, indices, values)
        same(target, expected.astype("int32"))


def test_at_with_a_number_or_no_values(cpu):
    target = cpu.put(np.ones((2, 3), "int16"))
    cpu["twice"].at(target, np.int64([2, 0, 2]), axis=1)
    cpu["add"].at(target, np.int64([1, 1]), 5)
    same(target, np.int16([[2, 1, 4], [12, 11, 14]]))
    with pytest.raises(Refused, match="index 2 is out of bounds"):
        cpu["twice"].at(target, np.int64([2]))


def test_indices_beyond_2_to_the_31():
    count = 2**31 + 1000
    module = Module("parallel", SOURCE)
    x = module["add"](module.put(np.int8([0])).view([count], [0]), 1)
    module["add"].at(x, np.int64([count - 2, -2]), 3)
    module["add"](x, x, out=x)
    same(x.view([3], [1], count - 3), np.int8([2, 14, 2]))
    same(module["larger"].reduce(x), np.int32(14))
    same(module["add"].reduceat(x, np.int64([count - 4])), np.int8([20]))
    module.close()
