"""Overloads that a Python function picks, and those given as LLVM text."""

import gc
import weakref

import numpy as np
import pytest

import jibe

SCALE = 2


def declared():
    def total(x, axis=None): ...

    return total


def test_a_chooser_picks_by_type_from_kernels_and_from_python():
    total, seen = jibe.jit(declared()), []

    @jibe.register_chooser(total)
    def choose(x, axis=None):
        seen.append((x.kind, x.ndim))
        if x.kind == "array" and x.dtype.kind == "f":
            return lambda x, axis=None: x.sum(axis)
        if x.kind == "tuple":
            count = len(x.items)
            return lambda x: count
        return None

    caller = jibe.jit(lambda a, t: total(a) + total(a, axis=0)[0] + total(t))
    assert caller(np.ones((2, 3)), (1, "a,b", (2.0, 3))) == 6 + 2 + 3
    assert total(np.ones(4)) == 4
    assert seen == [("array", 2), ("array", 2), ("tuple", None), ("array", 1)]
    assert "chosen by" in caller.explain(np.ones((2, 3)), (1,))
    with pytest.raises(jibe.TypingError, match=r"chooser .*choose.*: it declined"):
        total(np.ones(2, int))


def test_overloads_take_what_is_declined_and_a_release_reaches_compiled_callers():
    def f(x):
        return 0

    caller = jibe.jit(lambda x: f(x))
    assert caller(1.0) == 0
    with jibe.register_chooser(f, lambda x: (lambda x: 1) if x.dtype.kind == "f" else None):
        assert (caller(1.0), caller(1)) == (1, 0)
        with jibe.register_chooser(f, lambda x: lambda x: 2, target="custom_cpu"):
            assert caller(1.0) == 1
            with jibe.switch_target("custom_cpu"):
                assert caller(1.0) == 2
    assert caller(1.0) == 0


def test_constants_are_given_on_request():
    def repeat(x, n, how): ...

    @jibe.register_chooser(repeat, constants=("n", "how"))
    def choose(x, n, how):
        count = n.value * (2 if how.value == "twice" else 1)
        return lambda x, n, how: (x,) * count

    caller = jibe.jit(lambda n, how: repeat(1.5, n, how))
    assert [len(caller(*each)) for each in [(1, "once"), (3, "once"), (3, "twice")]] == [1, 3, 6]
    with pytest.raises(jibe.TypingError, match="argument 2 .* must be a constant"):
        jibe.jit(lambda a: repeat(1.5, a[0], "once"))(np.ones(1, int))


def test_the_chosen_kernel_follows_its_globals(monkeypatch):
    total = declared()
    jibe.register_chooser(total, lambda x: lambda x: x * SCALE)
    caller = jibe.jit(lambda x: total(x))
    assert caller(3) == 6
    monkeypatch.setitem(globals(), "SCALE", 5)
    assert caller(3) == 15


def test_a_choosers_mistakes_are_errors():
    total = jibe.jit(declared())
    with jibe.register_chooser(total, lambda x: 1 / 0), pytest.raises(ZeroDivisionError):
        total(1)
    with jibe.register_chooser(total, lambda x: 5), pytest.raises(TypeError, match="not 5"):
        total(1)
    with jibe.register_chooser(total, lambda x: total), pytest.raises(TypeError, match="keep"):
        total(1)


def test_an_operator_is_freed_with_its_chooser():
    total = jibe.jit(declared())
    jibe.register_chooser(total, lambda x: lambda x: x)
    assert total(1) == 1
    reference = weakref.ref(total)
    del total
    gc.collect()
    assert reference() is None


POPCOUNT = """
define i64 @count(i64 %x) {
  %n = call i64 @llvm.ctpop.i64(i64 %x)
  ret i64 %n
}
declare i64 @llvm.ctpop.i64(i64)
"""

ENDS = """
define void @ends(ptr %data, i64 %length, i64 %stride, ptr %result) {
  %first = load float, ptr %data
  store float %first, ptr %result
  %second = getelementptr i8, ptr %result, i64 8
  store i64 %length, ptr %second
  ret void
}
"""


def test_llvm_text_is_inlined():
    count, ends = jibe.jit(declared()), jibe.jit(declared())
    jibe.register_llvm(count, "int64(uint64)", POPCOUNT, "count", pure=True)
    jibe.register_llvm(ends, "Tuple((float32, int64))(float32[:])", ENDS, "ends")

    @jibe.jit
    def bits(a):
        total = 0
        for x in a:
            total += count(x)
        return total + count(np.uint8(3)), ends(a.astype(np.float32)[::-1])

    a = np.array([1, 3, 255], np.uint64)
    assert bits(a) == (13, (255, 3))
    assert "ctpop" in bits.llvm(a) and "jibe.text" not in bits.llvm(a)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("nonsense", "expected top-level entity"),
        ("define i64 @count(i64 %x) { ret i64 %y }", "undefined value"),
        ("define i64 @count(i64 %x) {\n %a = add i64 %a, 1\n ret i64 %a }", "Only PHI"),
        ("define i32 @count(i64 %x) { ret i32 0 }", r"of type `i64 \(i64\)`"),
        ("declare i64 @count(i64)", "does not define @count"),
        ("@state = global i64 0" + POPCOUNT, "must be `constant`"),
        ('module asm "nop"' + POPCOUNT, "no assembly"),
    ],
)
def test_bad_text_is_refused_when_it_is_registered(text, message):
    with pytest.raises(ValueError, match=message):
        jibe.register_llvm(declared(), "int64(uint64)", text, "count")


@pytest.mark.parametrize(
    ("body", "declaration"),
    [
        ("call i64 @llvm.x86.bmi.pdep.64(i64 %x, i64 %x)", "@llvm.x86.bmi.pdep.64(i64, i64)"),
        ("call i64 @missing_function(i64 %x)", "@missing_function(i64)"),
        ('call i64 asm "bogus $0", "=r"()', "@unused()"),
    ],
)
def test_text_that_cannot_be_compiled_is_an_error_and_compiling_goes_on(body, declaration):
    broken = jibe.jit(declared())
    text = f"define i64 @f(i64 %x) {{\n %y = {body}\n ret i64 %y\n}}\ndeclare i64 {declaration}"
    jibe.register_llvm(broken, "int64(int64)", text, "f")
    with jibe.switch_target("x86-64-v2"), pytest.raises(Exception, match="LLVM|missing_function"):
        broken(1)
    assert jibe.jit(lambda x: x + 1)(1) == 2
