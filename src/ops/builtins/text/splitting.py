"""The methods that cut a string into slices of it, and `join`."""

from jibe import primitives as p
from ops.builtins.text.building import _append, _built, _finished, _integer, _is_bytes, _same_class

_LEFT, _RIGHT = 1, 2


def _stripped(text, chars, sides):
    if chars is None:
        start, stop = p.text_call("strip", 2, text, None, sides)
    else:
        start, stop = p.text_call("strip", 2, text, _same_class(chars, text), sides)
    return p.text_between(text, start, stop)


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


def _owned_text(text):
    """A list cannot keep a slice of the caller's memory, and one copy is cheaper than many."""
    return _built("put", text) if p.text_is_lent(text) else p.text(text)


def _streamed_split(self, sep=None, maxsplit=-1):
    if sep is not None:
        _check_separator(sep, self)
    text, left, position = _owned_text(self), _integer(maxsplit), 0
    while position <= len(text):
        if sep is None:
            start, stop = p.text_call("next_word", 2, text, position)
            if start == stop:
                return
        else:
            start, stop = position, p.text_call("next_separator", 1, text, sep, position)
        if maxsplit >= 0:
            stop = len(text) if left == 0 else stop
            left -= 1
        position = stop if sep is None else stop + len(sep)
        yield p.text_between(text, start, stop)


def _str__split(self, sep=None, maxsplit=-1):
    return list(_streamed_split(self, sep, maxsplit))


def _str__rsplit(self, sep=None, maxsplit=-1):
    if sep is not None:
        _check_separator(sep, self)
    text, most, pieces, position = _owned_text(self), _integer(maxsplit), [], len(self)
    while position >= 0:
        if sep is None:
            start, stop = p.text_call("last_word", 2, text, position)
            if start == stop:
                break
            position = start
        else:
            stop, position = position, p.text_between(text, 0, position).rfind(sep)
            start = 0 if position < 0 else position + len(sep)
        if len(pieces) == most:
            start, position = 0, -1
        pieces.append(p.text_between(text, start, stop))
    pieces.reverse()
    return pieces


def _streamed_splitlines(self, keepends=False):
    text, position = _owned_text(self), 0
    while position < len(text):
        stop, after = p.text_call("next_line", 2, text, position)
        yield p.text_between(text, position, after if keepends else stop)
        position = after


def _str__splitlines(self, keepends=False):
    return list(_streamed_splitlines(self, keepends))


def _str__join(self, iterable, /):
    out, is_first = p.text_builder(), True
    for item in iterable:
        if not is_first:
            _append(out, self)
        _append(out, _same_class(item, self))
        is_first = False
    return _finished(out, _is_bytes(self))
