"""All that the extension asks of the Python layer."""

import collections
from typing import Any

from ._containers import container_class, keys_and_items, unfit
from ._elements import as_recarray, dtype_of_element, spell_element
from ._errors import make_exception, summarize_exception
from ._instances import instance_from, write_back_instance
from ._interop import is_more_than_fields, refusal, stand_in
from ._merging import merge_back
from ._modes import CallSite, Mode
from ._numpy_objects import object_from_parts
from ._operator import Operator, operators_by_address
from ._ops import find_entry
from ._targets import keep_replacements

__all__ = [
    "as_recarray",
    "container_class",
    "dtype_of_element",
    "enter_nested",
    "instance_from",
    "is_more_than_fields",
    "keep_replacements",
    "keys_and_items",
    "make_exception",
    "make_tuple_class",
    "merge_back",
    "object_from_parts",
    "operator_at",
    "refusal",
    "spell_element",
    "stand_in",
    "summarize_exception",
    "unfit",
    "write_back_instance",
]

# Entries that the library showed before Python asked. It keeps them for good, and so does this.
_revealed: set[Operator] = set()


def operator_at(address: int, name: str) -> Operator:
    if operator := operators_by_address.get(address):
        return operator
    if "::" not in name:
        raise LookupError(f"the kernel {name} belongs to a module that Python did not load")
    _revealed.add(entry := find_entry(name))
    return entry


def make_tuple_class(name: str, fields: tuple[str, ...]) -> type:
    return collections.namedtuple(name, fields, rename=True)


def enter_nested(
    mode: Mode, op: Operator, args: tuple[Any, ...], kwargs: dict[str, Any], where: tuple[Any, ...]
) -> None:
    mode.enter_nested(op, args, kwargs, CallSite(*where))
