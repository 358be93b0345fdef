"""Rebinding what a kernel uses takes effect at the next call."""

import collections
import enum
import functools
import gc
import random
import sys
import types
import weakref

import numpy as np
import pytest

import jibe
from jibe import jit

SOURCE = """
    import jibe
    SCALE = 2
    def helper(x): return x * SCALE
    @jibe.jit
    def callee(x): return helper(x)
    @jibe.jit
    def caller(x): return callee(x) + abs(x)
"""


@pytest.fixture
def module(write_module):
    module = write_module(SOURCE)
    assert module.caller(1) == module.caller(1) == 3
    return module


def test_a_global_of_a_callee(module):
    for scale in (5, 0.5, 2):
        module.SCALE = scale
        assert module.caller(1) == scale + 1


def test_a_rebinding_that_another_kernel_noticed_first(module):
    module.SCALE = 7
    assert module.callee(1) == 7
    module.SCALE = 2
    assert (module.caller(1), module.callee(1)) == (3, 2)


def test_a_callee(module):
    module.helper = lambda x: 100
    assert module.caller(1) == 101
    module.callee = jit(lambda x: -1)
    assert module.caller(1) == 0


def test_shadowing_a_builtin_and_undoing_that(module):
    module.abs = lambda x: 50
    assert module.caller(1) == 52
    del module.abs
    assert module.caller(1) == 3


def test_deleting_a_global_and_defining_it_late(module):
    del module.SCALE
    with pytest.raises(jibe.TypingError, match="SCALE"):
        module.caller(1)
    module.SCALE = 9
    assert module.caller(1) == 10


def test_other_changes_compile_nothing(module, unique):
    compiled = []
    with jibe.register_target(unique, check_kernel=compiled.append), jibe.switch_target(unique):
        module.caller(1)
        count = len(compiled)
        module.UNRELATED = 1
        module.SCALE = module.SCALE
        jit(lambda: abs(1)).py_func()
        module.caller(1)
    assert len(compiled) == count > 0


def test_an_attribute_of_a_module(module):
    kernel = jit(lambda: module.SCALE + module.helper(10))
    assert kernel() == 22
    module.SCALE = 3
    assert kernel() == 33


def test_an_attribute_of_a_class():
    class Settings:
        size = 1

    class Colour(enum.IntEnum):
        RED = 10

    kernel = jit(lambda: Settings.size + Colour.RED)
    assert kernel() == 11
    Settings.size = 2
    assert kernel() == 12


def test_a_closure_variable():
    @jit
    def read():
        return step

    with pytest.raises(NameError, match="step"):
        read()
    for step in (1, 2.5, (1, 2), "text", None):
        assert read() == step


def test_a_global_of_a_kernel_that_is_an_argument(module):
    apply = jit(lambda f, x: f(x))
    assert apply(module.callee, 1) == 2
    module.SCALE = 4
    assert apply(module.callee, 1) == 4


def test_a_global_of_an_overload(module, unique):
    @jit
    def declared(x): ...

    entry = getattr(jibe.ops, unique).scale
    jibe.register_overload(declared, module.callee)
    through_kernel = jit(lambda x: declared(x))
    assert through_kernel(1) == 2
    module.SCALE = 3
    assert through_kernel(1) == 3

    text = f"import jibe\ndef f(x): return jibe.ops.{unique}.scale(x)"
    through_text = jibe.compile(text, trusted=True).f
    with jibe.register_overload(entry, module.callee):
        assert through_text(1) == entry(1) == 3
        module.SCALE = 4
        assert through_text(1) == entry(1) == 4


def test_a_global_of_a_retargets_replacement(module):
    original = jit(lambda x: 0)
    assert module.callee(1) == 2
    with jibe.Retarget("cpu", lambda kernel: module.callee if kernel is original else kernel):
        assert original(1) == 2
        module.SCALE = 6
        assert original(1) == 6


def test_a_global_array_is_shared_and_can_be_rebound():
    table = np.arange(3.0)
    read = jit(lambda i: table[i])
    assert read(1) == 1
    table[1] = 7
    assert read(1) == 7
    table = np.arange(10, 15)
    assert read(4) == 14


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_global_array_that_changes_in_place():
    table = np.arange(4.0)
    held = collections.namedtuple("Held", "table")(table)
    kernels = jit(lambda: table.copy()), jit(lambda: held.table.copy())
    changes = (
        lambda: None,
        lambda: table.resize(100_000, refcheck=False),
        lambda: setattr(table, "shape", (2, -1)),
        lambda: setattr(table, "dtype", np.int64),
    )
    for change in changes:
        change()
        for kernel in kernels:
            np.testing.assert_array_equal(kernel(), table, strict=True)

    @jit
    def write():
        table[0, 0] = 1

    write()
    table.flags.writeable = False
    with pytest.raises((ValueError, jibe.TypingError), match="read-only"):
        write()


def test_a_returned_global_array_outlives_the_kernel():
    table = np.arange(3.0)
    original = weakref.ref(table)
    kernel = jit(lambda: table)
    result = kernel()
    assert np.shares_memory(result, table)
    table = kernel = None
    gc.collect()
    assert original() is not None and result.tolist() == [0, 1, 2]


def test_a_replaced_global_is_let_go():
    table = np.zeros(3)
    original = weakref.ref(table)
    read = jit(lambda: table[0])
    read()
    table = np.ones(3)
    assert read() == read() == 1
    assert original() is None


def test_the_items_of_a_list():
    rows = [[1, 2], [3]]
    read = jit(lambda: (rows[0][1], len(rows[1])))
    assert read() == read() == (2, 1)
    rows[0][1] = 2.5
    assert read() == (2.5, 1)
    rows[1].append(4)
    assert read() == (2.5, 2)


def test_kinds_of_constant():
    Point = collections.namedtuple("Point", "x y")
    origin, huge, dtype, maxsize = Point(1, 2.5), 2**64, np.dtype("f4"), sys.maxsize

    @jit
    def use(k):
        return Point(origin.y, k), k / huge, np.zeros(1, dtype)[0], maxsize

    assert use(2) == use.py_func(2)
    assert type(use(2)[0]) is Point and type(use(2)[2]) is np.float32


@pytest.mark.parametrize(
    "value", [collections.defaultdict(str), object()], ids=lambda value: type(value).__name__
)
def test_what_could_change_unseen_is_refused(value):
    with pytest.raises(jibe.TypingError, match=type(value).__name__):
        jit(lambda: value[0])()


@pytest.mark.parametrize(
    ("value", "advice"),
    [
        (random.Random(1).gauss, "the `random` module itself"),
        ((np.sin, np.cos), "jibe.ops.std.sin"),
        (functools.partial(max, 1), "plain Python functions"),
        (types.SimpleNamespace(), "tuples, containers"),
    ],
)
def test_a_refused_global_is_named_and_located(value, advice):
    with pytest.raises(jibe.TypingError, match=f"globals.py:.*`value` cannot be used: .*{advice}"):
        jit(lambda: value)()


def test_a_private_name_in_a_class_is_not_misread():
    __size, _Box__size = 1, 2

    class Box:
        short, full = lambda: __size, lambda: _Box__size

    with pytest.raises(jibe.TypingError, match="as _Box__size"):
        jit(Box.short)
    assert jit(Box.full)() == Box.short()
