"""Python's buffers and captured lists, beside the same function in CPython."""

import array
import collections
import ctypes
import mmap
import pickle

import numpy as np
import pytest

import jibe


def mapped():
    made = mmap.mmap(-1, 4)
    made[:] = b"\x12\x34\xff\x01"
    return made


BYTE_BUFFERS = [
    lambda: b"\x12\x34\xff\x01",
    lambda: bytearray(b"\x12\x34\xff\x01"),
    lambda: memoryview(b"\x12.\x34.\xff.\x01")[::2],
    lambda: memoryview(np.array([0x12, 0x34, 255, 1], np.uint8)),
    lambda: array.array("B", [0x12, 0x34, 255, 1]),
    lambda: (ctypes.c_uint8 * 4)(0x12, 0x34, 255, 1),
]


def word(b):
    return (b[0] << 8) | b[1]


def reads(b):
    total = 0
    for i, item in enumerate(b):
        total += item * 1000 - i
    low, high = b[:2]
    return total, low - high, sum(b), max(b) + 1, b[1:][1] + 1, -b[-1], len(b), 255 in b, not b[4:]


def through_a_merge(b, depth=2):
    rest = b[1:] if b[0] > 0 else b[2:]
    return rest[0] * 256 + (through_a_merge(rest, depth - 1) if depth else 0)


@pytest.mark.parametrize("function", [word, reads, through_a_merge])
def test_items_are_python_ints(function):
    kernel = jibe.jit(function)
    for make in BYTE_BUFFERS:
        assert repr(kernel(make())) == repr(function(make()))


def test_an_array_keeps_its_own_rules_beside_a_buffer():
    kernel = jibe.jit(word)
    given = bytearray(b"\x12\x34")
    assert [kernel(given), kernel(np.frombuffer(given, np.uint8)), kernel(mapped())] == [
        4660,
        52,
        4660,
    ]
    assert kernel.result_type(kernel.signatures[0]).strip() in ("int", "u8")
    assert "sequence uint8[::1]" in kernel.signatures


def test_single_precision_items_are_python_floats():
    given = array.array("f", [0.1])
    assert repr(jibe.jit(lambda b: b[0] / 3)(given)) == repr(given[0] / 3)


def test_an_item_past_63_bits_is_an_error():
    with pytest.raises(OverflowError):
        jibe.jit(lambda b: b[0])(array.array("Q", [2**63]))


def test_slices_are_views_or_copies_as_in_python():
    def swap_halves(b):
        front = b[:2]
        b[:2] = b[2:]
        b[2] = front[0]

    for make in BYTE_BUFFERS[1], BYTE_BUFFERS[3], BYTE_BUFFERS[4]:
        found, expected = make(), make()
        jibe.jit(swap_halves)(found)
        swap_halves(expected)
        assert list(found) == list(expected)


@pytest.mark.parametrize(
    ("statement", "error"),
    [
        ("b[0] = np.int64(300)", OverflowError),
        ("b[2] += 1", OverflowError),
        ("b[0] = 1.5", TypeError),
        ("b[:3] = b[3:]", ValueError),
        ("return b + b", TypeError),
        ("return b * 2", TypeError),
        ("return b == b[::-1]", TypeError),
        ("return b[1:3] in b", TypeError),
        ("b += b", TypeError),
    ],
)
def test_what_an_array_would_do_otherwise_is_an_error(statement, error):
    given = BYTE_BUFFERS[1]()
    with pytest.raises(error):
        jibe.compile(f"def f(b): {statement}", globals={"np": np}).f(given)
    assert given == BYTE_BUFFERS[1]()


def test_numpy_takes_a_buffer_for_an_array():
    def function(b, a):
        a[:4] = b
        return (a + 1)[b[3:]], np.asarray(b) + 1, a[:4] - b, np.sum(b), np.concatenate((b, b))

    given = BYTE_BUFFERS[4]()
    found, expected = jibe.jit(function)(given, np.zeros(5)), function(given, np.zeros(5))
    assert repr(found) == repr(expected)


def test_a_buffer_stays_one_under_a_mode_and_with_a_signature():
    class Forward(jibe.Mode):
        def dispatch(self, op, args, kwargs):
            return op(*args, **kwargs)

    with Forward():
        assert jibe.jit(word)(b"\x12\x34") == 4660
    assert jibe.jit("i8(u1[:])")(word)(bytearray(b"\x12\x34")) == 4660


MAGIC = b"\x12\x34"
ROWS = [0, 2]
Picks = collections.namedtuple("Picks", "rows place")
PICKS = Picks([[1], [0]], (1, 0))


def test_a_global_buffer_has_python_items():
    assert jibe.jit(lambda: word(MAGIC))() == 4660


def with_lists(a, columns=[2, 1]):  # noqa: B006
    picked = a[ROWS], a[PICKS.rows], a[PICKS.place], a[0][columns]
    a[ROWS] = 0
    return *picked, a, ROWS == [0, 2], ROWS == (0, 2), isinstance(ROWS, list)


def test_a_captured_list_is_a_list():
    expected = with_lists(np.arange(9).reshape(3, 3))
    assert repr(jibe.jit(with_lists)(np.arange(9).reshape(3, 3))) == repr(expected)


def test_a_captured_list_may_change_and_travels_in_a_pickle():
    rows = [0, 2]
    kernel = jibe.jit(lambda a: a[rows])
    a = np.arange(9).reshape(3, 3)
    assert kernel(a).tolist() == a[[0, 2]].tolist()
    rows.append(1)
    assert kernel(a).tolist() == pickle.loads(pickle.dumps(kernel))(a).tolist() == a[rows].tolist()


def test_a_list_that_holds_itself_is_refused():
    endless = []
    endless.append(endless)
    with pytest.raises((RecursionError, ValueError)):
        jibe.jit(lambda: len(endless))()
