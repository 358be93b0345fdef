"""What keeps its class, its type or its object on the way between Python and a kernel."""

import copy
from collections import Counter, OrderedDict, defaultdict, deque

import numpy as np
import pytest

import jibe

copied = jibe.jit(lambda x: x.copy())


def check(function, *args):
    """The result and the arguments afterwards must be CPython's, types and all."""
    own = copy.deepcopy(args)
    assert repr((jibe.jit(function)(*args), args)) == repr((function(*own), own))


def tally(counts, ordered, groups, members):
    counts.update("aab")
    ordered.move_to_end("x")
    groups[counts["z"]].append(hash(members))
    made = defaultdict(float)
    made["a"] += 1
    return counts + counts, ordered.copy(), made, members | members, [Counter("aa")]


def test_the_classes_of_collections_go_in_and_come_back():
    ordered = OrderedDict(y=1, x=2, z=3)
    ordered.move_to_end("y")
    check(tally, Counter(a=1), ordered, defaultdict(list), frozenset([1]))
    assert copied.result_type("defaultdict(int)[str, int]") == "defaultdict(int)[str, int]"


def test_another_factory_is_refused():
    with pytest.raises(jibe.TypingError, match="its factory must be"):
        copied(defaultdict(lambda: 1))
    with pytest.raises(jibe.TypingError, match=r"write dict\(d\)"):
        jibe.jit(lambda: defaultdict(lambda: 1))()


def test_a_global_ordered_dict_is_never_stale():
    ordered = OrderedDict(a=1, b=2)
    keys = jibe.jit(lambda: list(ordered))
    assert keys() == ["a", "b"]
    ordered.move_to_end("a")
    assert keys() == ["b", "a"]


def store(items, at, x):
    items[at] = x


def push_again(items):
    items.pop()
    items.append(2.0)


@pytest.mark.parametrize(
    "args",
    [
        ([1, 1], 0, 1.0),
        ([1, 2, 2.5], 1, 2.0),
        ([0.0, 0.0], 1, -0.0),
        ([True, True], 1, 1),
        ([np.float32(0)] * 2, 1, np.float32(-0.0)),
        ([(1, "a"), (1, "a")], 0, (1.0, "a")),
        ({"a": 1, "b": 1}, "b", 1.0),
        (deque([1, 1]), 1, 1.0),
    ],
    ids=repr,
)
def test_only_what_is_stored_is_written_back(args):
    check(store, *args)


def test_an_item_that_is_removed_and_added_is_written_back():
    check(push_again, [1, 2])


def solve(x, options):
    for _ in range(options["n"]):
        x = x * options.get("rate", 2.0) + options.get("absent", 1)
    if x[0] > 100:
        return {"x": x, "steps": -1, "how it went": "badly", "log": [x[0]]}
    return {"x": x, "steps": options["n"], "how it went": options["name"], "log": [x[1], x[0]]}


def describe(key):
    options = dict(n=10, tol=0.5)
    rows = [{"i": i, "name": str(i)} for i in range(options["n"] // 4)]
    listed = [f"{name}={item}" for name, item in options.items()]
    wider = options | {"other": 1.5}
    same = options == {"tol": 0.5, "n": 10}, {"n": 10.0, "tol": 0.5} == options
    return options, rows, listed, repr(options), key in options, options[key], len(wider), same


def rescale(options):
    options["tol"] = 0.25


def changed(n):
    options = {"n": n, "tol": 0.5}
    alias = options if n else {"m": 1.5}
    rescale(alias)
    return options["tol"]


def test_a_dict_that_never_changes_keeps_unlike_values():
    check(solve, np.ones(2), {"n": 2, "rate": 0.5, "name": "well"})
    check(describe, "tol")
    check(changed, 1)
    check(lambda rows: [row["name"] * row["n"] for row in rows], [{"n": 2, "name": "a"}])
    check(lambda given: given["log"].append(given["n"]), {"n": 2, "log": [1]})
    with pytest.raises(jibe.TypingError, match="can only read it"):
        jibe.jit(rescale)({"n": 10, "tol": 0.5})


def test_a_global_dict_keeps_unlike_values():
    options = {"n": 3, "tol": 0.5}
    total = jibe.jit(lambda: sum(range(options["n"])))
    assert total() == 3
    options["n"] = 4
    assert total() == 6
    module = jibe.compile("O = {'n': 3, 'name': 'a'}\ndef f():\n    return O['name'] * O['n'], O")
    assert module.f() == ("aaa", {"n": 3, "name": "a"})


def test_a_global_whose_records_change_type_is_noticed():
    times = np.array([1], "M8[s]")
    first = jibe.jit(lambda: times[0])
    assert first() == np.datetime64(1, "s")
    times.dtype = "M8[D]"
    assert first() == np.datetime64(1, "D")


def fail(n):
    if n == 0:
        raise ValueError("bad size", n, np.float32(1.5))
    if n == 1:
        raise ValueError("(1, 2)")
    try:
        if n == 2:
            raise OSError(n, str(n))
    finally:
        n += 1
    return {frozenset([1]): 1}[frozenset([n])]


@pytest.mark.parametrize("n", range(4))
def test_an_exception_keeps_its_arguments(n, kernel=jibe.jit(fail)):  # noqa: B008
    with pytest.raises((ValueError, OSError, KeyError)) as expected:
        fail(n)
    with pytest.raises(expected.type) as actual:
        kernel(n)
    assert repr(actual.value.args) == repr(expected.value.args)


def test_a_comprehension_over_a_tuple_can_be_a_tuple():
    check(lambda t: (tuple(x for x in t), tuple([x * 2 for x in t]), (*[x for x in t],)), (1, "a"))
    with pytest.raises(jibe.TypingError, match="unpack it as in"):
        jibe.jit(lambda items: tuple(items))([1])


def test_a_string_takes_a_step_of_any_size():
    check(lambda s: (s[:: 2**70], s[:: -(2**70)], s[::-2]), "abc")


@pytest.mark.parametrize(
    "wrap",
    [lambda x: [x], lambda x: {1: x}, lambda x: {"n": 1, "a": x, "b": x}, lambda x: ([x],)],
)
def test_deep_nesting_is_refused(wrap):
    nested = []
    for _ in range(5000):
        nested = wrap(nested)
    with pytest.raises((jibe.TypingError, ValueError), match="nest"):
        copied(nested)


def test_a_dict_that_holds_itself_is_refused():
    cycle = {"n": 1}
    cycle["self"] = cycle
    with pytest.raises(jibe.TypingError, match="holds itself"):
        copied(cycle)


def override(options):
    more = {**options, "n": 3, "name": "a"}
    return more, options.copy(), dict(options), options | {"tol": 0.25, "more": True}


def test_a_copy_of_options_keeps_unlike_values():
    check(override, {"n": 1, "tol": 0.5})


def shift(table):
    del table[(0, 0)]
    for i in range(2, 40):
        table[i, i] = i
    return 5


def accumulate(keys):
    counts, sums, table = Counter(), defaultdict(float), {(0, 0): 0, (1, 1): 1}
    for key in keys:
        counts[key] += 1
        sums[key] += sums[key + "x"] + 0.5
    table[1, 1] += shift(table)
    table[2, 2] += table.pop((2, 2))
    return counts, sums, table


def test_an_entry_is_updated_whatever_happens_to_its_dict():
    check(accumulate, list("abacabad"))


def test_a_loop_takes_an_empty_tuple_for_a_missing_list():
    check(lambda table: [x for key in (1, 2) for x in table.get(key, ())], {1: [2, 3]})


def test_the_limits_on_types_say_what_to_write():
    with pytest.raises(jibe.TypingError, match="use an array or a tuple"):
        copied([np.datetime64(1, "s")])
    with pytest.raises(jibe.TypingError, match="use an array or a tuple"):
        jibe.jit(lambda a: [x for x in a])(np.zeros(2, np.float16))  # noqa: C416
    deep = "def deep(a):\n" + "    b = []; b.append(a); a = b\n" * 100 + "    return len(a)"
    with pytest.raises(jibe.TypingError, match="nest at most 64 deep"):
        jibe.compile(deep).deep(1)
