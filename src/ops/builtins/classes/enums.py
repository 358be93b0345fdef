"""Enums and their members. A row of `p.enum_table` is a member, its name and its value."""

from jibe import primitives as p


def _enum_class__iter__(cls):
    return p.enum_table(cls, "members")


def _enum_class__reversed__(cls):
    return p.enum_table(cls, "members")[::-1]


def _enum_class__len__(cls):
    return len(p.enum_table(cls, "members"))


def _enum_class__contains__(cls, item):
    if isinstance(item, cls):
        return True
    for _, _, value in p.enum_table(cls, "rows"):  # noqa: SIM110
        if value == item:
            return True
    return False


def _enum_class__getitem__(cls, name):
    for member, known, _ in p.enum_table(cls, "aliases"):
        if known == name:
            return member
    raise KeyError(f"{name!r}")


def _enum_class__call__(cls, value):
    if isinstance(value, cls):
        return value
    rows = p.enum_table(cls, "rows")
    if len(rows) and p.supports(rows[0][0], "invert"):
        return _flag_with_value(cls, value)
    for member, _, known in rows:
        if known == value:
            return member
    raise ValueError(f"{value} is not a valid {cls.__name__}")


def _member__get__value(self):
    key = p.enum_key(self)
    if p.enum_table(self, "is_keyed_by_value"):
        return key
    rows = p.enum_table(self, "rows")
    for member, _, value in rows[:-1]:
        if p.enum_key(member) == key:
            return value
    return rows[-1][2]


def _member__get__name(self):
    rows = p.enum_table(self, "rows")
    for member, name, _ in rows[:-1]:
        if member is self:
            return name
    return rows[-1][1]


def _name_of_member(member):
    return _flag__get__name(member) if p.supports(member, "invert") else _member__get__name(member)


def _member__hash__(self):
    return hash(p.enum_key(self))


def _member__str__(self):
    return f"{type(self).__name__}.{_member__get__name(self)}"


def _member__repr__(self):
    return f"<{_member__str__(self)}: {_member__get__value(self)!r}>"


def _member__format__(self, specification):
    return format(str(self), specification)


def _int_member__str__(self):
    return str(p.enum_key(self))


def _int_member__format__(self, specification):
    return format(p.enum_key(self), specification)


def _all_flags(cls):
    bits = 0
    for _, _, value in p.enum_table(cls, "rows"):
        bits |= value
    return bits


def _flag_with_value(cls, value):
    """An IntFlag keeps bits that have no name."""
    known = _all_flags(cls)
    span = 1
    while span <= known:
        span *= 2
    keeps = p.kind(p.enum_member(cls, 0)) == "scalar"
    bits = int(value)
    is_whole = bits == value
    if -span <= bits < 0:
        bits += span
    if not is_whole or bits < 0 or (bits & ~known and not keeps):
        raise ValueError(f"{value} is not a valid {cls.__name__}")
    return p.enum_member(cls, bits)


def _combine_flags(self, other, operator):
    if p.same_class(self, other):
        bits = p.operate_as_caller(operator, p.enum_key(self), p.enum_key(other))
        return p.enum_member(self, bits)
    if p.kind(self) == "scalar" and isinstance(other, int):
        bits = p.operate_as_caller(operator, p.enum_key(self), int(other))
        return _flag_with_value(type(self), bits)
    return NotImplemented


def _flag__or__(self, other):
    return _combine_flags(self, other, "|")


def _flag__and__(self, other):
    return _combine_flags(self, other, "&")


def _flag__xor__(self, other):
    return _combine_flags(self, other, "^")


def _flag__ror__(self, other):
    return _combine_flags(self, other, "|")


def _flag__rand__(self, other):
    return _combine_flags(self, other, "&")


def _flag__rxor__(self, other):
    return _combine_flags(self, other, "^")


def _flag__invert__(self):
    return p.enum_member(self, _all_flags(self) & ~p.enum_key(self))


def _flag__bool__(self):
    return p.enum_key(self) != 0


def _flag__contains__(self, other):
    if not p.same_class(self, other):
        p.refuse("`in` takes two members of one Flag, not {} and {}", other, self)
    return p.enum_key(other) & ~p.enum_key(self) == 0


def _flag__iter__(self):
    for member in p.enum_table(self, "members"):
        if p.enum_key(member) & p.enum_key(self):
            yield member


def _flag__len__(self):
    count, bits = 0, p.enum_key(self)
    while bits:
        count, bits = count + 1, bits & (bits - 1)
    return count


def _flag__get__name(self):
    for member, name, _ in p.enum_table(self, "rows"):
        if member is self:
            return name
    names = [_member__get__name(member) for member in _flag__iter__(self)]
    unknown = p.enum_key(self) & ~_all_flags(self)
    if len(names) == 0:
        return None
    return "|".join(names) + (f"|{unknown}" if unknown else "")


def _flag__str__(self):
    name = _flag__get__name(self)
    cls = type(self).__name__
    return f"{cls}({p.enum_key(self)})" if name is None else f"{cls}.{name}"


def _flag__repr__(self):
    name = _flag__get__name(self)
    cls = type(self).__name__
    return f"<{cls}: {p.enum_key(self)}>" if name is None else f"<{cls}.{name}: {p.enum_key(self)}>"
