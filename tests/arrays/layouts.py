"""Random arrays, laid out in every way that NumPy can."""
import numpy as np


def random_shape(rng, most=4, extents=(0, 1, 1, 2, 3, 3, 4, 5, 5, 7, 18)):
    return tuple(rng.choice(extents, rng.integers(most + 1)).tolist())


def random_array(rng, shape, dtype="int32"):
    """Small integers, with any order of axes, steps of any sign, and an offset."""
    order = rng.permutation(len(shape))
    steps = rng.choice([1, 1, 1, -1, 2, -3], len(shape))
    starts = rng.choice([0, 0, 1], len(shape))
    room = [shape[axis] * abs(step) + start for axis, step, start in zip(order, steps, starts)]
    whole = np.array(rng.integers(-9, 10, room), dtype)
    view = whole[(*(slice(start, None) for start in starts), ...)]
    view = view[(*(slice(None, None, step) for step in steps), ...)]
    return view.transpose(np.argsort(order))


def broadcastable(rng, shape):
    """A shape that broadcasts to this one."""
    return tuple(1 if rng.random() < 0.25 else extent for extent in shape[rng.choice([0, 0, 0, 1, 2]):])


def same(actual, expected):
    """Insists on the values, the shape and the type."""
    actual, expected = actual.get(), np.asarray(expected)
    assert (actual.shape, actual.dtype) == (expected.shape, expected.dtype)
    np.testing.assert_array_equal(actual, expected)
