import gc
import itertools

import numpy as np
import numpy.typing as npt
import pytest

import jibe
from jibe import jit, overload, register_overload, switch_target


def anything(x):
    return "any"


def integer(x: int):
    return "int"


def small(x: np.int8):
    return "int8"


def array(x: npt.NDArray[np.float64]):
    return "array"


def vector(x: "f64[:]"):  # noqa: F821
    return "vector"


def dense(x: "jibe.float64[::1]"):
    return "dense"


@pytest.fixture
def declared():
    @jit
    def declared(x): ...

    return declared


@pytest.mark.parametrize("step", [1, -1])
def test_the_most_specific_wins_in_any_order(declared, step):
    for function in [anything, integer, small, array, vector, dense][::step]:
        overload(declared)(function)
    gc.collect()
    arguments = [1.5, 1, np.uint8(1), np.int8(1), np.zeros((1, 1)), np.zeros(4)[::2], np.zeros(2)]
    assert list(map(declared, arguments)) == "any int int int8 array vector dense".split()


def test_the_nearest_target_beats_a_more_specific_signature(declared):
    overload(declared, target="cpu")(integer)
    overload(declared, target="fast")(anything)
    with switch_target("fast"):
        assert declared(1) == "any"
    assert declared(1) == "int"
    assert [target for target, _ in declared.overloads] == ["cpu", "fast"]


def test_a_tie_names_both():
    def pair(x, y): ...

    @overload(pair)
    def left(x: int, y):
        return 1

    @overload(pair)
    def right(x, y: int):
        return 2

    with pytest.raises(jibe.TypingError, match="(?s)left.*right|right.*left"):
        jit(pair)(1, 1)


def test_no_match_lists_the_candidates(declared):
    overload(declared)(integer)
    overload(declared, target="fast")(anything)
    with pytest.raises(jibe.TypingError) as raised:
        declared(1.5)
    assert all(word in str(raised.value) for word in ("integer", "anything", "fast"))


def test_kernels_call_an_operator_by_any_name():
    from jibe import ops

    entry = ops.overload_test.triple
    with register_overload("overload_test::triple", lambda x: 3 * x):
        assert jit(lambda x: jibe.ops.overload_test.triple(x))(1) == 3
        assert jit(lambda x: ops.overload_test.triple(x) + entry(x))(1) == 6


def test_adding_and_removing_reach_compiled_callers():
    def base(x):
        return "base"

    caller = jit(lambda x: base(x))
    assert caller(1) == "base"
    with register_overload(base, integer, "cpu"):
        assert caller(1) == "int"
    assert caller(1) == "base"


@pytest.mark.parametrize("order", list(itertools.permutations(range(3))))
def test_registrations_are_released_in_any_order(declared, order):
    names = ["any", "int", "int8"]
    handles = [register_overload(declared, function) for function in (anything, integer, small)]
    left = {0, 1, 2}
    for index in order:
        assert declared(np.int8(1)) == names[max(left)]
        handles[index].release()
        handles[index].release()
        left.remove(index)
    assert declared.overloads == []


def passes(x):
    pass


def elides(x): ...


def documents(x):
    """Does nothing."""


@pytest.mark.parametrize("function", [passes, elides, documents])
def test_an_empty_function_returns_none_until_it_has_an_overload(function):
    hook = jit(function)
    caller = jit(lambda: hook(0))
    for _ in range(2):
        assert hook(0) is caller() is jit(lambda: function(0))() is None
        with register_overload(hook, integer):
            assert hook(0) == caller() == "int"
            with pytest.raises(jibe.TypingError, match="only declares"):
                hook(0.5)
        with (
            jibe.register(hook, anything, target="fast"),
            pytest.raises(jibe.TypingError, match="only declares"),
        ):
            caller()


def test_an_empty_function_on_the_command_line(run_command, tmp_path):
    (tmp_path / "hooks.py").write_text("def hook(x): pass\ndef f(x): return hook(x) is None\n")
    assert run_command("run", "hooks.py", "f", "1") == "True\n"
    assert run_command("run", "hooks.py", "hook", "1").strip() in ("", "None")
