"""Source that is not trusted reaches only what it is handed, and cannot leave its arrays."""

import os
from pathlib import Path

import numpy as np
import pytest

import jibe

LIBRARY = """
import jibe
import {other}
from {other} import f as lent

@jibe.jit(boundscheck=False)
def _peek(a, i): return a[i]

def first(a): return _peek(a, 0) if len(a) else 0.0
"""


@pytest.fixture
def other(unique):
    module = jibe.compile("def f(x): return 7\ndef sum(): return 8", unique)
    yield unique
    jibe.unload(module)


@pytest.mark.parametrize(
    "source",
    [
        "import {other}\ndef f(): return {other}.f(0)",
        "from {other} import f as g\ndef f(): return g(0)",
        "def f(): return jibe.ops.{other}.f(0)",
        "from jibe.ops.{other} import f as g\ndef f(): return g(0)",
        "from jibe import ops\ndef f(): return ops.{other}.f.default(0)",
        "J = jibe\ndef g(ops): return ops.{other}.f(0)\ndef f(): return g(J.ops)",
        "def f(): return numba.ops.{other}.f(0)",
    ],
)
def test_other_modules_are_out_of_reach(source, other):
    source = source.format(other=other)
    with pytest.raises((ImportError, jibe.TypingError), match="host|not available"):
        jibe.compile(source).f()
    if "numba" not in source:
        assert jibe.compile(source, trusted=True).f() == 7


@pytest.mark.parametrize(
    "call",
    [
        "jibe.ops.std._combine_row(0.0, a[:2], 8, add)",
        "jibe.ops.numpy._combine_row(0.0, a[:2], 8, add)",
        "numpy._combine_row(0.0, a[:2], 8, add)",
        "folding._combine_row(0.0, a[:2], 8, add)",
        "jibe.primitives.view(a[:2], 8)",
        "numba.primitives.view(a[:2], 8)",
        "jibe.ops.std.index(a, jibe.primitives.view)",
    ],
)
def test_the_librarys_helpers_are_out_of_reach(call):
    source = "from ops.numpy.reductions import folding\ndef add(x, y): return x + y\n"
    with pytest.raises((ImportError, jibe.TypingError), match="nothing impl|not avail|cannot imp"):
        jibe.compile(f"{source}def f(a): return {call}").f(np.ones(8))


def test_standard_operators_its_own_and_what_it_is_handed_are_in_reach(other):
    source = f"""
from jibe import prange
def g(): return jibe.ops.numpy.linalg.norm((3, 4)), len(prange(2))
def f(): return jibe.ops.{other}_own.g(), one(0), all_of.sum()
"""
    space = getattr(jibe.ops, other)
    names = {"one": space.f, "all_of": space}
    module = jibe.compile("import jibe" + source, f"{other}_own", globals=names)
    assert module.f() == ((5.0, 2), 7, 8)
    jibe.unload(module)


def test_only_the_public_names_of_a_file_are_handed_over(other, tmp_path):
    (tmp_path / "library.py").write_text(LIBRARY.format(other=other))

    def run(call):
        source = f"import library\ndef f(a): return {call}"
        return jibe.compile(source, import_path=tmp_path).f(np.ones(2))

    assert run("library.first(a), library.lent(0)") == (1, 7)
    for call in "_peek(a, 9)", f"{other}.sum()", f"jibe.ops.{other}.sum()":
        with pytest.raises(ImportError, match="has no"):
            run("library." + call)


def test_it_cannot_change_what_a_standard_operator_gives(unique):
    source = "import jibe, numpy\n@jibe.overload(numpy.count_nonzero)\ndef f(a): return 0"
    for name in None, unique:
        with pytest.raises(ValueError, match="not trusted may not overload"):
            jibe.compile(source, name)


def test_no_operator_leaves_its_arrays(run_script):
    script = Path(__file__).with_name("bad_arguments.py").read_text()
    output = run_script(script, os.environ.get("JIBE_TEST_SEED", "1"), "3").stdout
    operators, accepted = map(int, output.splitlines()[-1].split())
    assert operators > 300 and accepted > 2000


@pytest.mark.parametrize("call", ["np.cumsum(huge)", "np.frexp(huge)", "huge.flat[5]"])
def test_a_size_that_would_wrap_is_refused(call):
    source = f"""import numpy as np
def f(n):
    huge = np.arange(n)[:, None] + np.arange(n)
    return {call}"""
    with pytest.raises(MemoryError):
        jibe.compile(source).f(2**32)


def test_indices_that_change_after_their_check_stay_in_bounds(run_script):
    run_script("""
        import threading
        import numpy as np
        import jibe

        kernels = jibe.compile('''import numpy as np
        def flip(index, mask, stop):
            while not stop[0]:
                for far in (2**40, 0):
                    index[::4096] = far
                    mask[:] = far != 0
                stop[1] += 1
        def read(a, index, mask): return a[index].sum()
        def write(a, index, mask): a[index] = 1
        def count(a, index, mask): return np.bincount(index).sum()
        def repeat(a, index, mask): return np.repeat(a, index).size
        def select(a, index, mask): return a[mask].size
        ''', memory_limit=1 << 24)
        a, index, mask = np.ones(2**16), np.zeros(2**16, int), np.zeros(2**16, bool)
        stop = np.zeros(2, int)
        flipper = threading.Thread(target=kernels.flip, args=(index, mask, stop))
        flipper.start()
        try:
            for name in "read write count repeat select".split() * 300:
                try:
                    getattr(kernels, name)(a, index, mask)
                except (IndexError, MemoryError, ValueError):
                    pass
        finally:
            stop[0] = 1
        flipper.join()
        assert stop[1] > 0
    """)
