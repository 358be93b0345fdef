"""Names, host functions, fakes and `jibe.ops`."""

import copy
import gc
import inspect
import pickle
import pydoc
import weakref

import numpy as np
import pytest

import jibe
from jibe import FakeArray, jit, register, register_fake, switch_target


@pytest.fixture
def op(unique):
    return getattr(jibe.ops, unique).op


def test_a_handle_comes_before_and_outlives_its_implementation(op):
    for answer in (1, 2):
        assert not jibe.is_registered(op.name)
        with pytest.raises(Exception, match=op.name):
            op()
        with register(op.name + ".default", lambda answer=answer: answer):
            assert jibe.is_registered(op.name) and op() == answer


def test_a_malformed_name():
    with pytest.raises(ValueError, match="namespace"):
        register("bare", print)


def test_a_dropped_handle_leaves_the_registration(op):
    register(op, lambda: 1)
    gc.collect()
    assert op() == 1


def test_a_released_function_is_let_go(op):
    def function():
        return 1

    reference = weakref.ref(function)
    with register(op, function):
        op()
    del function
    assert reference() is None


def test_a_host_function_gets_and_gives_the_very_objects(op):
    register(op, lambda *args, **kwargs: (args, kwargs))
    objects = (np.zeros(2), [1], 2**100, np.float32, np.zeros(2, ">f8"), b"x", print, op)
    args, kwargs = op(*objects, key=objects)
    assert all(a is b for a, b in zip(args, objects, strict=True))
    assert kwargs["key"] is objects


def test_a_host_functions_exception_arrives_as_it_is(op):
    error = LookupError("mine")

    @register(op)
    def fails():
        raise error

    with pytest.raises(LookupError) as raised:
        op()
    assert raised.value is error and raised.traceback[-1].name == "fails"


def test_a_host_function_wins_on_its_target_and_below(op, unique):
    jibe.register_overload(op, lambda: "kernel", "custom_cpu")
    jibe.register_overload(op, lambda: "kernel", "cpu")
    with register(op, lambda: "host", target="fast"), jibe.register_target(unique, "fast"):
        with pytest.raises(ValueError, match=op.name):
            register(op, print, target="fast")
        assert op() == "kernel"
        with switch_target(unique):
            assert op() == "host"
    with register(op, jibe.current_target), switch_target("custom_cpu"):
        assert op() == "custom_cpu"


def test_a_kernel_never_bypasses_a_host_function(op):
    jibe.register_overload(op, lambda: 1)
    caller = jit(lambda: op())
    assert caller() == 1
    with register(op, lambda: 2), pytest.raises(jibe.TypingError, match="host function"):
        caller()


def test_fake_arrays():
    fake = FakeArray((2, 3), np.float32)
    assert (fake.shape, fake.strides, fake.ndim, fake.size) == ((2, 3), (12, 4), 2, 6)
    assert FakeArray.like(np.zeros((2, 3)).T).strides == (8, 24)
    assert repr(pickle.loads(pickle.dumps(fake))) == "FakeArray((2, 3), 'float32', strides=(12, 4))"
    for bad in [((-1,),), ((1,) * 9,), ((2, 2), "f8", (8,)), (2**60,)]:
        with pytest.raises(ValueError):
            FakeArray(*bad)
    with pytest.raises(jibe.TypingError, match="float16"):
        FakeArray(1, "f2")


def test_the_newest_fake_wins(op):
    fake = FakeArray(3)
    with register_fake(op, lambda a: FakeArray(a.size + 1)) as older:
        with register_fake(op, lambda a: FakeArray(a.size * 3, a.dtype)):
            assert op(fake).shape == (9,)
        assert op(fake).shape == (4,)
        with register_fake(op, lambda a: 0):
            older.release()
            assert op(fake) == 0


def test_the_checker_reports_each_difference(op):
    register(op, lambda a, scale=1: np.asfortranarray(a * scale))
    sample = np.zeros((2, 3))
    with register_fake(op, lambda a, scale=1: FakeArray(a.shape, a.dtype, (8, 16))):
        assert jibe.check_fake(op, sample, scale=2) == []
    with register_fake(op, lambda a: FakeArray.like(a)):
        (difference,) = jibe.check_fake(op, sample)
        assert "strides" in difference
    with register_fake(op, lambda a: FakeArray(6, "f4")):
        assert len(jibe.check_fake(op, sample)) >= 2


def test_a_kernel_can_have_a_fake():
    kernel = jit(lambda a: a[0])
    register_fake(kernel, lambda a: "faked")
    assert (kernel(FakeArray(1)), kernel(np.ones(1))) == ("faked", 1)


def test_ops_keeps_its_handles(unique):
    namespace = getattr(jibe.ops, unique)
    assert namespace is getattr(jibe.ops, unique)
    assert namespace.f is namespace.f is namespace.f.default
    assert namespace.f.out is namespace.f.out and namespace.f.out.name == f"{unique}::f.out"
    for thing in (jibe.ops, namespace, namespace.f, namespace.f.out):
        assert pickle.loads(pickle.dumps(thing)) is thing
    assert copy.deepcopy(namespace.f) is namespace.f


def test_dir_lists_what_exists(unique):
    namespace = getattr(jibe.ops, unique)
    assert namespace.unimplemented and dir(namespace) == [] and unique not in dir(jibe.ops)
    register(f"{unique}::f.out", lambda: "out")
    register(f"{unique}::g", print)
    assert unique in dir(jibe.ops) and dir(namespace) == ["f", "g"]
    assert {"default", "out"} <= set(dir(namespace.f)) and "out" not in dir(namespace.g)
    assert namespace.f.out() == "out"


def test_dunder_look_ups_make_no_entries(op, unique):
    for thing in (jibe.ops, getattr(jibe.ops, unique), op):
        before = set(vars(thing))
        for name in ("__wrapped__", "__path__", "__array__", "_repr_html_"):
            assert not hasattr(thing, name)
        assert set(vars(thing)) == before


def test_an_operator_shows_its_docstring_and_signature(unique):
    jibe.compile("K = 2\ndef f(a, /, k=K, *rest, axis=None):\n    'Sums.'\n    return a", unique)
    namespace = getattr(jibe.ops, unique)
    assert namespace.f.__doc__ == "Sums."
    assert str(inspect.signature(namespace.f)) == "(a, /, k=K, *rest, axis=None)"
    assert "Sums." in pydoc.render_doc(namespace.f)

    @register(f"{unique}::g")
    def g(x, y=2):
        """Hosts."""

    assert (namespace.g.__doc__, str(inspect.signature(namespace.g))) == ("Hosts.", "(x, y=2)")


def repeat(a, count, axis=None):
    return a


MISFITS = [
    (lambda a: a, "too many positional"),
    (lambda a, count, extra: a, "missing .*'extra'"),
    (lambda a, count, axis: a, "missing .*'axis'"),
    (lambda a, count, *, extra: a, "missing .*'extra'"),
    (lambda count, a: a, "'count' would be given the argument for 'a'"),
]


def define_by_text(op):
    return jibe.compile("def op(a, count, axis=None): return a", op.name.partition("::")[0])


DEFINERS = [
    lambda op: register(op, repeat),
    lambda op: jibe.register_overload(op, repeat),
    define_by_text,
]


@pytest.mark.parametrize(("fake", "mismatch"), MISFITS)
@pytest.mark.parametrize("define", DEFINERS)
def test_a_fake_that_does_not_fit_is_refused_whichever_comes_first(op, define, fake, mismatch):
    message = rf"fake .*{op.name}.*\(a, count, axis=None\): {mismatch}"
    with register_fake(op, fake), pytest.raises(TypeError, match=message):
        define(op)
    assert not jibe.is_registered(op.name)
    define(op)
    with pytest.raises(TypeError, match=message):
        register_fake(op, fake)


@pytest.mark.parametrize(("function", "mismatch"), MISFITS)
def test_a_fake_or_host_function_that_does_not_fit_a_def(op, function, mismatch):
    kernel = jit(repeat)
    for add in register, register_fake:
        with pytest.raises(TypeError, match=mismatch):
            add(kernel, function)
    assert kernel(FakeArray(3), 1).shape == (3,)
    with register(op, function), pytest.raises(TypeError, match=f"host function .*{mismatch}"):
        define_by_text(op)


@pytest.mark.parametrize(
    "fake", [lambda x, n: 1, lambda *args, **kwargs: 1, lambda a, count, axis=0, more=0: 1]
)
def test_a_fake_that_fits(fake):
    kernel = jit(repeat)
    register_fake(kernel, fake)
    assert kernel(FakeArray(3), 2) == 1


def test_any_number_of_parameters_fits_an_operator_that_takes_any(op):
    register(op, lambda *args: 0)
    register_fake(op, lambda a, b: 1)
    assert op(FakeArray(1), 2) == 1


def test_a_rule_takes_four_arguments(op):
    with pytest.raises(TypeError, match=r"rule .*\(mode_or_class, op, args, kwargs\): too many"):
        jibe.register_rule(op, jibe.Mode, lambda op, args, kwargs: 0)
    assert jibe.find_rule(op, jibe.Mode) is None
