"""The methods that cut a string into slices of it, and `join`."""

from jibe import primitives as p
from ops.builtins.text.building import _append, _finished, _integer, _is_bytes, _same_class

_LEFT, _RIGHT = 1, 2


def _stripped(text, chars, sides):
    if chars is None:
        start, stop = p.text_call("strip", 2, text, None, sides)
    else:
        start, stop = p.text_call("strip", 2, text, _same_class(chars, text), sides)
    return text[start:stop]


def _str__strip(self, chars=None, /):
    return _stripped(self, chars, _LEFT | _RIGHT)


def _str__lstrip(self, chars=None, /):
    return _stripped(self, chars, _LEFT)


def _str__rstrip(self, chars=None, /):
    return _stripped(self, chars, _RIGHT)


def _check_separator(sep, text):
    if len(_same_class(sep, text)) == 0:
        raise ValueError("empty separator")


def _str__partition(self, sep, /):
    _check_separator(sep, self)
    start = self.find(sep)
    start, stop = (len(self), len(self)) if start < 0 else (start, start + len(sep))
    return self[:start], self[start:stop], self[stop:]


def _str__rpartition(self, sep, /):
    _check_separator(sep, self)
    start = self.rfind(sep)
    start, stop = (0, 0) if start < 0 else (start, start + len(sep))
    return self[:start], self[start:stop], self[stop:]


def _is_spent(pieces, maxsplit):
    return maxsplit >= 0 and len(pieces) == maxsplit


def _str__split(self, sep=None, maxsplit=-1):
    text, most, pieces, position = p.text(self), _integer(maxsplit), [], 0
    if sep is None:
        while True:
            start, position = p.text_call("next_word", 2, text, position)
            if start == position:
                return pieces
            position = len(text) if _is_spent(pieces, most) else position
            pieces.append(text[start:position])
    _check_separator(sep, text)
    while position <= len(text):
        rest = text[position:]
        length = -1 if _is_spent(pieces, most) else rest.find(sep)
        length = len(rest) if length < 0 else length
        pieces.append(rest[:length])
        position += length + len(sep)
    return pieces


def _str__rsplit(self, sep=None, maxsplit=-1):
    text, most, pieces, position = p.text(self), _integer(maxsplit), [], len(self)
    if sep is None:
        while True:
            position, stop = p.text_call("last_word", 2, text, position)
            if position == stop:
                break
            position = 0 if _is_spent(pieces, most) else position
            pieces.append(text[position:stop])
    else:
        _check_separator(sep, text)
        while position >= 0:
            found = -1 if _is_spent(pieces, most) else text[:position].rfind(sep)
            pieces.append(text[0 if found < 0 else found + len(sep) : position])
            position = found
    pieces.reverse()
    return pieces


def _str__splitlines(self, keepends=False):
    text, lines, position = p.text(self), [], 0
    while position < len(text):
        stop, after = p.text_call("next_line", 2, text, position)
        lines.append(text[position : after if keepends else stop])
        position = after
    return lines


def _str__join(self, iterable, /):
    out, is_first = p.text_builder(), True
    for item in iterable:
        if not is_first:
            _append(out, self)
        _append(out, _same_class(item, self))
        is_first = False
    return _finished(out, _is_bytes(self))
