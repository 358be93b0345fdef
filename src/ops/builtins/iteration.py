"""What loops, comprehensions and unpacking need for generators and for objects."""

from jibe import primitives as p
from ops.builtins.containers.list import _list__new__


def _list_comprehension(items):
    return _list__new__(items)


def _set_comprehension(items):
    made = set()
    for item in items:
        made.add(item)
    return made


def _dict_comprehension(pairs):
    made = {}
    for key, item in pairs:
        made[key] = item
    return made


def _generator__contains__(self, sought):
    for item in self:  # noqa: SIM110
        if item == sought:
            return True
    return False


def _spread_items(items):
    spread = ()
    for item in items:
        spread += (item,)
    return spread


def _is_indexed(items):
    return p.kind(items) in ("array", "tuple", "range", "string", "str", "bytes", "list")


def _put_at(found, position, item):
    if len(found) == 0:
        return ()
    return ((item,) if position == 0 else found[0], *_put_at(found[1:], position - 1, item))


def _unpack_items(items, wanted):
    if _is_indexed(items):
        if len(items) != wanted:
            p.fail(ValueError, "cannot unpack {} values into {} targets", len(items), wanted)
        return tuple(items[i] for i in range(wanted))
    found = (None,) * wanted
    count = 0
    for item in items:
        if count == wanted:
            p.fail(ValueError, "too many values to unpack (expected {})", wanted)
        found = _put_at(found, count, item)
        count += 1
    if count != wanted:
        p.fail(ValueError, "cannot unpack {} values into {} targets", count, wanted)
    return tuple(each[0] for each in found)


def _unpack_around_star(items, before, after):
    listed = _list_comprehension(items)
    stop = len(listed) - after
    if stop < before:
        p.fail(ValueError, "cannot unpack {} values into {} targets", len(listed), before + after)
    first = tuple(listed[i] for i in range(before))
    return *first, listed[before:stop], *(listed[stop + i] for i in range(after))


def _enumerate_items(items, count):
    for item in items:
        yield count, item
        count += 1


def _reversed_items(items):
    position = len(items) - 1
    while 0 <= position < len(items):
        yield items[position]
        position -= 1


def _all_reach(sources, position):
    return len(sources) == 0 or (position < len(sources[0]) and _all_reach(sources[1:], position))


def _items_at(sources, position):
    return tuple(source[position] for source in sources)


def _first_stream(sources):
    if len(sources) == 0 or not _is_indexed(sources[0]):
        return 0
    return 1 + _first_stream(sources[1:])


def _check_zipped(sources, count, strict):
    for source in sources:
        if strict and len(source) != count:
            raise ValueError("the arguments of zip() differ in length")


def _zip_indexed(sources, strict):
    position = 0
    while _all_reach(sources, position):
        yield _items_at(sources, position)
        position += 1
    _check_zipped(sources, position, strict)


def _zip_around(before, stream, after, strict):
    """The source with no index drives the loop, and is not advanced once an earlier one ends."""
    position = 0
    if strict or _all_reach(before, 0):
        for item in stream:
            if not _all_reach(after, position) or (strict and not _all_reach(before, position)):
                _check_zipped(before + after, -1, strict)
                return
            yield *_items_at(before, position), item, *_items_at(after, position)
            position += 1
            if not strict and not _all_reach(before, position):
                return
    _check_zipped(before + after, position, strict)


def _zip_items(sources, strict):
    first = _first_stream(sources)
    if first == len(sources):
        return _zip_indexed(sources, strict)
    after = sources[first + 1 :]
    if _first_stream(after) != len(after):
        p.refuse("zip takes only one generator, dict or set; make lists of the others")
    return _zip_around(sources[:first], sources[first], after, strict)
