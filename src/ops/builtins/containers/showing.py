"""The `repr` of dicts, sets and deques."""

from jibe import primitives as p
from ops.builtins.text.building import _append, _finished
from ops.builtins.text.writing import _append_repr, _enclosed_repr


def _pairs_repr(opening, pairs, closing):
    out, is_first = p.text_builder(), True
    _append(out, opening)
    for key, item in pairs:
        if not is_first:
            _append(out, ", ")
        _append_repr(out, key)
        _append(out, ": ")
        _append_repr(out, item)
        is_first = False
    _append(out, closing)
    return _finished(out)


def _dict__repr__(self):
    return _pairs_repr("{", self.items(), "}")


def _dictview__repr__(self):
    return _enclosed_repr("dict_" + self.part + "([", self, "])")


def _Counter__repr__(self):
    return _pairs_repr("Counter({", self.most_common(), "})") if len(self) else "Counter()"


def _OrderedDict__repr__(self):
    return _pairs_repr("OrderedDict({", self.items(), "})") if len(self) else "OrderedDict()"


def _defaultdict__repr__(self):
    if self.factory is None:
        return _pairs_repr("defaultdict(None, {", self.items(), "})")
    for factory, name in ((int, "int"), (float, "float"), (list, "list"), (set, "set")):
        if self.factory is factory:
            return _pairs_repr("defaultdict(<class '" + name + "'>, {", self.items(), "})")
    p.refuse("a kernel cannot write this defaultdict's function as text; write dict(d)")


def _set__repr__(self):
    return _enclosed_repr("{", self, "}") if len(self) else "set()"


def _frozenset__repr__(self):
    return _enclosed_repr("frozenset({", self, "})") if len(self) else "frozenset()"


def _deque__repr__(self):
    maxlen = self.maxlen
    return _enclosed_repr("deque([", self, "])" if maxlen is None else f"], maxlen={maxlen})")
