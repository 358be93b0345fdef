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


def _generator_step(generator):
    return p.resume(generator) if p.counter(generator.state, 0) >= 0 else None


def _generator__iter__(self):
    """Only one with a state comes here."""
    while True:
        found = _generator_step(self)
        if found is None:
            return
        yield found[0]


def _iterate(items):
    yield from items


def _iterate_by_next(iterator):
    while True:
        try:
            item = p.special(iterator, "next")
        except StopIteration:
            return
        yield item


def _iterate_calls(function, sentinel):
    while (item := function()) != sentinel:
        yield item


def iter(iterable, sentinel=..., /):
    if sentinel is not ...:
        return _iterate_calls(iterable, sentinel)
    if p.is_iterator(iterable):
        return iterable
    if not p.supports(iterable, "iter"):
        return _iterate(iterable)
    source = p.special(iterable, "iter")
    return source if p.is_iterator(source) or p.supports(source, "next") else _iterate(source)


def _take_next(iterator):
    """A tuple of the next item, or None."""
    for item in _iterate_by_next(iterator) if p.supports(iterator, "next") else iterator:
        return (item,)
    return None


def next(iterator, default=..., /):
    if not p.is_iterator(iterator) and not p.supports(iterator, "next"):
        p.refuse("next takes an iterator, not {}; call iter on it first", iterator)
    found = _take_next(iterator)
    if found is not None:
        return found[0]
    if default is ...:
        raise StopIteration
    return default


def map(function, iterable, /, *others):
    if others:
        return _map_spread(function, zip(iterable, *others))  # noqa: B905
    return _map_each(function, iterable)


def _map_each(function, items):
    for item in items:
        yield function(item)


def _map_spread(function, items):
    for item in items:
        yield function(*item)


def filter(function, iterable, /):
    for item in iterable:
        if item if function is None else function(item):
            yield item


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


def _next_of_each(iterators):
    """A tuple of their next items, or None."""
    if len(iterators) == 0:
        return ()
    found = _take_next(iterators[0])
    if found is None:
        return None
    rest = _next_of_each(iterators[1:])
    return None if rest is None else found + rest


def _zip_iterators(first, others, strict):
    for item in first:
        rest = _next_of_each(others)
        if rest is None:
            if strict:
                raise ValueError("the arguments of zip() differ in length")
            return
        yield item, *rest
    if strict and _any_has_next(others):
        raise ValueError("the arguments of zip() differ in length")


def _any_has_next(iterators):
    return len(iterators) > 0 and (
        _take_next(iterators[0]) is not None or _any_has_next(iterators[1:])
    )


def _zip_items(sources, strict):
    first = _first_stream(sources)
    if first == len(sources):
        return _zip_indexed(sources, strict)
    after = sources[first + 1 :]
    if _first_stream(after) == len(after):
        return _zip_around(sources[:first], sources[first], after, strict)
    return _zip_iterators(sources[0], tuple(iter(each) for each in sources[1:]), strict)
