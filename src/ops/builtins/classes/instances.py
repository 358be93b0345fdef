"""What an instance of a user's class inherits from `object`, and what decorators add to it."""

import dataclasses

from jibe import primitives as p


def _instance__init__(self):
    return None


def _instance__hash__(self):
    return p.identity(self)


def _instance__repr__(self):
    return f"<{type(self).__name__} object at {p.identity(self):#x}>"


def _items_by_index(sequence):
    position = 0
    while True:
        try:
            item = sequence[position]
        except (IndexError, StopIteration):
            return
        yield item
        position += 1


def _exported_items(items):
    if isinstance(items, list):
        return [p.exported(item) for item in items]
    return {p.exported(key): p.exported(item) for key, item in items.items()}


def _attributes_named(instance, names):
    if len(names) == 0:
        return ()
    return (getattr(instance, names[0]), *_attributes_named(instance, names[1:]))


def _compared_fields(owner, instance):
    return _attributes_named(instance, p.field_names(owner, "compare"))


def _compare_fields(owner, left, right, operator):
    if not p.same_class(left, right):
        return NotImplemented
    return bool(
        p.operate_as_caller(operator, _compared_fields(owner, left), _compared_fields(owner, right))
    )


def _dataclass__eq__(owner, self, other):
    return _compare_fields(owner, self, other, "==")


def _dataclass__lt__(owner, self, other):
    return _compare_fields(owner, self, other, "<")


def _dataclass__le__(owner, self, other):
    return _compare_fields(owner, self, other, "<=")


def _dataclass__gt__(owner, self, other):
    return _compare_fields(owner, self, other, ">")


def _dataclass__ge__(owner, self, other):
    return _compare_fields(owner, self, other, ">=")


def _dataclass__hash__(owner, self):
    return hash(_attributes_named(self, p.field_names(owner, "hash")))


def _written_fields(instance, names):
    if len(names) == 0:
        return ""
    first = f"{names[0]}={getattr(instance, names[0])!r}"
    return first if len(names) == 1 else f"{first}, {_written_fields(instance, names[1:])}"


def _dataclass__repr__(owner, self):
    return f"{type(self).__name__}({_written_fields(self, p.field_names(owner, 'repr'))})"


def _copied_as_tuples(item):
    if dataclasses.is_dataclass(item):
        return _dataclasses_astuple(item)
    if isinstance(item, list):
        return [_copied_as_tuples(each) for each in item]
    if isinstance(item, tuple):
        return tuple(_copied_as_tuples(each) for each in item)
    if p.kind(item) in ("instance", "frozen", "dict", "deque"):
        p.refuse("astuple cannot copy {} in a kernel; write the tuple out", item)
    return item.copy() if p.kind(item) in ("array", "set") else item


def _dataclasses_astuple(obj):
    return _copied_as_tuples(_attributes_named(obj, p.field_names(obj, "all")))


def _derived_ordering(self, other, given, negates, when_equal):
    """`functools.total_ordering`: what `given` says, unless the two are equal."""
    outcome = p.special(self, given, other)
    if outcome is NotImplemented:
        return NotImplemented
    outcome = not outcome if negates else bool(outcome)
    if when_equal is None:
        return outcome
    return (outcome or bool(self == other)) if when_equal else (outcome and bool(self != other))


def _ordering_gt_from_lt(self, other):
    return _derived_ordering(self, other, "lt", True, False)


def _ordering_le_from_lt(self, other):
    return _derived_ordering(self, other, "lt", False, True)


def _ordering_ge_from_lt(self, other):
    return _derived_ordering(self, other, "lt", True, None)


def _ordering_ge_from_le(self, other):
    return _derived_ordering(self, other, "le", True, True)


def _ordering_lt_from_le(self, other):
    return _derived_ordering(self, other, "le", False, False)


def _ordering_gt_from_le(self, other):
    return _derived_ordering(self, other, "le", True, None)


def _ordering_lt_from_gt(self, other):
    return _derived_ordering(self, other, "gt", True, False)


def _ordering_ge_from_gt(self, other):
    return _derived_ordering(self, other, "gt", False, True)


def _ordering_le_from_gt(self, other):
    return _derived_ordering(self, other, "gt", True, None)


def _ordering_le_from_ge(self, other):
    return _derived_ordering(self, other, "ge", True, True)


def _ordering_gt_from_ge(self, other):
    return _derived_ordering(self, other, "ge", False, False)


def _ordering_lt_from_ge(self, other):
    return _derived_ordering(self, other, "ge", True, None)
