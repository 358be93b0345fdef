"""`collections.Counter`."""

from jibe import primitives as p
from ops.builtins.containers.dict import (
    _dict__eq__,
    _dict__get,
    _empty_dict,
    _fill_dict,
    _value_at,
    _value_or,
)
from ops.builtins.containers.hashing import _hash_of
from ops.builtins.containers.table import (
    _add_entry,
    _find_hashed,
    _find_key,
    _is_dict,
    _looped,
    _remove_entry,
)


def _Counter__new__(source=None, /):
    made = _empty_dict("Counter")
    if source is not None and _is_dict(source):
        return _fill_dict(made, source)
    _Counter__update(made, source)
    return made


def _Counter__getitem__(self, key):
    return _dict__get(self, key, 0)


def _Counter__entry__(self, key):
    code = _hash_of(key, True)
    position = _find_hashed(self, key, code)
    return position, code, _value_or(self.entries, position, position < 0, 0)


def _Counter__delitem__(self, key):
    position = _find_key(self, key)
    if position >= 0:
        _remove_entry(self, position)


def _add_count(counter, key, count, operator):
    code = _hash_of(key, True)
    position = _find_hashed(counter, key, code)
    if position < 0:
        _add_entry(counter, key, p.operate_as_caller(operator, 0, count), code)
    else:
        total = _value_at(counter, position)
        if p.kind(total) != "scalar" or p.kind(count) != "scalar":
            p.refuse("a Counter counts in numbers, not {} and {}; use a defaultdict", total, count)
        p.store_item(counter.entries, position, p.operate_as_caller(operator, total, count), 1)


def _add_counts(counter, source, operator):
    if source is None:
        return
    if _is_dict(source):
        for key, count in source.items():
            _add_count(counter, key, count, operator)
    else:
        for key in _looped(source):
            _add_count(counter, key, 1, operator)


def _Counter__update(self, source=None, /):
    _add_counts(self, source, "+")


def _Counter__subtract(self, source=None, /):
    _add_counts(self, source, "-")


def _Counter__total(self):
    return sum(self.values())


def _Counter__most_common(self, n=None):
    pairs = sorted(self.items(), key=lambda pair: pair[1], reverse=True)
    if n is not None:
        del pairs[max(n, 0) :]
    return pairs


def _Counter__elements(self):
    for key, count in self.items():
        for _ in range(count):
            yield key


def _keep_positive(counter):
    for key in [key for key, count in counter.items() if not count > 0]:
        del counter[key]
    return counter


def _Counter__iadd__(self, other):
    _add_counts(self, _counts_of(other), "+")
    return _keep_positive(self)


def _Counter__isub__(self, other):
    _add_counts(self, _counts_of(other), "-")
    return _keep_positive(self)


def _Counter__ior__(self, other):
    for key, count in _counts_of(other).items():
        if count > self[key]:
            self[key] = count
    return _keep_positive(self)


def _Counter__iand__(self, other):
    for key, count in self.items():
        if _counts_of(other)[key] < count:
            self[key] = other[key]
    return _keep_positive(self)


def _counts_of(operand):
    if not _is_dict(operand):
        p.refuse("this operator takes two Counters, not {}; write Counter(...)", operand)
    return operand


def _Counter__add__(self, other):
    return _Counter__iadd__(self.copy(), other) if p.kind(other) == "Counter" else NotImplemented


def _Counter__sub__(self, other):
    return _Counter__isub__(self.copy(), other) if p.kind(other) == "Counter" else NotImplemented


def _Counter__or__(self, other):
    return _Counter__ior__(self.copy(), other) if p.kind(other) == "Counter" else NotImplemented


def _Counter__and__(self, other):
    return _Counter__iand__(self.copy(), other) if p.kind(other) == "Counter" else NotImplemented


def _Counter__pos__(self):
    return _keep_positive(self.copy())


def _Counter__neg__(self):
    return _Counter__isub__(_empty_dict("Counter"), self)


def _holds_for_counts(left, operator, right):
    """A missing key counts as zero."""
    return all(
        p.operate_as_caller(operator, count, right[key]) for key, count in left.items()
    ) and all(p.operate_as_caller(operator, left[key], count) for key, count in right.items())


def _Counter__eq__(self, other):
    if p.kind(other) != "Counter":
        return _dict__eq__(self, other)
    return _holds_for_counts(self, "==", other)


def _Counter__le__(self, other):
    return _holds_for_counts(self, "<=", other) if p.kind(other) == "Counter" else NotImplemented


def _Counter__lt__(self, other):
    return self <= other and self != other if p.kind(other) == "Counter" else NotImplemented
