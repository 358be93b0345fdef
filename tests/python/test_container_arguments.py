"""Lists, dicts, sets and deques as arguments, results and globals."""

import collections
import copy
import pickle
import sys
import threading

import numpy as np
import pytest

import jibe

Point = collections.namedtuple("Point", "x y")
same = jibe.jit(lambda x: x)
copied = jibe.jit(lambda x: x.copy())

SAMPLES = [
    [],
    [True, False],
    [1.5, None],
    ["a", "é", "😀", "a\0b", "x" * 1000],
    [b"", b"\0"],
    [[1], [], [2, 3]],
    [(np.int8(1), 2j, "a", np.float32(0.5), None)],
    [Point(1, [2.5])],
    [slice(1, None)],
    {"a": [1.5], "b": []},
    {(1, "a"): {2: None}},
    {3, 1, 2**62},
    {0.5},
    collections.deque([1, 2, 3], maxlen=3),
]


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda sample: repr(sample)[:30])
def test_a_container_goes_in_and_comes_back(sample):
    assert same(sample) is sample
    assert copied(sample) is not sample
    assert repr(copied(sample)) == repr(sample)


def test_arrays_keep_their_identity():
    arrays = [np.ones((2, 3)), np.zeros((3, 2)).T]

    @jibe.jit
    def extend(arrays, a):
        arrays[0][0, 0] = 5
        arrays.append(a)
        arrays.append(a + 1)
        arrays.reverse()

    extra, before = np.zeros((1, 1)), arrays.copy()
    extend(arrays, extra)
    assert [id(a) for a in arrays[1:]] == [id(extra), id(before[1]), id(before[0])]
    assert (arrays[0].tolist(), before[0][0, 0]) == ([[1.0]], 5)


def change_all(items, table, members, queue, fails):
    items[1] = 0.5
    table["new"] = table.pop("old")
    table["new"].append(len(items))
    members.remove(1)
    members.add(7)
    queue.appendleft(queue[-1])
    queue.appendleft(queue[-2])
    assert not fails


@pytest.mark.parametrize("fails", [False, True])
def test_the_caller_sees_changes(fails):
    given = [[10**10, 0], {"old": [], "kept": [1]}, {1, 2}, collections.deque("abc")]
    expected, inner, big = copy.deepcopy(given), given[1]["old"], given[0][0]
    for function, args in (change_all, expected), (jibe.jit(change_all), given):
        try:
            function(*args, fails)
        except AssertionError:
            assert fails
    assert repr(given) == repr(expected)
    assert given[1]["new"] is inner
    assert given[0][0] is big


def test_one_object_stays_one():
    @jibe.jit
    def grow(first, second):
        first.append(0.5)
        return len(second)

    for items in [], [1]:
        assert grow(items, items) == len(items)
        assert grow(items, [1]) == 1

    @jibe.jit
    def repeat(rows):
        rows[0].append(1)
        row = [len(rows[1])]
        return [row for _ in rows]

    rows = [[]] * 2
    result = repeat(rows)
    assert (rows, result, result[0] is result[1]) == ([[1], [1]], [[1], [1]], True)


def test_a_kernel_that_only_reads_writes_nothing_back():
    items = [1, 2.5]

    class Meddle(jibe.Mode):
        def enter_nested(self, op, args, kwargs, where):
            items[2:] = [3]

    inner = jibe.jit(lambda items: sum(items))
    with Meddle():
        assert jibe.jit(lambda items: inner(items))(items) == 3.5
    assert repr(items) == "[1, 2.5, 3]"


def test_items_that_no_type_holds_are_refused():
    cycle = []
    cycle.append(cycle)
    for given, cause in [
        ([1, "a"], "none holds both int and str"),
        ([2**53 + 1, 0.5], "exactly"),
        ({1: object()}, "this object"),
        (cycle, "holds itself"),
        (type("Mine", (dict,), {})(), "no subclass"),
    ]:
        with pytest.raises(jibe.TypingError, match=cause):
            same(given)


def test_a_call_leaks_no_reference():
    array, word = np.ones(1), "some" + str(1)
    items = [(array, word)]
    before = [sys.getrefcount(each) for each in (items, array, word)]
    for _ in range(3):
        copied(items)
    assert [sys.getrefcount(each) for each in (items, array, word)] == before


def test_containers_in_jibes_form_pass_by_reference():
    @jibe.jit
    def note(table, key, a):
        table.setdefault(key, []).append(a)
        return table[key], [len(k) for k in table]

    table, a = jibe.Dict(), np.zeros(2)
    note(table, "a", a)
    arrays, lengths = note(table, "a", a)
    assert table.spelling == "dict[str, list[f64[::1]]]"
    assert arrays is table["a"]
    assert arrays[1] is a
    assert same(table) is table
    assert repr(lengths) == "[1]"

    rows = jibe.List([[]])
    rows[0].append(2)
    assert jibe.jit(lambda rows: rows[0][0])(rows) == 2
    with pytest.raises(TypeError, match="holds int cannot hold float"):
        rows[0].append(0.5)


def test_a_settled_type_narrows_numbers_but_keeps_their_sort():
    push = jibe.jit(lambda items, x: items.append(x))
    floats, integers = jibe.List(item=np.float32), jibe.List(item="i32")
    push(floats, 0.1)
    push(integers, 5)
    with pytest.raises(OverflowError):
        push(integers, 2**40)
    with pytest.raises(TypeError, match="its type is settled"):
        push(integers, 2.5)
    assert repr([*floats, *integers]) == repr([np.float32(0.1), np.int32(5)])


@pytest.mark.parametrize(
    ("kinds", "steps"),
    [
        (
            (list, jibe.List),
            "c += [3, 1, 2]; c.insert(-1, 9); c[1:2] = [7, 7]; del c[::3]; c.sort(); c *= 2; "
            "r = c.pop(), c.index(7), list(c[::-1]), 9 in c, c < [99], c == c + []",
        ),
        (
            (dict, jibe.Dict),
            "c.update(a=1, b=2, c=3); del c['a']; c |= {'a': 4}; "
            "r = c.popitem(), c.get(5), object() in c, c.setdefault('z', 0), list(c.items())",
        ),
        (
            (set, jibe.Set),
            "c.update([1, 2, 3]); c.discard(8); c ^= {3, 4}; c.difference_update([1]); "
            "r = 2.0 in c, c <= {2, 4}, sorted(c | {0}), c.issuperset([2])",
        ),
        (
            (collections.deque, jibe.Deque),
            "c.extend('abc'); c.appendleft('z'); c.rotate(2); r = c.popleft(), c[-1], c.maxlen",
        ),
    ],
)
def test_they_behave_as_the_built_in_ones(kinds, steps):
    expected, actual = [{"c": kind()} for kind in kinds]
    exec(steps, expected)
    exec(steps, actual)
    assert (actual["c"], actual["r"]) == (expected["c"], expected["r"])
    restored = pickle.loads(pickle.dumps(actual["c"]))
    assert (restored, restored.spelling) == (expected["c"], actual["c"].spelling)


def test_threads_may_share_one():
    grow = jibe.jit(lambda items: items.append(str(len(items))))
    items = jibe.List(item=str)

    def work():
        for _ in range(500):
            grow(items)
            items.append(items[-1])

    threads = [threading.Thread(target=work) for _ in range(3)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert len(items) == 3000


def test_a_global_is_never_stale_and_never_changed():
    table, members = {"a": [1]}, {1}
    read = jibe.jit(lambda key: sum(table[key]) + (2 in members))
    assert read("a") == 1
    table["a"].append(10)
    assert read("a") == 11
    table["b"] = [5]
    members.add(2)
    assert read("b") == 6
    with pytest.raises(jibe.TypingError, match="cannot change a global"):
        jibe.jit(lambda: table["a"].append(1))()
    shared = jibe.List([1])
    with pytest.raises(jibe.TypingError, match="pass it as an argument"):
        jibe.jit(lambda: shared[0])()


def test_overloads_and_signatures_name_container_types():
    @jibe.jit
    def pick(items):
        return 0

    @jibe.overload(pick, target="cpu")
    def pick_strings(items: "list[str]"):
        return 1

    assert [pick(items) for items in ([1], ["a"], {"a"})] == [0, 1, 0]
    assert copied.result_type("dict[str, list[int | None]]") == "dict[str, list[int | None]]"
    assert repr(jibe.jit("list[float](int)")(lambda n: [n])(1)) == "[1.0]"
