"""A string as a sequence: its items, and its operators."""

from jibe import primitives as p
from ops.builtins.text.building import (
    _built,
    _finished,
    _integer,
    _is_bytes,
    _is_character,
    _is_like,
    _is_str,
    _same_class,
)

# `+` leaves no room after a shorter string; see BUILDER_OWN_BYTES in jit/runtime/text/builder.h.
_LEAST_EXTENDED_BYTES = 65


def _str__len__(self):
    return p.text_length(self)


def _str__getitem__(self, index):
    if p.kind(index) != "slice":
        return p.text_item(self, index, "checked")
    picked = p.text_slice(self, index)
    step = 1 if index.step is None else index.step
    if p.is_constant(step) and step == 1:
        return picked
    # A step of any size is allowed, and one that is longer than any string picks one character.
    return _built("put_spaced", picked, p.slice_items(slice(None, None, step), 0)[1])


def _str__iter__(self):
    text = p.text(self)
    for position in range(len(text)):
        yield p.text_item(text, position)


def _str__reversed__(self):
    text = p.text(self)
    for position in range(len(text) - 1, -1, -1):
        yield p.text_item(text, position)


def _str__hash__(self):
    return p.text_call("hash", 1, self)


def _str__add__(self, other):
    if not _is_like(other, self):
        return NotImplemented
    if p.kind(self) != "string" and len(self.units) >= _LEAST_EXTENDED_BYTES:
        is_extended, longer = p.text_extend(self, other)
        if is_extended:
            return longer
    return _built("put_sum", self, other)


def _str__mul__(self, times):
    if p.kind(times) != "scalar":
        return NotImplemented
    out = p.text_builder()
    p.text_call("put_repeated", 0, out, self, _integer(times))
    return _finished(out, _is_bytes(self), () if _is_character(self) else ("OverflowError",))


def _str__rmul__(self, times):
    return _str__mul__(self, times)


def _str__eq__(self, other):
    if not _is_like(other, self):
        return NotImplemented
    order = p.text_compare_early(self, other)
    if order is not None:
        return order == 0
    if len(self) != len(other):
        return False
    if _is_character(self) or _is_character(other):
        return p.text_code(self, 0) == p.text_code(other, 0)
    if (p.is_constant(len(self)) or p.is_constant(len(other))) and len(self) == 0:
        return True
    return p.text_call("compare", 1, self, other) == 0


def _text_order(left, right):
    """Two numbers that compare as the strings do."""
    if _is_character(left) and _is_character(right):
        return p.text_code(left, 0), p.text_code(right, 0)
    return p.text_call("compare", 1, left, right), 0


def _str__lt__(self, other):
    if not _is_like(other, self):
        return NotImplemented
    left, right = _text_order(self, other)
    return left < right


def _str__le__(self, other):
    if not _is_like(other, self):
        return NotImplemented
    left, right = _text_order(self, other)
    return left <= right


def _str__gt__(self, other):
    return _str__lt__(other, self) if _is_like(other, self) else NotImplemented


def _str__ge__(self, other):
    return _str__le__(other, self) if _is_like(other, self) else NotImplemented


def _sought(item, text):
    """In bytes one may look for a number."""
    if not _is_bytes(text) or p.kind(item) != "scalar":
        return _same_class(item, text)
    if not 0 <= _integer(item) < 256:
        raise ValueError("byte must be in range(0, 256)")
    return p.object("bytes", units=p.text_latin1().units)[item : int(item) + 1]


def _str__contains__(self, item):
    sought = _sought(item, self)
    if p.kind(self) == "string" and _is_character(sought):
        return p.text_holds(self, p.text_code(sought, 0))
    return p.text_call("find", 1, self, sought) >= 0


def ord(character):
    if not _is_str(character) and not _is_bytes(character):
        p.refuse("ord takes a string of one character, not {}", character)
    if len(character) != 1:
        p.fail(
            TypeError, "ord() expected a character, but string of length {} found", len(character)
        )
    return p.text_code(character, 0)


def chr(number):
    code = _integer(number)
    if 0 <= code < 256:
        return p.text_item(p.text_latin1(), code)
    if not -(2**31) <= code < 2**31:
        raise OverflowError("Python int too large to convert to C int")
    if not 0 <= code < 0x110000:
        raise ValueError("chr() arg not in range(0x110000)")
    out = p.text_builder()
    p.text_call("put_character", 0, out, code)
    return p.text_item(_finished(out), 0)
