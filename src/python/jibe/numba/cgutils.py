"""Helpers for the callback of an intrinsic, which builds LLVM IR with `llvmlite.ir`."""

from __future__ import annotations

import contextlib
import importlib
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from . import types
from ._internals import internal, internals_of

Value = Any  # of llvmlite's, which has no annotations

try:
    ir: Any = importlib.import_module("llvmlite.ir")
except ImportError:  # A package may import this module and never build anything.
    ir = internal("llvmlite.ir")
else:
    bool_t, int8_t, int32_t, intp_t = map(ir.IntType, (1, 8, 32, 64))
    voidptr_t = int8_t.as_pointer()
    true_bit, false_bit, true_byte, false_byte = bool_t(1), bool_t(0), int8_t(1), int8_t(0)

__getattr__ = internals_of(globals())


def get_or_insert_function(module: Any, fnty: Any, name: str) -> Value:
    return module.globals.get(name) or ir.Function(module, fnty, name)


def get_null_value(ltype: Any) -> Value:
    return ltype(None)


def as_bool_bit(builder: Any, value: Value) -> Value:
    return builder.icmp_unsigned("!=", value, value.type(None))


is_not_null = as_bool_bit


def is_null(builder: Any, val: Value) -> Value:
    return builder.icmp_unsigned("==", val, val.type(None))


def is_neg_int(builder: Any, val: Value) -> Value:
    return builder.icmp_signed("<", val, val.type(0))


# ---- Variables and aggregates ----


def alloca_once(
    builder: Any, ty: Any, size: Any = None, name: str = "", zfill: bool = False
) -> Value:
    """A variable of the whole function, which starts as zero."""
    with builder.goto_entry_block():
        place = builder.alloca(ty, size, name)
        builder.store(ty(None), place)
    if zfill:
        builder.store(ty(None), place)
    return place


def alloca_once_value(builder: Any, value: Value, name: str = "", zfill: bool = False) -> Value:
    place = alloca_once(builder, value.type, name=name)
    builder.store(value, place)
    return place


def fill(builder: Any, aggregate_type: Any, values: Sequence[Value]) -> Value:
    whole = aggregate_type(ir.Undefined)
    for position, value in enumerate(values):
        whole = builder.insert_value(whole, value, position)
    return whole


def pack_array(builder: Any, values: Sequence[Value], ty: Any = None) -> Value:
    return fill(builder, ir.ArrayType(values[0].type if ty is None else ty, len(values)), values)


def pack_struct(builder: Any, values: Sequence[Value]) -> Value:
    return fill(builder, ir.LiteralStructType([each.type for each in values]), values)


def make_anonymous_struct(builder: Any, values: Sequence[Value], struct_type: Any = None) -> Value:
    return (
        pack_struct(builder, values) if struct_type is None else fill(builder, struct_type, values)
    )


def unpack_tuple(builder: Any, tup: Value, count: int | None = None) -> list[Value]:
    count = len(tup.type.elements) if count is None else count
    return [builder.extract_value(tup, position) for position in range(count)]


def create_struct_proxy(fe_type: types.Type) -> Callable[..., Any]:
    return lambda context, builder, value=None: context.make_helper(builder, fe_type, value)


# ---- Addresses ----


def gep(builder: Any, ptr: Value, *inds: Any, inbounds: bool = False, name: str = "") -> Value:
    indices = [int32_t(each) if isinstance(each, int) else each for each in inds]
    return builder.gep(ptr, indices, inbounds=inbounds, name=name)


def gep_inbounds(builder: Any, ptr: Value, *inds: Any, name: str = "") -> Value:
    return gep(builder, ptr, *inds, inbounds=True, name=name)


def pointer_add(builder: Any, ptr: Value, offset: Any, return_type: Any = None) -> Value:
    """The offset is in bytes."""
    step = intp_t(offset) if isinstance(offset, int) else offset
    moved = builder.gep(builder.bitcast(ptr, voidptr_t), [step])
    return builder.bitcast(moved, ptr.type if return_type is None else return_type)


def get_item_pointer2(
    context: Any,
    builder: Any,
    data: Value,
    shape: Sequence[Value],
    strides: Sequence[Value],
    layout: str,
    inds: Sequence[Value],
    wraparound: bool = False,
    boundscheck: bool = False,
) -> Value:
    if boundscheck:
        raise NotImplementedError("an intrinsic cannot raise; check the index in the kernel")
    offset = intp_t(0)
    for index, length, stride in zip(inds, shape, strides, strict=False):
        if wraparound:
            index = builder.select(is_neg_int(builder, index), builder.add(index, length), index)
        offset = builder.add(offset, builder.mul(index, stride))
    return pointer_add(builder, data, offset)


def get_item_pointer(
    context: Any,
    builder: Any,
    aryty: types.Array,
    ary: Any,
    inds: Sequence[Value],
    wraparound: bool = False,
    boundscheck: bool = False,
) -> Value:
    shape, strides = unpack_tuple(builder, ary.shape), unpack_tuple(builder, ary.strides)
    return get_item_pointer2(
        context, builder, ary.data, shape, strides, aryty.layout, inds, wraparound, boundscheck
    )


def _copy(name: str, builder: Any, dst: Value, src: Value, count: Value, itemsize: Any) -> None:
    size = builder.mul(count, count.type(itemsize) if isinstance(itemsize, int) else itemsize)
    copy = builder.module.declare_intrinsic(name, [voidptr_t, voidptr_t, size.type])
    pointers = (builder.bitcast(each, voidptr_t) for each in (dst, src))
    builder.call(copy, [*pointers, size, false_bit])


def raw_memcpy(
    builder: Any, dst: Value, src: Value, count: Value, itemsize: Any, align: int = 1
) -> None:
    _copy("llvm.memcpy", builder, dst, src, count, itemsize)


def raw_memmove(
    builder: Any, dst: Value, src: Value, count: Value, itemsize: Any, align: int = 1
) -> None:
    _copy("llvm.memmove", builder, dst, src, count, itemsize)


# ---- Control ----


def if_likely(builder: Any, pred: Value) -> Any:
    return builder.if_then(pred, likely=True)


def if_unlikely(builder: Any, pred: Value) -> Any:
    return builder.if_then(pred, likely=False)


def increment_index(builder: Any, val: Value) -> Value:
    return builder.add(val, val.type(1), flags=["nsw"])


class Loop(NamedTuple):
    index: Value
    do_break: Callable[[], None]


@contextlib.contextmanager
def _loop(builder: Any, start: Value, stop: Value, step: Value, test: str) -> Iterator[Loop]:
    before = builder.block
    head, body, after = (builder.append_basic_block() for _ in range(3))
    builder.branch(head)
    builder.position_at_end(head)
    index = builder.phi(start.type)
    index.add_incoming(start, before)
    builder.cbranch(builder.icmp_signed(test, index, stop), body, after)
    builder.position_at_end(body)
    yield Loop(index, lambda: builder.branch(after))
    if not builder.block.is_terminated:
        index.add_incoming(builder.add(index, step), builder.block)
        builder.branch(head)
    builder.position_at_end(after)


def for_range(builder: Any, count: Value, start: Value = None, intp: Any = None) -> Any:
    word = count.type if intp is None else intp
    return _loop(builder, word(0) if start is None else start, count, word(1), "<")


@contextlib.contextmanager
def for_range_slice(
    builder: Any, start: Value, stop: Value, step: Value, intp: Any = None, inc: bool = True
) -> Iterator[tuple[Value, Value]]:
    """Gives the index, and how many iterations came before."""
    with _loop(builder, start, stop, step, "<" if inc else ">") as loop:
        yield loop.index, builder.sdiv(builder.sub(loop.index, start), step)
