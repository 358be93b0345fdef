"""C function pointers in both directions, pointers, and blocks that Python runs."""

import ctypes
import math
import pickle
import sys

import numpy as np
import pytest

import jibe

libc, libm = ctypes.CDLL(None), ctypes.CDLL("libm.so.6")
libm.frexp.argtypes = [ctypes.c_double, ctypes.POINTER(ctypes.c_int)]
libm.frexp.restype = ctypes.c_double
libc.memset.argtypes = [ctypes.c_void_p, ctypes.c_int, ctypes.c_size_t]
libc.memset.restype = ctypes.c_void_p
libc.qsort.argtypes = [ctypes.c_void_p, ctypes.c_size_t, ctypes.c_size_t, ctypes.c_void_p]
libc.qsort.restype = None
unary = ctypes.CFUNCTYPE(ctypes.c_double, ctypes.c_double)


def test_a_kernel_calls_ctypes_functions():
    @jibe.jit
    def split(x):
        exponent = np.zeros(1, np.int32)
        doubled = exponent + 1  # It is computed before the call changes its operand.
        return libm.frexp(x, exponent.ctypes), exponent[0], doubled[0]

    assert split(48) == (0.75, 6, 1)
    assert jibe.jit(lambda f, x: f(x))(unary(math.cosh), 0.0) == 1
    with pytest.raises(jibe.TypingError, match="needs a pointer to .*i32"):
        jibe.jit(lambda a: libm.frexp(1.0, a))(np.zeros(1))
    with pytest.raises(ValueError, match="not contiguous"):
        jibe.jit(lambda a: bool(libc.memset(a, 0, 1)))(np.zeros(4)[::2])
    with pytest.raises(jibe.TypingError, match="argtypes"):
        jibe.jit(lambda: libc.getpid())()


def test_an_array_outlives_its_address():
    @jibe.jit
    def fill(n):
        a = np.zeros(n, np.uint8)
        address = a.ctypes.data
        others = np.zeros(n, np.uint8)
        libc.memset(address, 7, n)
        return others.sum(), jibe.pointer(address + n, np.uint8)[-1]

    assert fill(1 << 20) == (0, 7)


def test_a_c_library_calls_a_kernel():
    @jibe.cfunc("intc(CPointer(float64), voidptr)")
    def descending(a, b):
        other = jibe.carray(b, 1, np.float64)[0]
        return int(a[0] < other) - int(a[0] > other)

    a = np.array([2.0, 3.0, 1.0])
    libc.qsort(a.ctypes.data, 3, 8, descending.address)
    assert a.tolist() == [3, 2, 1]
    assert descending(a[2:], a) == 1 == descending.py_func([1.0], a.ctypes.data)


def test_pointers_to_pointers_and_arrays_over_them():
    @jibe.cfunc(jibe.Pointer(jibe.int16)(jibe.Pointer(jibe.Pointer(jibe.int16)), jibe.int8))
    def mark(rows, n):
        jibe.farray(rows[1], (2, n))[1, 0] = -5
        rows[0][2] += 1
        return rows[1]

    a = np.zeros((2, 4), np.int16)
    rows = (ctypes.POINTER(ctypes.c_int16) * 2)(*(jibe.pointer(row, np.int16) for row in a))
    assert mark.ctypes(rows, 2)[1] == -5
    assert a.tolist() == [[0, 0, 1, 0], [0, -5, 0, 0]]


@pytest.mark.parametrize("name", ["b1", "int8", "uint16", "int32", "uint64", "float32"])
def test_scalars_pass_both_ways(name):
    dtype, signature = getattr(jibe, name).dtype, f"{name}({name})"
    callback = jibe.cfunc(signature)(lambda x: x)
    value = np.array(-2).astype(dtype)[()]
    assert callback.ctypes(value.item()) == value
    assert jibe.c_function(callback.address, signature)(value) == value


def test_a_callbacks_error_is_reported_and_gives_zero(monkeypatch):
    reports = []
    monkeypatch.setattr(sys, "unraisablehook", reports.append)
    invert = jibe.cfunc("int64(int64)")(lambda x: 12 // x)
    assert (invert.ctypes(4), invert.ctypes(0)) == (3, 0)
    assert [each.exc_type for each in reports] == [ZeroDivisionError]
    with pytest.raises(ZeroDivisionError):
        invert(0)
    assert pickle.loads(pickle.dumps(invert)).ctypes(6) == 2


def test_a_function_is_picked_from_a_tuple_at_run_time():
    functions = unary(math.cos), jibe.cfunc("f8(f8)")(lambda x: x + 2), jibe.jit(lambda x: 7.0)
    apply = jibe.jit(lambda functions, i: functions[i](0.0))
    assert [apply(functions, i) for i in (0, 1, -1)] == [1, 2, 7]
    with pytest.raises(IndexError):
        apply(functions, 3)


def test_a_callback_with_a_large_frame():
    text = """define double @f(double %x) {
      %scratch = alloca [4096 x double]
      store volatile double %x, ptr %scratch
      %i = fptosi double %x to i64
      %place = getelementptr double, ptr %scratch, i64 %i
      store volatile double 2.5, ptr %place
      %y = load volatile double, ptr %place
      ret double %y
    }"""

    def spacious(x): ...

    jibe.register_llvm(spacious, "f8(f8)", text, "f")
    assert jibe.cfunc("f8(f8)")(lambda x: spacious(x)).ctypes(4000) == 2.5


def test_scipy():
    scipy = pytest.importorskip("scipy")
    special = scipy.special

    @jibe.cfunc("intc(CPointer(float64), intp, CPointer(float64), voidptr)")
    def largest(values, count, result, data):
        result[0] = jibe.carray(values, count).max()
        return 1

    a = np.random.default_rng(0).random((5, 6))
    found = scipy.ndimage.generic_filter(a, scipy.LowLevelCallable(largest.ctypes), 3)
    assert np.array_equal(found, scipy.ndimage.maximum_filter(a, 3))
    square = jibe.cfunc("float64(float64)")(lambda x: x * x)
    assert scipy.integrate.quad(scipy.LowLevelCallable(square.ctypes), 0, 3)[0] == pytest.approx(9)

    j1 = jibe.c_function(
        jibe.cython_function_address("scipy.special.cython_special", "j1"), "f8(f8)"
    )

    def mixed(a):
        return special.erf(a)[1, 2], special.jv(1, 2 + 1j), special.sici(a[0, 0]), j1(a[0, 0])

    assert jibe.jit(mixed)(a) == mixed(a)
    assert jibe.jit(lambda x: special.expit(x))(np.float32(1)).dtype == np.float32


def test_cffi():
    ffi = pytest.importorskip("cffi").FFI()
    ffi.cdef("double modf(double, double *);")
    library = ffi.dlopen("libm.so.6")
    whole = np.zeros(1)
    assert jibe.jit(lambda a: library.modf(2.5, ffi.from_buffer(a)))(whole) == 0.5
    assert whole[0] == 2
    double = jibe.cfunc("float64(float64)")(lambda x: 2 * x)
    assert jibe.jit(lambda f: f(4))(double.cffi) == 8


@pytest.mark.parametrize(
    "use",
    ["a.ctypes", "jibe.pointer(8)", "jibe.carray(8, 1, np.uint8)", "jibe.address_of(a)", "f(1.0)"],
)
def test_untrusted_source_has_no_pointers_and_no_foreign_calls(use):
    source = f"import jibe\nimport numpy as np\ndef g(a):\n    {use}\n"
    names = {"f": unary(math.cos)}
    jibe.compile(source, globals=names, trusted=True).g(np.ones(1))
    with pytest.raises(jibe.TypingError, match="only trusted source"):
        jibe.compile(source, globals=names).g(np.ones(1))


def test_cached_code_holds_no_address(run_script, tmp_path):
    script = """
        import ctypes, sys, jibe
        chosen = getattr(ctypes.CDLL("libm.so.6"), sys.argv[1])
        f = jibe.c_function(ctypes.cast(chosen, ctypes.c_void_p).value, "float64(float64)")
        print(jibe.cfunc("float64(float64)", cache=True)(lambda x: f(x)).ctypes(0.0))
    """
    cache = tmp_path / "cache"
    assert run_script(script, "cos", JIBE_CACHE_DIR=str(cache)).stdout == "1.0\n"
    stored = sorted(cache.rglob("*"))
    assert run_script(script, "sin", JIBE_CACHE_DIR=str(cache)).stdout == "0.0\n"
    assert stored and sorted(cache.rglob("*")) == stored


def test_python_runs_an_objmode_block():
    log = []

    @jibe.jit
    def summarise(a, label):
        total = 0.0
        for i in range(len(a)):
            with jibe.objmode(total="float64", parts="int64[:]"):
                text = f"{label}{a[i]:g}"
                log.append(text)
                parts = np.array([len(text), i])
                total += sum(parts.tolist())
                a[i] = 0
            total += parts[1]
        return total

    a = np.array([1.5, 20.0])
    assert summarise(a, "x") == 4 + 3 + 2
    assert log == ["x1.5", "x20"] and not a.any()
    assert pickle.loads(pickle.dumps(summarise))(a, "") == 4


def test_an_objmode_blocks_mistakes():
    @jibe.jit
    def wrong_type(n):
        with jibe.objmode(a="float64[:]"):
            a = np.arange(1 // n)
        return a

    @jibe.jit
    def undeclared():
        x = 1
        with jibe.objmode():
            x = 2
        return x

    @jibe.jit
    def carried(n):
        x = total = 0
        for _ in range(n):
            total += x
            with jibe.objmode():
                x = 2
        return total

    @jibe.jit
    def reused(n):
        for i in range(n):
            x = i
            with jibe.objmode():
                x += 1
        x = 5
        return x

    @jibe.jit
    def appends():
        items = [1]
        with jibe.objmode():
            items.append(2)
        return len(items)

    assert reused(2) == 5
    with pytest.raises(jibe.TypingError, match="the list in `items`"):
        appends()
    with pytest.raises(jibe.TypingError, match="assigns `x`"):
        carried(2)
    with pytest.raises(ZeroDivisionError):
        wrong_type(0)
    with pytest.raises(TypeError, match="gives `a` a value that is no float64"):
        wrong_type(1)
    with pytest.raises(jibe.TypingError, match="assigns `x`"):
        undeclared()
