"""Each program here runs under `jibe.numba` and under Numba, which must agree."""

import ctypes
import importlib
import math

import numpy as np
import pytest

A = np.arange(1, 13).reshape(3, 4)


def overloads(nb, extending, types):
    def size(x, scale=1): ...

    def nth(t, n): ...

    @extending.register_jitable
    def twice(x):
        return x + x

    @extending.overload(size)
    def of_array(x, scale=1):
        if isinstance(x, types.Array) and x.ndim == 2:
            return lambda x, scale=1: x.size * scale
        raise nb.TypingError("not a matrix")

    @extending.overload(size)
    def of_number(x, scale=1):
        bits = x.bitwidth if isinstance(x, types.Number) else None
        return bits and (lambda x, scale=1: bits)

    @extending.overload(size)
    def of_list(x, scale=1):
        return (lambda x, scale=1: len(x)) if isinstance(x, types.List) else None

    @extending.overload(nth)
    def by_literal(t, n):
        if not isinstance(n, types.IntegerLiteral):
            return lambda t, n: nb.literally(n)
        position = n.literal_value
        return lambda t, n: t[position]

    @extending.overload_method(types.Array, "corner_plus")
    def corner_plus(a, x):
        return lambda a, x: a[-1, -1] + x

    @extending.overload_attribute(types.Array, "row_count")
    def row_count(a):
        return lambda a: len(a)

    @nb.njit
    def use(a, n):
        found = size(a, scale=2), size(np.int8(1)), twice(np.uint8(200)), a.corner_plus(1)
        return found, size([i for i in range(len(a))]), a.row_count, nth((1, 2.5), n)

    with pytest.raises(nb.TypingError, match="not a matrix"):
        nb.njit(lambda: size(None))()
    return use(A, 0), use(A, 1), extending.is_jitted(use), extending.is_jitted(twice)


def ufuncs(nb, extending, types):
    factor = 2
    declared = nb.vectorize(["uint8(uint8, uint8)", "float64(float64, float64)"], identity=0)(
        lambda a, b: a * factor // b
    )
    factor = 3
    lazy = nb.vectorize(lambda a: a * a)
    small = A.astype(np.uint8) * 20
    found = [declared(small, np.uint8(1)), declared(A, 4), declared.reduce(A, axis=1), lazy(small)]
    with np.errstate(all="ignore"):
        found += [declared(np.uint8(1), np.uint8(0)), lazy(1.5), lazy([2]), lazy.types]
    return *found, nb.njit(lambda a: (declared(a, a), declared(7, 2.0), lazy(a[0, 0])))(small)


def generalized_ufuncs(nb, extending, types):
    @nb.guvectorize(["(uint8[:], float32, int32[:])"], "(n),()->()")
    def total(a, scale, out):
        out[0] = (a[-1] * a[-1]) * scale

    @nb.guvectorize("(n),()->(n)")
    def shift(a, by, out):
        out[:] = a + by

    @nb.njit
    def inside(a):
        out = np.empty(a.shape)
        shift(a, 0.5, out)
        return out

    small = A.astype(np.uint8) * 20
    return (
        total(small, np.float32(0.75)),
        total(small, 1, axis=0),
        shift(A, 2, np.empty((3, 4))),
        inside(A),
    )


def stencils(nb, extending, types):
    @nb.stencil
    def peak(x):
        return (x[0] > x[-1]) & (x[0] >= x[1])

    @nb.stencil(neighborhood=((0, 1), (-1, 0)), cval=7, standard_indexing=("w",))
    def weighted(a, w):
        return a[1, -1] * w[0] + a[0:2, 0].sum()

    x = np.array([1, 3, 2, 5, 5, 0], np.uint8)
    return peak(x), nb.njit(lambda x: peak(x))(x), weighted(A, A[1]), weighted(A, A[1], out=A * 0.5)


def callbacks(nb, extending, types):
    @nb.cfunc(types.int8(types.CPointer(types.float32), types.voidptr, types.intc))
    def add_into(source, target, n):
        nb.carray(target, (n,), np.float64)[:] += nb.carray(source, n)
        return n * 100

    half = nb.cfunc("float64(float64)")(lambda x: x / 2)
    address = extending.get_cython_function_address("scipy.special.cython_special", "j0")
    j0, pointer = ctypes.CFUNCTYPE(ctypes.c_double, ctypes.c_double)(address), half.ctypes

    @nb.njit(types.float64(types.FunctionType(types.float64(types.float64)), types.float64))
    def apply(f, x):
        return f(x) + j0(x) + pointer(x)

    source, target = np.ones(2, np.float32), np.ones(2)
    status = add_into.ctypes(
        source.ctypes.data_as(ctypes.POINTER(ctypes.c_float)), target.ctypes, 2
    )
    return status, target, apply(half, 3.0), half(1.0)


def intrinsics(nb, extending, types):
    from llvmlite import ir

    cgutils = importlib.import_module(f"{nb.__name__}.core.cgutils")

    @extending.intrinsic
    def add_at(typingctx, a, i, x):
        def codegen(context, builder, sig, args):
            array = context.make_array(sig.args[0])(context, builder, args[0])
            index = context.cast(builder, args[1], sig.args[1], types.intp)
            place = cgutils.get_item_pointer(context, builder, sig.args[0], array, [index], True)
            return builder.atomic_rmw("add", place, args[2], "monotonic")

        return a.dtype(a, i, a.dtype), codegen

    @extending.intrinsic
    def bits_below(typingctx, pair):
        def codegen(context, builder, sig, args):
            count, x = cgutils.unpack_tuple(builder, args[0])
            total = cgutils.alloca_once_value(builder, ir.IntType(64)(0))
            with cgutils.for_range(builder, count) as loop:
                builder.store(builder.add(builder.load(total), builder.ctpop(loop.index)), total)
            halves = [builder.load(total), builder.fptrunc(x, ir.FloatType())]
            return context.make_tuple(builder, sig.return_type, halves)

        return types.Tuple([types.int64, types.float32])(pair), codegen

    @extending.intrinsic
    def as_pointer(typingctx, address):
        def codegen(context, builder, sig, args):
            return builder.inttoptr(args[0], context.get_value_type(sig.return_type))

        return types.CPointer(types.int64)(types.uintp), codegen

    @nb.njit
    def use(a):
        before = add_at(a, np.int8(-1), 5)
        return before, a[-1], bits_below((8, 0.1)), as_pointer(a.ctypes.data)[1]

    return use(np.arange(3))


def object_mode(nb, extending, types):
    @nb.njit
    def use(a):
        with nb.objmode(n="intp", b="float64[:]"):
            n = len(str(a.tolist()))
            b = np.fft.fft(a).real
        return n + 1, b

    return use(A[0]), nb.jit(forceobj=True)(lambda x: math.fsum(map(float, x)))(["1", "2"])


def plain(value):
    if isinstance(value, tuple):
        return tuple(map(plain, value))
    return (str(value.dtype), value.tolist()) if hasattr(value, "dtype") else (type(value), value)


@pytest.mark.filterwarnings("ignore:First-class function")
@pytest.mark.parametrize(
    "program", [overloads, ufuncs, generalized_ufuncs, stencils, callbacks, intrinsics, object_mode]
)
def test_numba_agrees(program):
    pytest.importorskip("numba")
    ours, theirs = (
        plain(
            program(*(importlib.import_module(f"{root}{n}") for n in ("", ".extending", ".types")))
        )
        for root in ("jibe.numba", "numba")
    )
    assert ours == theirs
