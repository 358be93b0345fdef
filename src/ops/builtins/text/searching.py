"""The methods that look for one string in another."""

from jibe import primitives as p
from ops.builtins.text.building import _built, _integer, _same_class
from ops.builtins.text.sequence import _sought


def _search_window(text, start, end):
    """The slice, its position, and whether even an empty string can be found in it."""
    if start is None and end is None:
        return p.text(text), 0, True
    length = len(text)
    first = 0 if start is None else _integer(start)
    first = max(first + length, 0) if first < 0 else first
    stop = len(text[:end])
    return text[first:stop], first, first <= stop


def _found_position(name, text, item, start, end):
    sought = _sought(item, text)
    window, first, is_open = _search_window(text, start, end)
    position = p.text_call(name, 1, window, sought)
    return first + position if is_open and position >= 0 else -1


def _required_position(position, text):
    if position < 0:
        if p.kind(text) == "bytes":
            raise ValueError("subsection not found")
        raise ValueError("substring not found")
    return position


def _str__find(self, sub, start=None, end=None, /):
    return _found_position("find", self, sub, start, end)


def _str__rfind(self, sub, start=None, end=None, /):
    return _found_position("find_last", self, sub, start, end)


def _str__index(self, sub, start=None, end=None, /):
    return _required_position(_found_position("find", self, sub, start, end), self)


def _str__rindex(self, sub, start=None, end=None, /):
    return _required_position(_found_position("find_last", self, sub, start, end), self)


def _str__count(self, sub, start=None, end=None, /):
    sought = _sought(sub, self)
    window, _, is_open = _search_window(self, start, end)
    return p.text_call("count", 1, window, sought) if is_open else 0


def _has_affix(text, affix, at_end):
    spare = len(text) - len(_same_class(affix, text))
    return spare >= 0 and affix == (text[spare:] if at_end else text[: len(affix)])


def _has_any_affix(text, affixes, start, end, at_end):
    window, _, is_open = _search_window(text, start, end)
    if not isinstance(affixes, tuple):
        return is_open and _has_affix(window, affixes, at_end)
    for affix in affixes:  # noqa: SIM110
        if is_open and _has_affix(window, affix, at_end):
            return True
    return False


def _str__startswith(self, prefix, start=None, end=None, /):
    return _has_any_affix(self, prefix, start, end, False)


def _str__endswith(self, suffix, start=None, end=None, /):
    return _has_any_affix(self, suffix, start, end, True)


def _str__removeprefix(self, prefix, /):
    return self[len(prefix) if _has_affix(self, prefix, False) else 0 :]


def _str__removesuffix(self, suffix, /):
    return self[: len(self) - (len(suffix) if _has_affix(self, suffix, True) else 0)]


def _str__replace(self, old, new, count=-1, /):
    old, new = _same_class(old, self), _same_class(new, self)
    return _built("put_replaced", self, old, new, _integer(count))
