"""Runs a line or two of array code in Jibe and in NumPy, on the same arguments."""

import numpy as np
import pytest

import jibe

DTYPES = [np.dtype(code) for code in "? i1 i2 i4 i8 u1 u2 u4 u8 f4 f8 c8 c16".split()]


def sample(shape, dtype=np.float64, seed=0):
    parts = np.random.default_rng(seed).uniform(-90, 90, (2, *np.atleast_1d(shape).astype(int)))
    kind = np.dtype(dtype).kind
    if kind == "b":
        return np.asarray(parts[0] > 0)
    numbers = parts[0] + 1j * parts[1] if kind == "c" else parts[0]
    return np.asarray(abs(numbers) if kind == "u" else numbers).astype(dtype)


def layouts(a):
    """The same elements in C order, in Fortran order, and spread out backwards."""
    backwards = (slice(None, None, -2),) * a.ndim
    spread = np.zeros([2 * length for length in a.shape], a.dtype)[backwards]
    spread[...] = a
    return [a, np.asfortranarray(a), spread]


def duplicate(value):
    """A copy with the same strides, so that both runs can write to their arguments."""
    if not isinstance(value, np.ndarray):
        return value
    base = value if value.base is None else value.base
    if value.size == 0:
        return value.copy()
    offset = value.ctypes.data - base.ctypes.data
    return np.ndarray(value.shape, value.dtype, base.ravel("K").copy(), offset, value.strides)


def assert_same(actual, expected, tolerance=0):
    if isinstance(expected, tuple | list):
        assert len(actual) == len(expected)
        for pair in zip(actual, expected, strict=True):
            assert_same(*pair, tolerance)
    elif tolerance:
        np.testing.assert_allclose(actual, expected, tolerance, tolerance, strict=True)
    else:
        assert isinstance(actual, np.ndarray) == isinstance(expected, np.ndarray)
        np.testing.assert_array_equal(actual, expected, strict=True)


def sharing(result, arguments):
    if not isinstance(result, np.ndarray) or result.size == 0:
        return None
    return result.flags.writeable, [np.shares_memory(result, each) for each in arguments]


class Snippet:
    """Statements separated by `;` on the arguments a, b, c and d. The last one is the result."""

    def __init__(self, code, tolerance=0):
        *statements, result = code.split("; ")
        body = "".join(f"    {line}\n" for line in [*statements, f"return {result}"])
        source = f"import numpy as np\ndef run(a=None, b=None, c=None, d=None):\n{body}"
        names = {}
        exec(source, names)
        self.plain, self.kernel, self.tolerance = names["run"], jibe.compile(source).run, tolerance

    def agrees(self, *arguments):
        """Checks the result, what it is a view of, and the arguments afterwards."""
        ours, theirs = ([duplicate(each) for each in arguments] for _ in range(2))
        actual, expected = self.kernel(*ours), self.plain(*theirs)
        assert_same(actual, expected, self.tolerance)
        assert_same(ours, theirs)
        np.testing.assert_equal(sharing(actual, ours), sharing(expected, theirs))

    def fails(self, kind, cause, *arguments):
        """Both raise, and the kernel leaves its arguments as they were."""
        with pytest.raises(kind):
            self.plain(*map(duplicate, arguments))
        ours = [duplicate(each) for each in arguments]
        with pytest.raises(kind, match=cause):
            self.kernel(*ours)
        assert_same(ours, arguments)
