"""What passes in and out of a kernel."""

import collections
import gc
import weakref

import numpy as np
import pytest

import jibe
from jibe import jit

DTYPES = "? i1 i2 i4 i8 u1 u2 u4 u8 f4 f8 c8 c16 q Q".split()


@jit
def identity(x):
    return x


@jit
def corner(a):
    return a[-1, -1]


@jit
def store(a, value):
    a[0] = value


@pytest.mark.parametrize(
    "value", [True, -(2**63), 2**63 - 1, 0.1, 1 + 2j, None, "é", (), (1, (2.0,))]
)
def test_pythons_values(value):
    assert repr(identity(value)) == repr(value)


@pytest.mark.parametrize("dtype", DTYPES)
def test_numpys_scalars_and_arrays(dtype):
    a = np.arange(6).reshape(2, 3).astype(dtype)
    for result in (identity(a[1, 2]), corner(a)):
        assert isinstance(result, np.generic) and result.dtype == a.dtype and result == a[1, 2]


@pytest.mark.parametrize("dtype", [np.float32, np.dtype("f4"), jibe.float32])
def test_data_types(dtype):
    assert jit(lambda kind: np.zeros(1, kind))(dtype).dtype == np.float32


@pytest.mark.parametrize(
    "view",
    [lambda a: a.T, lambda a: a[::-1, ::-2], lambda a: np.broadcast_to(a[1], (3, 5))],
)
def test_strides(view):
    a = view(np.arange(20.0).reshape(4, 5))
    assert corner(a) == a[-1, -1]


def test_writes_reach_the_callers_array():
    a = np.zeros(6)
    store(a[::-2], 1.5)
    assert a.tolist() == [0, 0, 0, 0, 0, 1.5]


def test_unaligned_data():
    records = np.zeros(70, [("tag", "u1"), ("value", "f8")])
    records["value"] = np.arange(70)
    shifted = np.frombuffer(bytearray(1) + records["value"].tobytes(), "f8", offset=1)

    @jit
    def double(a):
        for i in range(len(a)):
            a[i] *= 2

    for a in (records["value"], shifted):
        assert not a.flags.aligned
        double(a)
        assert a.tolist() == list(range(0, 140, 2))


def test_read_only_stays_read_only():
    a = np.zeros(2)
    a.flags.writeable = False
    with pytest.raises((ValueError, jibe.TypingError), match="read-only"):
        store(a, 1.0)
    assert a[0] == 0
    assert not jit(lambda m: m[0])(a.reshape(1, 2)).flags.writeable


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        (np.zeros(2, ">f8"), "byte-swapped"),
        (np.zeros(2, np.longdouble), "float128"),
        (np.longdouble(1), "float128"),
        (np.zeros((), "i4,i4"), "one of records 1 to 7"),
        (np.zeros(2, object), "object"),
        (np.zeros((1,) * 9), "8 dimensions"),
        (np.ma.masked_array([1.0], [True]), "MaskedArray"),
        ([1, "a"], "list"),
        ((1, {1: 2, "a": 3}), "dict"),
        (lambda: 0, "jibe.jit"),
    ],
    ids=lambda value: value if isinstance(value, str) and value.isprintable() else "",
)
def test_refusals_name_the_cause(value, cause):
    with pytest.raises(jibe.TypingError, match=cause):
        identity(value)


def test_an_int_past_64_bits():
    with pytest.raises(OverflowError, match="np.uint64"):
        identity(2**63)


@pytest.mark.parametrize(("depth", "width"), [(20_000, 1), (60, 2), (1, 2**20 + 1)])
def test_tuples_that_stand_for_too_much(depth, width):
    nested = 0
    for _ in range(depth):
        nested = (nested,) * width
    with pytest.raises(ValueError, match="at most 64 deep.* 1048576 items"):
        identity(nested)


@pytest.mark.parametrize("fields", [(1, 2), ([], []), ("a",), "ab"])
def test_a_tuple_whose_fields_are_no_names_is_plain(fields):
    assert identity(type("Odd", (tuple,), {"_fields": fields})((1, 2))) == (1, 2)


def test_many_named_tuples_keep_their_classes():
    fields = ["x y", "x z", "x é", "x y z"]
    classes = [collections.namedtuple(name, each) for name in "ABÇ" for each in fields]
    for each in 2 * classes:
        given = each._make(range(len(each._fields)))
        for _ in range(2):
            assert type(identity(given)) is each and identity(given) == given


def test_a_named_tuple_comes_back_without_being_constructed_again():
    class Doubled(collections.namedtuple("Doubled", "x")):
        def __new__(cls, x):
            return super().__new__(cls, 2 * x)

    result = identity(Doubled(1))
    assert type(result) is Doubled and result.x == 2
    with pytest.raises(jibe.TypingError, match="constructor of its own"):
        jit(lambda: Doubled(1))()


def test_a_named_tuple_that_redefines_a_field_is_refused():
    class Fixed(collections.namedtuple("Fixed", "x")):
        x = 5

    with pytest.raises(jibe.TypingError, match="redefines a field"):
        jit(lambda p: p.x)(Fixed(1))


def test_named_tuples():
    Point = collections.namedtuple("Point", "x y")
    assert jit(lambda p: p.x - p.y)(Point(5, 2)) == 3
    assert type(identity(Point(1, 2))) is Point
    source = (
        "from collections import namedtuple\nP = namedtuple('P', 'a b')\ndef f(): return P(1, 2)"
    )
    assert jibe.compile(source).f().b == 2


def test_many_arguments():
    arrays = [np.full(1, k) for k in range(40)]
    assert jit(lambda *a: a[0][0] + a[39][0])(*arrays) == 39


def test_a_made_array_owns_its_memory():
    @jit
    def ramp(n):
        a = np.empty(n, np.int32)
        for i in range(n):
            a[i] = i
        return a

    first, second, empty = ramp(1000), ramp(1000), ramp(0)
    del ramp
    gc.collect()
    second[:] = 0
    assert type(first) is np.ndarray and first.flags.writeable and empty.shape == (0,)
    assert np.array_equal(first, np.arange(1000))


def test_a_returned_argument_is_that_array():
    a = np.zeros(3)
    assert identity(a) is a and identity((a, 1))[0] is a


def test_a_returned_view_keeps_its_argument_alive():
    a, b = np.zeros((2, 3)), np.ones((2, 3))
    first, second = weakref.ref(a), weakref.ref(b)
    row = jit(lambda a, b: b[1])(a, b)
    assert np.shares_memory(row, b)
    del a, b
    assert first() is None and second() is not None
    del row
    assert second() is None
