"""Functions whose code or defaults are replaced, by hand or by IPython's autoreload."""

import collections
import gc
import pickle
import weakref

import pytest

import jibe
from jibe import jit


def double(x, step=0, *, scale=1):
    return (2 * x + step) * scale


def triple(x, step=0, *, scale=1):
    return (3 * x + step) * scale


@pytest.fixture
def function():
    def single(x, step=0, *, scale=1):
        return (x + step) * scale

    return single


def test_each_change_reaches_every_kind_of_caller(function):
    kernel, apply = jit(function), jit(lambda f, x: f(x))
    callers = [
        kernel,
        jit(lambda x: function(x)),
        jit(lambda x: kernel(x)),
        lambda x: apply(kernel, x),
        lambda x: jit(lambda x: function(x))(x),
        lambda x: jit(kernel)(x),
        lambda x: pickle.loads(pickle.dumps(kernel))(x),
        jibe.compile("def f(x): return g(x)", globals={"g": function}).f,
    ]
    changes = (
        lambda: None,
        lambda: setattr(function, "__code__", double.__code__),
        lambda: setattr(function, "__defaults__", (5,)),
        lambda: setattr(function, "__defaults__", (1, 2**62 / 2**61)),
        lambda: setattr(function, "__kwdefaults__", {"scale": 7}),
        lambda: function.__kwdefaults__.update(scale=11),
        lambda: setattr(function, "__code__", triple.__code__),
    )
    for change in changes:
        change()
        for caller in callers:
            assert caller(10) == caller(10) == function(10)
        callers.reverse()
    assert kernel() == function()
    del function.__kwdefaults__["scale"]
    with pytest.raises(TypeError, match="scale"):
        kernel(1)


def test_a_change_that_is_undone_before_the_caller_sees_it(function):
    kernel, original = jit(function), function.__code__
    caller = jit(lambda: kernel(10))
    assert caller() == caller() == 10
    function.__code__ = double.__code__
    assert kernel(10) == 20
    function.__code__ = original
    assert caller() == 10


def test_options_and_registrations_stay(function):
    kernel = jit(function, target="cpu")
    jibe.register_fake(kernel, lambda x: "faked")

    @jibe.overload(kernel)
    def real(x: float):
        return -1

    for code, expected in (double.__code__, 20), (triple.__code__, 30):
        kernel.py_func.__code__ = code
        assert (kernel(10), kernel(0.5), kernel(jibe.FakeArray(1))) == (expected, -1, "faked")
        assert kernel.target == "cpu"


def test_an_overload_follows_its_function(function, unique):
    declared, entry, overload = jit(lambda x: -1), getattr(jibe.ops, unique).f, jit(function)
    caller = jit(lambda x: declared(x) + entry(x))
    with (
        jibe.register_overload(declared, overload, "cpu"),
        jibe.register_overload(entry, overload),
    ):
        for code in double.__code__, triple.__code__, double.__code__:
            function.__code__ = code
            assert caller(10) == 2 * function(10)
    assert declared(10) == -1 and not jibe.is_registered(entry.name)


def test_an_unpickled_kernel_takes_new_defaults(function):
    copy = pickle.loads(pickle.dumps(jit(function)))
    copy.py_func.__defaults__ = (4,)
    assert copy(1) == 5


def test_code_without_source_refuses_only_the_calls_that_reach_it(function, unique):
    kernel, original = jit(function), function.__code__
    with jibe.register_overload(f"{unique}::f", kernel):
        exec("def hidden(x, step, *, scale):\n with x: pass", names := {})
        function.__code__ = names["hidden"].__code__
        assert jit(lambda: 1)() == 1
        for _ in range(2):
            with pytest.raises(jibe.TypingError, match="no source"):
                kernel(1, scale=2)
        function.__code__ = original
        assert kernel(1) == 1


def test_altered_code_is_not_taken_for_its_source():
    kernel = jit(lambda: 1)
    kernel.py_func.__code__ = kernel.py_func.__code__.replace(co_consts=(None, 2))
    assert kernel() == 2


def test_a_reloaded_kernel_is_freed_with_its_last_reference(function):
    kernel = jit(function)
    function.__code__ = double.__code__
    assert kernel(1) == 2
    gc.disable()
    try:
        reference = weakref.ref(kernel)
        del kernel
        assert reference() is None
    finally:
        gc.enable()


def test_the_defaults_of_a_named_tuple():
    Point = collections.namedtuple("Point", "x y", defaults=[1])
    make = jit(lambda: Point(0))
    assert make() == (0, 1)
    Point.__new__.__defaults__ = (2,)
    assert make() == (0, 2)


SHELL = r"""
    import os, pathlib, pickle, sys, time
    from IPython.core.interactiveshell import InteractiveShell
    sys.dont_write_bytecode = True
    shell = InteractiveShell.instance()
    path, edits = pathlib.Path("m.py"), 0

    def cell(text):
        outcome = shell.run_cell(text, store_history=True)
        outcome.raise_error()
        return outcome.result

    def save(text):
        global edits
        edits += 1
        path.write_text(text)
        os.utime(path, (time.time() + edits,) * 2)

    def edit(old, new):
        assert old in path.read_text()
        save(path.read_text().replace(old, new))

    save(sys.argv[1])
    cell("import jibe, pickle\n%load_ext autoreload\n%autoreload " + sys.argv[2])
    cell("import m\nfrom m import *")
"""

MODULE = """
import typing
import jibe, math
import numpy as np

SCALE = 10

class Pair(typing.NamedTuple):
    first: int
    second: int = 1

def helper(x, step=0):
    return np.abs(x) * SCALE + step

def later(x):
    return np.abs(x) + 7

@jibe.jit
def kernel(x):
    return helper(x) + 1

def pick(x): ...

@jibe.overload(pick)
def pick_integer(x: int):
    return 100

@jibe.jit
def choose(x): ...

@jibe.overload(choose)
def choose_integer(x: int):
    return 200

@jibe.overload("outside::op")
def outside(x):
    return 300
"""


# With `--full`, IPython always runs the module again. Otherwise it first tries to patch functions.
@pytest.mark.parametrize("setting", ["2", "2 --full"])
def test_autoreload(run_script, tmp_path, setting):
    script = r"""
    cell("caller = jibe.jit(lambda x: helper(x) + kernel(x))")
    everything = "kernel(1), m.kernel(1), caller(1), jibe.jit(lambda: helper(1))()"
    assert cell(everything) == (11, 11, 21, 10)
    edit("    return np.abs(x) * SCALE", "    x += 1\n    return np.abs(x) * SCALE")
    assert cell(everything) == (21, 21, 41, 20)
    assert cell("jibe.jit(later)(1)") == 8
    edit("step=0", "step=3")
    assert cell(everything) == (24, 24, 47, 23)
    edit("SCALE = 10", "SCALE = 100")
    edit("x += 1", "x += 2")
    assert cell(everything) == (304, 304, 607, 303)
    edit("helper(x) + 1", "helper(x) + 2")
    assert cell(everything) == (305, 305, 608, 303)
    assert cell("pickle.loads(pickle.dumps(kernel))(1)") == 305
    edit("@jibe.jit\ndef kernel", "@jibe.jit('f8(f8)')\ndef kernel")
    assert repr(cell("kernel(1).item()")) == "305.0"

    cell("both = jibe.jit(lambda x: (pick(x), choose(x)))")
    assert cell("both(0), jibe.ops.outside.op(0)") == ((100, 200), 300)
    edit("def pick(x): ...", "def pick(x, unused=0): ...")
    assert cell("import gc; gc.collect(); both(0)") == (100, 200)
    for old in "100\n\n@", "200", "300":
        edit(old, old.replace("00", "01"))
    assert cell("both(0), jibe.ops.outside.op(0)") == ((101, 201), 301)
    edit("_integer(x: int)", "_real(x: float)")
    assert cell("both(0.5), choose(0.5), jibe.jit(lambda: pick(0.5))()") == ((101, 201), 201, 101)
    assert cell("len(choose.overloads)") == 1

    cell("make = jibe.jit(lambda: Pair(0))")
    assert cell("make()") == (0, 1)
    edit("second: int = 1", "second: int = 2\n    third: int = 3")
    assert cell("make()") == cell("Pair(0)")
    assert "full" not in sys.argv[2] or cell("make()") == (0, 2, 3)
    """
    run_script(SHELL + script, MODULE, setting, IPYTHONDIR=str(tmp_path))
