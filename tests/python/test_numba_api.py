"""The package `jibe.numba`: its dispatcher, its types, and standing in for Numba."""

import collections
import io
import pickle
import subprocess
import sys
import threading

import numba
import numpy as np
import pytest

import jibe
import jibe.numba as nb
from jibe.numba import _spelling, types

Point = collections.namedtuple("Point", "x y")


def test_results_are_pythons_numbers():
    given = np.uint64(2**64 - 1), np.float32(0.5), (np.True_, Point(np.int8(1), np.complex64(1j)))
    assert repr(nb.njit(lambda x: x)(given)) == f"({2**64 - 1}, 0.5, (True, Point(x=1, y=1j)))"


def test_globals_are_frozen_at_the_first_call_and_arrays_are_copied():
    table, scale = np.ones(2), 1
    read = nb.njit(lambda: table[0] * scale)
    scale = 2
    assert read() == 2
    table[0], scale = 5, 3
    assert read() == nb.njit(lambda: read())() == 2
    read.recompile()
    assert read() == 15
    with pytest.raises(ValueError, match="read-only"):
        nb.njit(lambda: table.fill(0))()


def test_signatures_freeze_at_the_decorator_and_in_callees():
    modulus = 256
    reduce = nb.njit(lambda x: x % modulus)
    kernel = nb.njit("int64(int64)")(lambda x: reduce(x) + modulus)
    modulus = 16
    assert kernel(300) == 44 + 256


def test_a_global_may_be_defined_after_a_call_that_missed_it():
    exec("def f(): return LATE", names := {})
    kernel = nb.njit(names["f"])
    with pytest.raises(nb.TypingError, match="LATE"):
        kernel()
    names["LATE"] = 3
    assert kernel() == 3


def test_an_undecorated_function_is_refused():
    with pytest.raises(nb.core.errors.NumbaError, match="dumps is a plain Python function"):
        nb.njit(lambda: dumps(1))()


def dumps(x):
    return x


def test_the_dispatcher_lists_and_compiles_signatures():
    half = nb.njit(lambda x, y=2: x / y)
    half(np.ones(2, np.float32), 2)
    entry = half.compile((nb.int8, nb.float32))
    assert set(half.signatures) == {(nb.float32[::1], nb.int64), (nb.int8, nb.float32)}
    assert half.overloads[nb.int8, nb.float32].signature.return_type == nb.float32
    assert entry(257, 4) == 0.25 and half.py_func(1) == 0.5
    assert "define" in half.inspect_llvm((nb.int8, nb.float32))
    half.inspect_types(text := io.StringIO())
    assert "<lambda> (int8, float32)" in text.getvalue()
    with pytest.raises(nb.TypingError):
        half.compile((nb.none, nb.none))
    half.disable_compile()
    assert half(3.9, 2) == 1.5
    with pytest.raises(RuntimeError, match="disabled"):
        half.compile("(f8, f8)")


def test_options_are_checked_and_can_be_changed():
    with pytest.raises(KeyError, match="fastmaths"):
        nb.njit(fastmaths=True)(dumps)
    kernel = nb.njit(lambda x: 1 // x)
    kernel.targetoptions["error_model"] = "numpy"
    kernel.recompile()
    assert kernel(0) == 0


def test_optional_omitted_and_function_types():
    function = types.FunctionType(nb.int64(nb.int64))
    choose = nb.njit([(function, nb.optional(nb.float64), types.Omitted(4))])(
        lambda f, x, n=4: f(n) if x is None else x
    )
    double = nb.njit(lambda n: 2 * n)
    assert choose(double, None) == 8 and repr(choose(double, 3)) == "3.0"


def test_literals():
    @nb.njit
    def total(items, n):
        s = 0.0
        for item in nb.literal_unroll(items):
            s += np.sum(item)
        return s, len((0,) * nb.literally(n))

    assert total((np.ones(2), np.arange(3)), 3) == (5.0, 3)


def test_a_pickle_keeps_the_rules_and_the_signatures():
    scale = np.uint8(200)
    copy = pickle.loads(pickle.dumps(nb.njit("(uint8,)")(lambda x: x * scale)))
    assert repr(copy(456)) == "40000" and copy.signatures == [(nb.uint8,)]


VALUES = [True, 1, 2**63, 0.5, np.float32(1), 1j, None, "a", (1, 2), (1, 0.5), Point(1, 2), ()]
VALUES += [np.ones((2, 3)).T, np.ones(4, "u2")[::2], np.broadcast_to(1, 3), np.dtype("i1")]


@pytest.mark.parametrize("value", VALUES, ids=repr)
def test_types_are_numbas(value):
    ours, theirs = nb.typeof(value), numba.typeof(value)
    assert (str(ours), type(ours).__name__) == (str(theirs), type(theirs).__name__)
    for name in "Number Integer Float Boolean Array BaseTuple".split():
        classes = getattr(types, name), getattr(numba.types, name)
        assert isinstance(ours, classes[0]) == isinstance(theirs, classes[1])
    assert _spelling.read(_spelling.spell(ours)) == ours == pickle.loads(pickle.dumps(ours))


def test_internals_can_be_imported_and_registered_with_but_not_used():
    from jibe.numba.core.datamodel import models
    from jibe.numba.core.imputils import impl_ret_borrowed, lower_builtin

    class Model(models.StructModel): ...

    assert lower_builtin(Model, types.Any)(dumps) is dumps
    for use in impl_ret_borrowed, nb.njit(lambda: impl_ret_borrowed()):
        with pytest.raises(jibe.TypingError, match="numba.core.imputils.impl_ret_borrowed"):
            use()
    assert not hasattr(nb, "generated_jit") and not nb.cuda.is_available()
    with pytest.raises(nb.cuda.CudaSupportError):
        nb.cuda.jit(dumps)[1, 1]()


def test_install_refuses_once_numba_is_imported():
    with pytest.raises(RuntimeError, match="imported already"):
        nb.install()


PROGRAM = """
import importlib.metadata, multiprocessing, os, subprocess, sys
import numba.core.types
from numba.np.numpy_support import as_dtype

def describe():
    return numba.njit(lambda x: x + x)(True), numba.__name__, numba.get_num_threads()

if __name__ == "__main__":
    assert numba.core.types is numba.types and "llvmlite" not in sys.modules
    assert importlib.metadata.version("numba") == numba.__version__
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert pool.apply(describe) == describe() == (2, "jibe.numba", 3)
    child = "import numba, sys; print(numba.__name__, numba.njit(abs_ := lambda: 0) is abs_)"
    subprocess.run([sys.executable, "-c", child], env=os.environ | {"NUMBA_DISABLE_JIT": "1"})
    print(sys.argv[1:])
"""


def test_running_a_program_covers_its_workers(tmp_path, monkeypatch):
    (tmp_path / "program.py").write_text(PROGRAM)
    monkeypatch.setenv("NUMBA_NUM_THREADS", "3")
    command = [sys.executable, "-m", "jibe.numba", tmp_path / "program.py", "-m"]
    assert subprocess.check_output(command, text=True) == "jibe.numba True\n['-m']\n"


def test_typed_containers_convert_what_they_are_given():
    pair = types.UniTuple(nb.int16, 2)

    @nb.njit
    def fill(given, table):
        singles, pairs = nb.typed.List.empty_list(nb.float32), nb.typed.List.empty_list(pair)
        rows, counts = (
            nb.typed.List.empty_list(nb.int8[::1]),
            nb.typed.Dict.empty(nb.int32, nb.int8),
        )
        singles.append(0.1)
        pairs.append((1, 2.5))
        rows.append(np.ones(2, np.int8))
        counts[3] = 4.5
        given.append(len(table) + 0.5)
        table[7] = 1.5
        return singles[0], pairs[0], rows[0].sum(), counts[3], len(nb.typed.List(given))

    given, table = nb.typed.List([5]), nb.typed.Dict.empty(nb.int64, nb.float64)
    assert fill(given, table) == (float(np.float32(0.1)), (1, 2), 2, 4, 2)
    assert given == [5, 0] and table == {7: 1.5}
    assert nb.typeof(table) == types.DictType(nb.int64, nb.float64)


def test_python_iterates_over_a_generator_lazily():
    @nb.njit
    def countdown(state, step=1):
        while True:
            yield state[0], state * 2
            state[0] -= 6 // step

    state = np.array([100], np.int8)
    items = countdown(state, step=2)
    assert repr(next(items)) == "(100, array([200]))"
    state[0] = 10
    assert next(items)[0] == 7
    items.close()
    with pytest.raises(ZeroDivisionError):
        list(countdown(state, 0))
    assert nb.njit(lambda: next(countdown(np.ones(1)))[0])() == 1
    for thread in threading.enumerate():
        if thread.name == "jibe-generator":
            thread.join(10)
            assert not thread.is_alive()


def make_bag(package):
    @package.experimental.jitclass([("weights", package.float32[:]), ("count", package.uint8)])
    class Bag:
        scale: float

        def __init__(self, n):
            self.weights = np.ones(n, np.float32)
            self.count = 250
            self.scale = 2

        @property
        def total(self):
            return self.weights.sum() * self.scale

        def add(self, n):
            self.count += n
            return self.count * self.count

        @staticmethod
        def twice(x):
            return x + x

    bag = Bag(3)
    bag.scale = 1
    grow = package.njit(lambda given: (given.add(3), Bag(2).total))
    return bag.add(10), grow(bag), bag.count, bag.scale, bag.total, Bag.twice(True)


def test_jitclass():
    assert repr(make_bag(nb)) == "(16, (49, 4.0), 7, 1.0, 3.0, 2)"


def test_structref():
    from jibe.numba.experimental import structref

    @structref.register
    class PairType(types.StructRef): ...

    class Pair(structref.StructRefProxy):
        def __new__(cls, name, values=(1, 2)):
            return structref.StructRefProxy.__new__(cls, name, np.array(values))

    structref.define_proxy(Pair, PairType, ["name", "values"])

    @nb.njit
    def swap(pair):
        made = Pair(pair.values, pair.name)
        pair.values = pair.values * 2
        return made

    pair = Pair("a")
    swapped = swap(pair)
    assert type(swapped) is Pair and swapped.values == "a"
    assert (swapped.name.tolist(), pair.values.tolist()) == ([1, 2], [2, 4])


def test_a_key_that_its_type_would_round_is_not_lost():
    @nb.njit
    def is_found(key):
        table = nb.typed.Dict.empty(nb.int64, nb.float64)
        table[key] = 1.0
        return key in table

    assert is_found(2.0)
    with pytest.raises(ValueError, match="convert it first"):
        is_found(2.5)
