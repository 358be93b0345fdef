"""Modes, wrapped arrays and rules."""

import copy
import gc
import json
import weakref

import numpy as np
import pytest

import jibe
from jibe import Mode, active_mode, enable_mode, jit, register_rule


@jit
def five():
    return 5


@jit
def identity(x, y=None):
    return x


@jit
def outer(x):
    return identity(x) + five()


class Add(Mode):
    def dispatch(self, op, args, kwargs):
        return op(*args, **kwargs) + 1


class Double(Mode):
    def dispatch(self, op, args, kwargs):
        return op(*args, **kwargs) * 2


class Wrapped:
    @classmethod
    def __jibe_dispatch__(cls, op, args, kwargs):
        return cls.__name__


class Child(Wrapped):
    pass


class Other(np.ndarray):
    @classmethod
    def __jibe_dispatch__(cls, op, args, kwargs):
        return "Other"


class Declines:
    @classmethod
    def __jibe_dispatch__(cls, op, args, kwargs):
        return NotImplemented


def test_a_mode_sees_the_call():
    class Recorder(Mode):
        def dispatch(self, op, args, kwargs):
            self.seen = op, args, kwargs
            return super().dispatch(op, args, kwargs)

    a = np.zeros(1)
    with Recorder() as mode:
        assert identity(a, y=2) is a
    assert mode.seen[0] is identity and mode.seen[1][0] is a and mode.seen[2] == {"y": 2}


def test_pushed_modes_compose():
    with Double() as double, Add() as add:
        assert five() == 11
        assert (active_mode(), add.beneath, double.beneath) == (add, double, None)
        with pytest.raises((RuntimeError, ValueError), match="already"):
            double.__enter__()
        with copy.copy(add):
            assert five() == 12
    assert five() == 5 and active_mode() is None


def test_in_a_handler_the_mode_beneath_is_active():
    class Asks(Mode):
        def dispatch(self, op, args, kwargs):
            return active_mode(), self.beneath, jibe.current_target()

    with Double() as double, Asks(), jibe.switch_target("fast"):
        assert five() == (double, double, "fast")


def test_enabling_does_not_compose():
    add, double = Add(), Double()
    with enable_mode(double):
        for options in ({}, {"replace": add}, {"replace": double, "ignore_active": True}):
            with pytest.raises((RuntimeError, ValueError)), enable_mode(add, **options):
                pass
        for options in ({"replace": double}, {"ignore_active": True}):
            with enable_mode(add, **options):
                assert five() == 6
        with enable_mode(double):
            assert five() == 10 and active_mode() is double
        with enable_mode(None):
            assert five() == 5
        assert five() == 10


def test_a_handler_can_see_its_own_calls():
    class Countdown(Mode):
        def dispatch(self, op, args, kwargs):
            with self.reinstated():
                return 0 if args[0] == 0 else 1 + op(args[0] - 1)

    with Countdown() as mode:
        assert identity(5) == 5
        with pytest.raises(RecursionError):
            identity(-1)
        assert identity(2) == 2
        with pytest.raises((RuntimeError, ValueError)), mode.reinstated():
            pass


def test_the_guard(unique):
    op = getattr(jibe.ops, unique).f
    jibe.register(op, lambda x: "host")
    with Add(), jibe.no_dispatch():
        assert five() == 5 and op(Wrapped()) == "host"
    assert op(Wrapped()) == "Wrapped"


def test_an_error_leaves_the_stack_intact():
    class Fails(Mode):
        def dispatch(self, op, args, kwargs):
            if args:
                raise KeyError(args[0])
            return op()

    with Double(), Fails(), jibe.PassThroughMode(), Add() as top:
        with pytest.raises(KeyError, match="7"):
            identity(7)
        assert active_mode() is top and five() == 11
    assert identity(7) == 7


def test_a_mode_is_freed():
    with Add() as mode:
        five()
    reference = weakref.ref(mode)
    del mode
    gc.collect()
    assert reference() is None


def test_the_order_of_wrapped_arrays():
    other = np.zeros(1).view(Other)
    assert identity(Wrapped(), Child()) == "Child"
    assert (identity(other, Wrapped()), identity(Wrapped(), other)) == ("Other", "Wrapped")
    assert identity(Declines(), y=(1, Wrapped())) == "Wrapped"
    with pytest.raises(TypeError, match="Declines"):
        identity(Declines())


def test_a_wrapped_array_unwraps_itself():
    class Metres:
        def __init__(self, values):
            self.values = values

        @classmethod
        def __jibe_dispatch__(cls, op, args, kwargs):
            return cls(op(*(getattr(arg, "values", arg) for arg in args), **kwargs))

    assert outer(Metres(1)).values == 6


def test_a_wrapped_class_as_a_mode():
    for block in (enable_mode, jibe.push_mode):
        with block(Child):
            assert five() == "Child" and active_mode() is Child
    with pytest.raises(TypeError, match="neither"):
        enable_mode(int)


def test_the_order_of_dispatch(unique):
    class Sees(Mode):
        def dispatch(self, op, args, kwargs):
            return "mode"

    op = getattr(jibe.ops, unique).f
    jibe.register_overload(op, lambda a, b: "kernel")
    assert op(1, 2) == "kernel"
    jibe.register(op, lambda a, b: "host")
    jibe.register_fake(op, lambda a, b: "fake")
    fake = jibe.FakeArray(1)
    assert (op(1, 2), op(fake, 2), op(fake, Wrapped())) == ("host", "fake", "Wrapped")
    with Sees():
        assert op(fake, Wrapped()) == "mode"


def test_rules_are_for_an_exact_class():
    class AddMore(Add):
        pass

    def rule(receiver, op, args, kwargs):
        return receiver, op

    def second_rule(*args): ...

    with register_rule(five, Add, rule), register_rule(identity, Wrapped, rule):
        assert jibe.find_rule(five, Add) is rule and jibe.find_rule(five, AddMore) is None
        with pytest.raises(ValueError, match="(?s)rule.*second_rule|second_rule.*rule"):
            register_rule(five, Add, second_rule)
        with Add() as mode:
            assert five() == (mode, five) and identity(1) == 2
        with AddMore():
            assert five() == 6
        assert identity(Wrapped()) == (Wrapped, identity) and identity(Child()) == "Child"
    assert jibe.find_rule(five, Add) is None


def test_a_rule_for_a_shipped_mode():
    with register_rule(five, jibe.PassThroughMode, lambda mode, *call: mode):
        with jibe.PassThroughMode() as mode:
            assert five() is mode and identity(1) == 1


def test_a_mode_may_decline():
    class Shy(Mode):
        def dispatch(self, op, args, kwargs):
            return NotImplemented

    with Add(), Shy():
        assert five() == 6


def test_trace():
    lines = []
    with jibe.TraceMode(lines.append):
        identity(np.zeros((2, 3), np.float32))
        assert outer(1) == 6
    assert lines[0] == "identity(f32[2,3])"
    assert any("five" in line and "test_modes.py" in line for line in lines)


def test_profile():
    with jibe.ProfileMode() as profile:
        for k in range(3):
            outer(k)
    assert "outer" in profile.table() and "five" in profile.table()
    trace = json.loads(profile.chrome_trace())
    events = trace["traceEvents"] if isinstance(trace, dict) else trace
    assert sum(event["name"] == "outer" and event["ph"] in "XB" for event in events) == 3


def test_fake_mode(unique):
    factory = getattr(jibe.ops, unique).factory
    jibe.register(factory, lambda n: np.zeros(n))
    jibe.register_fake(factory, lambda n: jibe.FakeArray(n))
    with jibe.FakeMode():
        assert factory(10**12).shape == (10**12,)
    assert type(factory(2)) is np.ndarray


def test_a_mode_observes_nested_calls():
    class Observer(Mode):
        events = []

        def enter_nested(self, op, args, kwargs, where):
            self.events.append((op, identity(args), where))

        def leave_nested(self):
            self.events.append("left")

    with Observer() as observer:
        assert outer(1) == 6
    where = jibe.CallSite(__file__, outer.py_func.__code__.co_firstlineno + 2, "outer")
    assert observer.events == [(identity, (1,), where), "left", (five, (), where), "left"]
