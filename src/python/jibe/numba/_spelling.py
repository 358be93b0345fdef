"""Between Numba's types and Jibe's spellings of them."""

import ast
import collections
import functools
import re
from collections.abc import Callable, Iterator
from typing import Any

from .. import types as jibe_types
from . import types
from ._typeof import typeof

ANYTHING = "?"  # In a signature it takes any value, as it is.

_SCALARS: dict[str, types.Type] = {
    "None": types.none,
    "b8": types.boolean,
    "str": types.unicode_type,
    "bool": types.boolean,
    "int": types.int64,
    "float": types.float64,
    "complex": types.complex128,
    **{each.name: each for each in types.number_domain},
    **{f"{each.name[0]}{each.bitwidth}": each for each in types.number_domain},
}

_CONTAINERS: dict[str, Callable[..., types.Type]] = {
    "list": types.ListType,
    "set": types.Set,
    "dict": types.DictType,
    "deque": lambda item: types.Opaque(f"deque[{item}]"),
}


def normalize_signature(sig: Any) -> tuple[tuple[types.Type, ...], types.Type | None]:
    """The argument types and the result type, if any, of a string, a tuple or a signature."""
    if isinstance(sig, str):
        sig = eval(sig, {"__builtins__": {}}, vars(types))
    if isinstance(sig, types.FunctionType):
        sig = sig.signature
    args, result = (sig.args, sig.return_type) if isinstance(sig, types.Signature) else (sig, None)
    if not isinstance(args, tuple) or not all(isinstance(each, types.Type) for each in args):
        raise TypeError(f"a signature is made of Numba's types, which {sig!r} is not")
    return args, result


def spell(given: types.Type) -> str:
    """Jibe's spelling, or ANYTHING for a type that only a value can tell Jibe about."""
    given = types.unliteral(given)
    if isinstance(given, types.Boolean | types.NoneType):
        return "b8" if isinstance(given, types.Boolean) else "None"
    if isinstance(given, types.Number):
        return given.name
    if isinstance(given, types.Array) and isinstance(given.dtype, types.Number | types.Boolean):
        element = jibe_types.Scalar(spell(given.dtype))
        return str(jibe_types.Array(element, given.ndim, given.layout, not given.mutable))
    if isinstance(given, types.BaseNamedTuple):
        fields = (f"{name}={spell(each)}" for name, each in zip(given.fields, given, strict=True))
        return f"namedtuple {given.instance_class.__name__!r}({', '.join(fields)})"
    if isinstance(given, types.BaseTuple):
        return f"({''.join(f'{spell(each)},' for each in given)})"
    if isinstance(given, types.DTypeSpec):
        return f"dtype({spell(given.dtype)})"
    if isinstance(given, types.Omitted):
        return spell(typeof(given.value))
    if isinstance(given, types.Optional):
        return f"{spell(given.type)} | None"
    if isinstance(given, types.List | types.ListType | types.Set):
        return _spell_container("set" if isinstance(given, types.Set) else "list", given.dtype)
    if isinstance(given, types.DictType):
        return _spell_container("dict", given.key_type, given.value_type)
    return "str" if given == types.unicode_type else ANYTHING


def _spell_container(name: str, *items: types.Type) -> str:
    spelled = ", ".join(map(spell, items))
    return name if ANYTHING in spelled else f"{name}[{spelled}]"


def spell_signature(args: tuple[types.Type, ...], result: types.Type | None) -> str:
    return f"{ANYTHING if result is None else spell(result)}({', '.join(map(spell, args))})"


_TOKEN = re.compile(r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|<[^>]*>|\[(?:[:,1]+|\(\))\]|\w+|\S""")


@functools.cache
def _tuple_class(name: str, fields: tuple[str, ...]) -> type:
    return collections.namedtuple(name, fields, rename=True)


class _Reader:
    def __init__(self, spelling: str) -> None:
        self._tokens = collections.deque([*_TOKEN.findall(spelling), "", ""])

    def _take(self, token: str) -> bool:
        if found := self._tokens[0] == token:
            self._tokens.popleft()
        return found

    def read_items(self, closing: str) -> Iterator[tuple[str, types.Type]]:
        while not self._take(closing):
            name = ""
            if self._tokens[1] == "=":
                name, _ = self._tokens.popleft(), self._tokens.popleft()
            yield name, self._read_type()
            self._take(",")

    def read_types(self, closing: str) -> list[types.Type]:
        return [each for _, each in self.read_items(closing)]

    def _read_type(self) -> types.Type:
        found = self._read_array()
        return types.Optional(found) if self._take("|") and self._take("None") else found

    def _read_array(self) -> types.Type:
        is_readonly = self._take("const")
        _ = self._take("memoryview") or self._take("sequence")
        element = self._read_primary()
        if not self._tokens[0].startswith("[") or self._tokens[0] == "[":
            return element
        axes = [each for each in self._tokens.popleft()[1:-1].split(",") if each != "()"]
        layout = "C" if not axes or axes[-1] == "::1" else "F" if axes[0] == "::1" else "A"
        return types.Array(element, len(axes), layout, is_readonly)

    def _read_primary(self) -> types.Type:
        token = self._tokens.popleft()
        if token == "(":
            return types.Tuple(self.read_types(")"))
        if token == "[":
            return types.List(next(iter(self.read_types("]")), types.Any))
        if token in _CONTAINERS and self._take("["):
            return _CONTAINERS[token](*self.read_types("]"))
        if token == "slice" and self._take("("):
            has_step = self.read_types(")")[-1] != types.none
            return types.slice3_type if has_step else types.slice2_type
        if token[0] in "'\"":
            return types.StringLiteral(ast.literal_eval(token))
        if token == "namedtuple" and self._tokens[0] != "(":
            token = ast.literal_eval(self._tokens.popleft())
        if not self._take("("):
            return _SCALARS.get(token) or types.Opaque(token)
        items = list(self.read_items(")"))
        if token == "dtype" and items and not items[0][0]:
            return types.DType(items[0][1])
        cls = _tuple_class(token, tuple(name for name, _ in items))
        return types.tuple_type((each for _, each in items), cls)


def read_list(spelling: str) -> tuple[types.Type, ...]:
    """Numba's types for a list of Jibe's, without any keywords."""
    return tuple(_Reader(spelling).read_types(""))


def read(spelling: str) -> types.Type:
    (only,) = read_list(spelling)
    return only
