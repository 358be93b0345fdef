"""References and memory: nothing leaks, on errors too, and Python may shut down at any moment."""

import collections
import contextlib
import gc
import sys
import tracemalloc
import weakref

import numpy as np
import pytest
from test_interop import Exporter, LegacyExporter
from test_values import corner, identity

import jibe
from jibe import jit

Pair = collections.namedtuple("Pair", "a b")
vector, matrix, refused, text = np.zeros(2), np.ones((2, 2)), [1, "a"], "some" + " text"
global_row = jit(lambda: matrix[0])
nested = jit(lambda a, i: corner(a[:i]))
host = jibe.ops.lifetimes.host


class Observer(jibe.Mode):
    def enter_nested(self, op, args, kwargs, where):
        pass


class Failing(jibe.Mode):
    def dispatch(self, op, args, kwargs):
        raise KeyError(args)


class Wrapped:
    @classmethod
    def __jibe_dispatch__(cls, op, args, kwargs):
        return Pair(args[0], vector) if kwargs else NotImplemented


observer, wrapped = Observer(), Wrapped()


def echo(*args, **kwargs):
    return args


def inside(block, call, *args):
    with block:
        call(*args)


def refuse(kernel):
    raise KeyError(kernel)


refusing = jibe.Retarget("fast", refuse)

SUCCESSES = {
    "values": lambda: identity((Pair(vector, text), np.float32(1), 2j, np.int8, identity, None)),
    "keywords": lambda: identity(x=memoryview(vector)),
    "heap": lambda: identity((vector,) * 40),
    "tensors": lambda: identity((Exporter(vector), LegacyExporter(vector))),
    "global view": global_row,
    "new array": lambda: jibe.ops.std.qr(matrix),
    "mode": lambda: inside(jibe.Mode(), identity, (vector, text)),
    "observer": lambda: inside(observer, nested, matrix, 1),
    "trace": lambda: inside(jibe.TraceMode(len), nested, matrix, 1),
    "scope": lambda: inside(jibe.Retarget("fast"), identity, vector),
    "default": lambda: inside(jibe.default_target("fast"), jibe.current_target),
    "host": lambda: inside(jibe.register(host, echo), host, vector, refused, text),
    "rule": lambda: inside(jibe.register_rule(identity, Wrapped, echo), identity, wrapped),
    "wrapped": lambda: identity(wrapped, other=vector),
    "fake": lambda: repr(identity(jibe.FakeArray.like(matrix)).__reduce__()),
    "module": lambda: jibe.compile("def f(): return a", globals={"a": vector}).f.result_type(),
    "listing": lambda: (identity.signatures, jibe.target_info(), identity.result_type(vector)),
}

FAILURES = {
    "refused": lambda: identity((vector, refused)),
    "big int": lambda: identity((vector, 2**70)),
    "typing": lambda: corner(vector),
    "index": lambda: nested(Exporter(matrix), 0),
    "observed": lambda: inside(observer, nested, matrix, 0),
    "keyword": lambda: identity(vector, **{"\ud800": text}),
    "tensor": lambda: identity(Exporter(vector.view(np.float16))),
    "handler": lambda: inside(Failing(), identity, vector),
    "declined": lambda: identity(wrapped),
    "retarget": lambda: inside(refusing, identity, vector),
    "look-up": lambda: jibe.compile("def f(): return a", globals={"a": {0: vector, 1: text}}).f(),
    "syntax": lambda: jibe.compile("def f(:", globals={"a": vector}),
    "fake": lambda: jibe.FakeArray((2, 2), vector.dtype, (8,)),
    "target": lambda: jibe.register_target("cpu", check_kernel=refuse),
}

WATCHED = (
    vector,
    matrix,
    refused,
    text,
    vector.dtype,
    Pair,
    identity,
    observer,
    wrapped,
    echo,
    refuse,
)


def holdings():
    gc.collect()
    # The cache of attribute look-ups holds on to names.
    (getattr(sys, "_clear_internal_caches", None) or sys._clear_type_cache)()
    return [sys.getrefcount(each) for each in WATCHED], tracemalloc.get_traced_memory()[0]


@contextlib.contextmanager
def traced_memory():
    gc.freeze()  # so that collecting is quick
    tracemalloc.start()
    try:
        yield
    finally:
        tracemalloc.stop()
        gc.unfreeze()


def assert_no_leak(work, repeats=100):
    """A table may grow once, but a leak takes at least 16 bytes each time."""

    def after_repeats():
        for _ in range(repeats):
            work()
        return holdings()

    with traced_memory():
        counts, sizes = zip(*(after_repeats() for _ in range(3)), strict=True)
    assert counts[0] == counts[1] == counts[2]
    assert min(np.diff(sizes)) < 12 * repeats


@pytest.mark.parametrize("case", SUCCESSES)
def test_a_call_leaks_nothing(case):
    assert_no_leak(SUCCESSES[case])


@pytest.mark.parametrize("case", FAILURES)
def test_an_error_leaks_nothing(case):
    def work():
        with pytest.raises(Exception) as raised:
            FAILURES[case]()
        assert raised.type not in (SystemError, AttributeError, NameError)

    assert_no_leak(work)


def test_classes_of_modes_and_wrapped_arrays_are_freed():
    class Mode(jibe.Mode):
        pass

    class Array(Wrapped):
        pass

    with Mode(), jibe.register_rule(identity, Mode, lambda *args: 1):
        assert identity(0) == 1
    with jibe.push_mode(Array):
        assert identity(1, other=Array()).a == 1
    references = weakref.ref(Mode), weakref.ref(Array)
    del Mode, Array
    gc.collect()
    assert [each() for each in references] == [None, None]


def test_a_finaliser_may_call_kernels_when_its_array_is_let_go():
    seen = []

    class Watched(np.ndarray):
        def __del__(self):
            seen.append(jit(lambda x: x + 1)(read()))

    table = np.zeros(1).view(Watched)
    read = jit(lambda: table[0])
    read()
    table = np.ones(1)
    assert read() == 1
    assert seen == [2]


def test_kernels_compile_and_raise_while_python_shuts_down(run_script):
    done = run_script("""
        import numpy as np
        import jibe

        class Last:
            def __del__(self, divide=jibe.jit(lambda x: 1 // x), error=ZeroDivisionError):
                try:
                    divide(0)
                except error:
                    print(divide(1))

        last = Last()
    """)
    assert (done.stdout, done.stderr) == ("1\n", "")


def test_a_daemon_thread_calls_back_after_python_has_gone(run_script):
    done = run_script("""
        import ctypes, threading
        import jibe

        def step(x):
            return x + 1

        @jibe.jit
        def churn(n):
            x = 0.5
            while True:
                for _ in range(n):
                    x = 3.9 * x * (1 - x)
                n = step(n) if x < 2 else 0

        def work():
            with jibe.TraceMode(lambda line: "step" in line and started.set()):
                churn(20_000_000)

        started = threading.Event()
        threading.Thread(target=work, daemon=True).start()
        started.wait()
        libc = ctypes.CDLL(None)
        libc["__cxa_atexit"](libc.usleep, ctypes.c_void_p(300_000), None)  # It lingers.
    """)
    assert done.stderr == ""


def test_an_entry_outlasts_its_module_only_if_something_refers_to_it(unique):
    module = jibe.compile("def kept(x): return 1\ndef dropped(x): return 2", unique)
    namespace = getattr(jibe.ops, unique)
    kept, dropped = namespace.kept, weakref.ref(namespace.dropped)
    assert (kept(0), dropped()(0)) == (1, 2)
    jibe.unload(module)
    del module, namespace
    gc.collect()
    assert dropped() is None
    module = jibe.compile("def kept(x): return 3", unique)
    assert module.kept is kept is getattr(jibe.ops, unique).kept
    assert kept(0) == 3
    jibe.unload(module)


def test_registrations_by_name_last_though_nothing_refers_to_their_entry(unique):
    jibe.register_overload(f"{unique}::kernel", lambda x: x + 1)
    jibe.register(f"{unique}::host", lambda x: x + 2)
    gc.collect()
    namespace = getattr(jibe.ops, unique)
    assert (namespace.kernel(1), namespace.host(1)) == (2, 3)
    with pytest.raises(TypeError, match="does not fit"):
        jibe.register_fake(namespace.host, lambda: None)
