"""Running a standard operator and NumPy's function of the same name on the same arguments."""

import warnings

import numpy as np
import pytest

import jibe

DTYPES = [np.dtype(code) for code in "? i1 i2 i4 i8 u1 u2 u4 u8 f4 f8 c8 c16".split()]


def numpy_answer(function, *args, **kwargs):
    with np.errstate(all="ignore"), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return function(*args, **kwargs)


def assert_same(actual, expected, ulps=0):
    """Type, shape and values agree. float32 stands in for float16."""
    if isinstance(expected, tuple):
        for pair in zip(actual, expected, strict=True):
            assert_same(*pair, ulps)
        return
    assert isinstance(actual, np.ndarray) == isinstance(expected, np.ndarray)
    assert isinstance(actual, np.generic) == isinstance(expected, np.generic)
    actual, expected = np.asarray(actual), np.asarray(expected)
    assert actual.dtype == (np.float32 if expected.dtype == np.float16 else expected.dtype)
    assert actual.shape == expected.shape
    if expected.dtype.kind not in "fc":
        np.testing.assert_array_equal(actual, expected)
        return
    limits = np.finfo(expected.dtype)
    with np.errstate(all="ignore"):
        if expected.dtype == np.float16:
            actual, ulps = actual.astype(np.float16), max(ulps, 1)
        size = np.maximum(*(np.nan_to_num(abs(part), posinf=0) for part in parts(expected)))
        allowed = ulps * np.maximum(limits.eps * size, limits.smallest_subnormal)
        for got, wanted in zip(parts(actual), parts(expected), strict=True):
            agrees = (got == wanted) | (abs(got - wanted) <= allowed)
            agrees |= np.isnan(got) & np.isnan(wanted)
            assert agrees.all(), (np.argwhere(~agrees)[:8].T, actual[~agrees], expected[~agrees])


def parts(array):
    return array.real, array.imag


def check(name, *args, ulps=0, **kwargs):
    """`std::name` gives NumPy's answer, or fails where NumPy does."""
    operator = getattr(jibe.ops.std, name)
    try:
        expected = numpy_answer(getattr(np, name), *args, **kwargs)
    except (TypeError, ValueError, OverflowError) as error:
        kind = jibe.TypingError if isinstance(error, TypeError) else ValueError
        with pytest.raises(OverflowError if isinstance(error, OverflowError) else kind):
            operator(*args, **kwargs)
    else:
        assert_same(operator(*args, **kwargs), expected, ulps)


def awkward_values(dtype):
    """The values of a type at which functions tend to go wrong, and some ordinary ones."""
    if dtype.kind == "b":
        return np.array([False, True])
    if dtype.kind in "iu":
        limits = np.iinfo(dtype)
        small = [0, 1, 2, 3, 7, 12, 65] + [-1, -2, -9] * (dtype.kind == "i")
        return np.array([*small, limits.min, limits.max], dtype)
    limits = np.finfo(dtype)
    sizes = [0, limits.smallest_subnormal, 1e-9, 0.5, 0.75, 1, 2.5, 3, 41.7, limits.max, np.inf]
    reals = np.array([*sizes, *(-float(size) for size in sizes), np.nan], limits.dtype)
    if dtype.kind == "f":
        return reals
    grid = np.empty((len(reals), len(reals)), dtype)
    grid.real, grid.imag = reals[:, None], reals
    return grid.ravel()


def sample(dtype, shape, seed=0):
    """Ordinary values, with zeros and repeats among them."""
    random = np.random.default_rng(seed)
    dtype = np.dtype(dtype)
    if dtype.kind in "biu":
        return random.integers(-3 * (dtype.kind == "i"), 4, shape).astype(dtype)
    made = random.integers(-16, 17, shape) / 8
    return (made + 1j * random.integers(-16, 17, shape) / 8 if dtype.kind == "c" else made).astype(
        dtype
    )


def layouts(array):
    """The same elements in C order, in Fortran order, and with gaps and negative strides."""
    spread = np.zeros([2 * length for length in array.shape], array.dtype)
    spread = spread[(slice(None, None, -2),) * array.ndim]
    spread[...] = array
    return array, np.asfortranarray(array), spread
