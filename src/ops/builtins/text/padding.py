"""The methods that bring a string to a width."""

from jibe import primitives as p
from ops.builtins.text.building import _append, _built, _finished, _integer, _is_bytes, _same_class


def _missing_width(text, width):
    return max(_integer(width), len(text)) - len(text)


def _surrounded(text, fill, before, after):
    if fill is ...:
        return _surrounded(text, b" " if _is_bytes(text) else " ", before, after)
    if len(_same_class(fill, text)) != 1:
        raise TypeError("The fill character must be exactly one character long")
    out = p.text_builder()
    p.text_call("put_repeated", 0, out, fill, before)
    _append(out, text)
    p.text_call("put_repeated", 0, out, fill, after)
    return _finished(out, _is_bytes(text))


def _str__ljust(self, width, fillchar=..., /):
    return _surrounded(self, fillchar, 0, _missing_width(self, width))


def _str__rjust(self, width, fillchar=..., /):
    return _surrounded(self, fillchar, _missing_width(self, width), 0)


def _str__center(self, width, fillchar=..., /):
    missing = _missing_width(self, width)
    before = missing // 2 + (missing & int(width) & 1)
    return _surrounded(self, fillchar, before, missing - before)


def _str__zfill(self, width, /):
    signs = int(len(self) > 0 and p.text_holds("+-", p.text_code(self, 0)))
    out = p.text_builder()
    _append(out, self[:signs])
    p.text_call("put_repeated", 0, out, "0", _missing_width(self, width))
    _append(out, self[signs:])
    return _finished(out, _is_bytes(self))


def _str__expandtabs(self, tabsize=8):
    return _built("put_expanded", self, _integer(tabsize))
