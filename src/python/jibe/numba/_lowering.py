"""The `context` of an intrinsic's callback, and the LLVM function that is built around it."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from . import cgutils, types
from ._internals import unsupported_error
from ._typeof import as_dtype
from .cgutils import ir
from .errors import TypingError

Value = Any  # of llvmlite's, which has no annotations
_BYTE, _WORD = ir.IntType(8), ir.IntType(64)
_ARRAY_FIELDS = ("meminfo", "parent", "nitems", "itemsize", "data", "shape", "strides")


class _Struct:
    """The fields of an array or a complex number, as attributes."""

    def __init__(self, names: Sequence[str], whole_type: Any, builder: Any, value: Value) -> None:
        whole = ir.Constant(whole_type, None) if value is None else value
        vars(self).update(
            _names=names, _builder=builder, _place=cgutils.alloca_once_value(builder, whole)
        )

    def _get_ptr_by_name(self, name: str) -> Value:
        if name not in self._names:
            raise AttributeError(name)
        return cgutils.gep_inbounds(self._builder, self._place, 0, self._names.index(name))

    def __getattr__(self, name: str) -> Value:
        return self._builder.load(self._get_ptr_by_name(name))

    def __setattr__(self, name: str, value: Value) -> None:
        self._builder.store(value, self._get_ptr_by_name(name))

    def _getvalue(self) -> Value:
        return self._builder.load(self._place)

    def _getpointer(self) -> Value:
        return self._place


class _BorrowedReferences:
    """An intrinsic borrows its arrays and can return none, so it has nothing to count."""

    def incref(self, builder: Any, typ: types.Type, value: Value) -> None: ...

    decref = incref

    def __getattr__(self, name: str) -> Any:
        raise unsupported_error(f"context.nrt.{name}")


class Context:
    """Values have the LLVM types that Numba gives them."""

    address_size = 64
    enable_boundscheck = False
    nrt = _BorrowedReferences()

    def __getattr__(self, name: str) -> Any:
        raise unsupported_error(f"context.{name}")

    def get_value_type(self, typ: types.Type) -> Any:
        typ = types.unliteral(typ)
        if isinstance(typ, types.Boolean | types.Integer):
            return ir.IntType(getattr(typ, "bitwidth", 1))
        if isinstance(typ, types.Float):
            return ir.FloatType() if typ.bitwidth == 32 else ir.DoubleType()
        if isinstance(typ, types.Complex):
            return ir.LiteralStructType([self.get_value_type(typ.underlying_float)] * 2)
        if isinstance(typ, types.UniTuple | types.NamedUniTuple):
            return ir.ArrayType(self.get_value_type(typ.dtype), len(typ))
        if isinstance(typ, types.BaseTuple):
            return ir.LiteralStructType([self.get_value_type(each) for each in typ])
        if isinstance(typ, types.CPointer) and typ.dtype != types.void:
            return self.get_data_type(typ.dtype).as_pointer()
        if isinstance(typ, types.Array):
            sizes, opaque = ir.ArrayType(_WORD, typ.ndim), _BYTE.as_pointer()
            data = self.get_data_type(typ.dtype).as_pointer()
            return ir.LiteralStructType([opaque, opaque, _WORD, _WORD, data, sizes, sizes])
        if isinstance(typ, types.CPointer | types.Opaque | types.DTypeSpec):
            return _BYTE.as_pointer()
        raise TypingError(f"an intrinsic cannot use a value of type {typ}")

    def get_data_type(self, typ: types.Type) -> Any:
        return _BYTE if isinstance(typ, types.Boolean) else self.get_value_type(typ)

    get_argument_type = get_data_type

    def get_abi_sizeof(self, llvm_type: Any) -> int:
        if isinstance(llvm_type, ir.IntType):
            return int(llvm_type.width + 7) // 8
        if isinstance(llvm_type, ir.PointerType | ir.DoubleType | ir.FloatType):
            return 4 if isinstance(llvm_type, ir.FloatType) else 8
        (size,) = {self.get_abi_sizeof(each) for each in llvm_type.elements}
        return size * len(llvm_type.elements)

    def get_constant(self, typ: types.Type, value: Any) -> Value:
        is_complex = isinstance(typ, types.Complex)
        parts = [complex(value).real, complex(value).imag] if is_complex else value
        return ir.Constant(self.get_value_type(typ), parts)

    def get_constant_generic(self, builder: Any, typ: types.Type, value: Any) -> Value:
        return self.get_constant(typ, value)

    def get_constant_null(self, typ: types.Type) -> Value:
        return ir.Constant(self.get_value_type(typ), None)

    def get_constant_undef(self, typ: types.Type) -> Value:
        return ir.Constant(self.get_value_type(typ), ir.Undefined)

    def get_dummy_type(self) -> Any:
        return _BYTE.as_pointer()

    def get_dummy_value(self) -> Value:
        return ir.Constant(self.get_dummy_type(), None)

    def make_tuple(self, builder: Any, typ: types.Type, values: Sequence[Value]) -> Value:
        return cgutils.fill(builder, self.get_value_type(typ), values)

    def make_helper(self, builder: Any, typ: types.Type, value: Value = None) -> _Struct:
        if not isinstance(typ, types.Array | types.Complex):
            raise TypingError(f"an intrinsic cannot reach the fields of {typ}")
        names = _ARRAY_FIELDS if isinstance(typ, types.Array) else ("real", "imag")
        return _Struct(names, self.get_value_type(typ), builder, value)

    make_complex = make_helper

    def make_array(self, typ: types.Type) -> Callable[..., _Struct]:
        return cgutils.create_struct_proxy(typ)

    def unpack_value(self, builder: Any, typ: types.Type, ptr: Value, align: Any = None) -> Value:
        loaded = builder.load(ptr, align=align)
        return cgutils.as_bool_bit(builder, loaded) if isinstance(typ, types.Boolean) else loaded

    def pack_value(
        self, builder: Any, typ: types.Type, value: Value, ptr: Value, align: Any = None
    ) -> None:
        is_boolean = isinstance(typ, types.Boolean)
        builder.store(builder.zext(value, _BYTE) if is_boolean else value, ptr, align=align)

    def is_true(self, builder: Any, typ: types.Type, value: Value) -> Value:
        return self.cast(builder, value, typ, types.boolean)

    def cast(self, builder: Any, value: Value, source: types.Type, target: types.Type) -> Value:
        source, target = types.unliteral(source), types.unliteral(target)
        wanted = self.get_value_type(target)
        if isinstance(source, types.BaseTuple) and isinstance(target, types.BaseTuple):
            rows = zip(cgutils.unpack_tuple(builder, value), source, target, strict=True)
            return self.make_tuple(builder, target, [self.cast(builder, *row) for row in rows])
        if value.type == wanted:
            return value
        if isinstance(target, types.Complex):
            half = target.underlying_float
            if not isinstance(source, types.Complex):
                halves = [self.cast(builder, value, source, half), self.get_constant(half, 0)]
            else:
                given = cgutils.unpack_tuple(builder, value)
                halves = [self.cast(builder, each, source.underlying_float, half) for each in given]
            return cgutils.fill(builder, wanted, halves)
        if isinstance(source, types.Float) and isinstance(target, types.Boolean):
            return builder.fcmp_unordered("!=", value, value.type(0))
        if isinstance(source, types.Integer) and isinstance(target, types.Boolean):
            return cgutils.as_bool_bit(builder, value)
        return getattr(builder, _conversion(source, target, value.type, wanted))(value, wanted)


def _conversion(source: types.Type, target: types.Type, have: Any, wanted: Any) -> str:
    """The name of the builder's method."""
    is_signed = getattr(source, "signed", False)
    if isinstance(have, ir.IntType) and isinstance(wanted, ir.IntType):
        return "trunc" if wanted.width < have.width else "sext" if is_signed else "zext"
    if isinstance(have, ir.IntType) and isinstance(target, types.Float):
        return "sitofp" if is_signed else "uitofp"
    if isinstance(source, types.Float) and isinstance(target, types.Float | types.Integer):
        if isinstance(target, types.Integer):
            return "fptosi" if target.signed else "fptoui"
        return "fpext" if target.bitwidth > source.bitwidth else "fptrunc"
    if isinstance(wanted, ir.PointerType) and isinstance(have, ir.IntType | ir.PointerType):
        return "inttoptr" if isinstance(have, ir.IntType) else "bitcast"
    if isinstance(have, ir.PointerType) and isinstance(wanted, ir.IntType):
        return "ptrtoint"
    raise TypingError(f"an intrinsic cannot cast {source} to {target}")


_CONTEXT = Context()


def _is_pointer(typ: types.Type) -> bool:
    return isinstance(typ, types.CPointer | types.RawPointer)


def _items_of(typ: types.Type) -> Sequence[types.Type] | None:
    if isinstance(typ, types.Complex):
        return [typ.underlying_float] * 2
    return typ.types if isinstance(typ, types.BaseTuple) else None


class _Wrapper:
    """Converts between Numba's values and the flat ones of `jibe.register_llvm`."""

    def __init__(self, is_known: Callable[[types.Type], bool]) -> None:
        self._is_known = is_known
        self.builder: Any = None

    def parts_of(self, typ: types.Type) -> list[Any]:
        if self._is_known(typ):
            return []
        if isinstance(typ, types.Array):
            return [_CONTEXT.get_data_type(typ.dtype).as_pointer(), *[_WORD] * (2 * typ.ndim)]
        if (items := _items_of(typ)) is not None:
            return [part for each in items for part in self.parts_of(each)]
        return [_WORD if _is_pointer(typ) else _CONTEXT.get_value_type(typ)]

    def assemble(self, typ: types.Type, parts: Iterator[Value]) -> Value:
        builder = self.builder
        if isinstance(typ, types.IntegerLiteral | types.BooleanLiteral):
            return _CONTEXT.get_constant(typ, typ.literal_value)
        if self._is_known(typ):
            return _CONTEXT.get_dummy_value()
        whole = _CONTEXT.get_value_type(typ)
        if isinstance(typ, types.Array):
            data, size = next(parts), _WORD(1)
            shape, strides = ([next(parts) for _ in range(typ.ndim)] for _ in range(2))
            for length in shape:
                size = builder.mul(size, length)
            null, itemsize = _CONTEXT.get_dummy_value(), _WORD(as_dtype(typ.dtype).itemsize)
            sizes = [cgutils.pack_array(builder, each, _WORD) for each in (shape, strides)]
            return cgutils.fill(builder, whole, [null, null, size, itemsize, data, *sizes])
        if (items := _items_of(typ)) is not None:
            return cgutils.fill(builder, whole, [self.assemble(each, parts) for each in items])
        return builder.inttoptr(next(parts), whole) if _is_pointer(typ) else next(parts)

    def take_apart(self, typ: types.Type, value: Value) -> list[Value]:
        if isinstance(typ, types.NoneType):
            return []
        if (items := _items_of(typ)) is not None:
            pairs = zip(items, cgutils.unpack_tuple(self.builder, value), strict=True)
            return [part for pair in pairs for part in self.take_apart(*pair)]
        return [self.builder.ptrtoint(value, _WORD) if _is_pointer(typ) else value]


def _may_write(instruction: Any) -> bool:
    if isinstance(instruction, ir.StoreInstr):
        place = instruction.operands[1]
        while isinstance(place, ir.GEPInstr):
            place = place.pointer
        return not isinstance(place, ir.AllocaInstr)
    if isinstance(instruction, ir.CallInstr):
        name = getattr(instruction.callee, "name", "")
        takes_pointer = any(isinstance(each.type, ir.PointerType) for each in instruction.args)
        return not name.startswith("llvm.prefetch") and (
            takes_pointer or not name.startswith("llvm.")
        )
    return isinstance(
        instruction, ir.AtomicRMW | ir.CmpXchg | ir.Fence | ir.StoreAtomicInstr | ir.LoadAtomicInstr
    )


def lower(
    name: str, sig: types.Signature, codegen: Callable[..., Value], is_known: Callable[..., bool]
) -> tuple[str, bool]:
    """The text of a module that defines `name`, and whether that surely writes to no array."""
    wrapper, result = _Wrapper(is_known), types.unliteral(sig.return_type or types.none)
    if isinstance(result, types.Array):
        raise TypingError(f"the intrinsic {name} cannot return an array; give a pointer to carray")
    parameters = [part for each in sig.args for part in wrapper.parts_of(each)]
    is_stored = _items_of(result) is not None
    returned = ir.VoidType() if is_stored or result == types.none else wrapper.parts_of(result)[0]
    module = ir.Module()
    prototype = ir.FunctionType(returned, parameters + [_WORD.as_pointer()] * is_stored)
    function = ir.Function(module, prototype, name)
    builder = wrapper.builder = ir.IRBuilder(function.append_basic_block())
    given = iter(function.args)
    value = codegen(_CONTEXT, builder, sig, [wrapper.assemble(each, given) for each in sig.args])
    is_pure = not any(_may_write(each) for block in function.blocks for each in block.instructions)
    if value is None and result != types.none:
        raise TypingError(f"the intrinsic {name} gave no value")
    parts = wrapper.take_apart(result, value)
    for position, part in enumerate(parts if is_stored else ()):
        place = builder.gep(function.args[-1], [_WORD(position)])
        builder.store(part, builder.bitcast(place, part.type.as_pointer()))
    if returned == ir.VoidType():
        builder.ret_void()
    else:
        builder.ret(parts[0])
    return str(module), is_pure
