"""RandomState, Polynomial, nditer, and the functions between arrays, lists and buffers."""

# ruff: noqa: E501 (a case is one line)

import random
import textwrap

import numpy as np
import pytest

import jibe


def assert_agrees(actual, expected):
    assert type(actual) is type(expected)
    if isinstance(expected, tuple | list):
        for pair in zip(actual, expected, strict=True):
            assert_agrees(*pair)
    elif isinstance(expected, np.random.RandomState):
        assert_agrees(actual.get_state(), expected.get_state())
    elif isinstance(expected, np.ndarray | np.generic):
        np.testing.assert_array_equal(actual, expected, strict=True)
    else:
        assert actual == expected


def arguments():
    state = np.random.RandomState(5)
    state.standard_normal()
    cube = np.arange(24.0).reshape(2, 3, 4)
    return state, cube, 3, np.polynomial.Polynomial([1, 2, 3], [0, 4])


def both(code):
    """The function in Python and as a kernel. `|` starts a line, and the last one is returned."""
    *lines, result = code.split(" | ")
    body = textwrap.indent("\n".join([*lines, f"return {result}"]), "    ")
    source, names = f"import random\nimport numpy as np\ndef f(rs, a, n, poly):\n{body}", {}
    exec(source, names)
    return names["f"], jibe.compile(source).f


def cases(text):
    return pytest.mark.parametrize("code", [line.strip() for line in text.strip().splitlines()])


@cases("""
    rs.randn(), rs.rand(2), rs.randn(3), rs.randint(10), rs.randint(0, 9, 700, np.int8), rs.random_sample(), rs
    rs.normal(1, 2, 3), rs.gamma(0.5), rs.beta(0.1, 0.2), rs.binomial(90, 0.4), rs.hypergeometric(9, 9, 4), rs.zipf(2.0)
    rs.shuffle(a) | rs.permutation(5), rs.choice(9, 4, False), rs.dirichlet((0.01, 0.02)), rs.uniform(2, 1)
    made = np.random.RandomState(n) | made.randn(), made, np.random.RandomState([n]).rand()
    rs.seed(n) | saved = rs.get_state() | x = rs.randn() | rs.set_state(saved) | x, rs.randn(), rs.get_state()
    np.random.set_state(rs.get_state()) | np.random.randn(3), np.random.get_state()
    rng = np.random.default_rng(n) | rng.standard_normal(40000, np.float32), rng.standard_exponential(3, method="inv")
    rng = np.random.default_rng(n) | rng.shuffle(a, axis=2) | rng.permutation(a, axis=1)
    items = [1, 2, 3, 4, 5] | rs.shuffle(items) | np.random.seed(n) | np.random.shuffle(items) | np.array(items)
    random.seed(n) | items = list(range(9 * n)) | random.shuffle(items) | np.array(items), random.choice(items)
    random.seed(n) | np.array(random.sample(range(20), 5) + random.sample(range(99), 40) + random.sample(range(40 * n), 9))
    random.seed(n) | np.array(random.choices((1, 2, 3), k=9) + random.choices([4, 5, 6], [1, 0.5, n], k=9) + random.choices(range(2), cum_weights=(1, 4)))
    rows = [a[0, 0, :i] for i in range(n)] | np.concatenate(rows), np.hstack(rows), np.concatenate(([i for i in range(n)], a[0, 0]))
    rows = [a[0, i] for i in range(n)] | np.stack(rows, 1), np.vstack(rows), np.column_stack(rows), np.dstack(rows), np.array(rows)
    np.concatenate(a, 1), np.vstack(a), np.array([[i * j for i in range(n)] for j in range(2)])
    parts = np.array_split(a, a.ndim + len(a) - 2, 2) | len(parts), parts[0], parts[-1], np.split(a, 2), np.hsplit(a, n)[1]
    parts = np.split(a[0, 0], np.arange(1, n)) | len(parts), parts[-1], np.split(a[0, 0].astype("f2"), n - 1)[1]
    items = a.tolist() | len(items), items[1][2][3], a[0, 0].astype(np.int8).tolist()[1], np.array(5).tolist()
    np.fromiter((i * i for i in range(20 * n)), np.int16), np.fromiter(range(9), float, n), np.fromiter(a[0, 0], "f2")
    np.frombuffer(a, np.uint16, 3, 14), np.frombuffer(b"abcdefgh", np.int32), np.frombuffer(a, [("x", "f8"), ("y", "f8")])["y"]
    a.astype(np.int8).view(np.int32), a.view(np.complex128), a[:, :, :1].view(np.uint32)
    np.array([float(x) for x in np.nditer(a.transpose(1, 2, 0)[::-1])] + [float(x) for x in np.nditer(a, order="F")])
    np.array([float(x * y) for x, y in np.nditer((a.T, a[:, 0, 0]))] + [float(x + y) for x, y in np.nditer((a[0].T, a[1].T.copy()))])
    for x in np.nditer(a, op_flags=["readwrite"]): x[...] = 2 * x | 0
    poly, poly(2.5), poly(a[0]), poly.coef, poly.domain, poly.degree(), poly.deriv(), poly.deriv(5), poly.integ(2)
    q = np.polynomial.Polynomial(a[0, 1], (0, 4)) | q + poly, 2 * q - 1, -q * poly, np.polynomial.Polynomial([1, n])
""")
def test_results_and_changes_agree_with_python(code):
    function, kernel = both(code)
    ours, theirs, saved = arguments(), arguments(), random.getstate()
    assert_agrees(kernel(*ours), function(*theirs))
    assert_agrees(ours, theirs)
    random.setstate(saved)


def test_multivariate_normal():
    draw = "multivariate_normal((1, 2, 3), ((2, 1, 0), (1, 3, 1), (0, 1, 1)), (n, 2))"
    function, kernel = both(f"rs.{draw}, np.random.default_rng(n).{draw}")
    np.testing.assert_allclose(kernel(*arguments()), function(*arguments()), atol=1e-12)


def test_a_fake_array_is_split_by_a_count():
    parts = jibe.ops.std.array_split(jibe.FakeArray(5), 2)
    assert [part.shape for part in parts] == [(3,), (2,)]


STATE = np.random.RandomState(1)


def test_a_global_random_state_advances_and_is_returned_as_itself():
    @jibe.jit
    def draw():
        return STATE.rand(), STATE

    STATE.seed(1)
    number, state = draw()
    assert state is STATE
    assert [number, STATE.rand()] == np.random.RandomState(1).rand(2).tolist()


@pytest.mark.parametrize(
    ("code", "error", "message"),
    [
        ("rs.set_state(('MT19937', np.zeros(624), 0))", ValueError, "nothing but zeros"),
        ("np.random.set_state(('MT19937', np.ones(624), 625))", ValueError, "from 0 to 624"),
        ("rs.integers(3)", jibe.TypingError, "no attribute `integers`"),
        ("random.sample(range(2), n)[0]", ValueError, "larger than population"),
        ("np.concatenate([a[: i - 1, i:] for i in range(n)])", ValueError, "cannot join"),
        ("np.concatenate([a for i in range(n - 3)])", ValueError, "at least one array"),
        ("np.fromiter(range(2), int, n)", ValueError, "too short"),
        ("np.frombuffer(a, float, 24, 8)", ValueError, "smaller than requested"),
        ("np.frombuffer(a, float, offset=n)", ValueError, "multiple of element size"),
        ("np.frombuffer(a.T)", ValueError, "not contiguous"),
        ("for x in np.nditer(a): x[...] = 0 | 0", ValueError, "read-only"),
        ("poly + np.polynomial.Polynomial([1.0])", TypeError, "domains or windows differ"),
    ],
)
def test_errors(code, error, message):
    with pytest.raises(error, match=message):
        both(code)[1](*arguments())


def test_a_state_that_source_makes_up_is_checked():
    source = """
import collections, numpy as np
MADE_UP = collections.namedtuple("numpy.RandomState", "words spare")(np.ones(9, np.uint32), np.ones(2, np.uint64))
def f(): return MADE_UP.rand()
"""
    with pytest.raises(ValueError, match="not a generator"):
        jibe.compile(source).f()
