"""`itertools` and `functools.reduce`."""

import numpy as np

from jibe import primitives as p
from ops.builtins.iteration import _map_spread, _take_next


def _functools_reduce(function, iterable, initial=..., /):
    if initial is not ...:
        for item in iterable:
            initial = function(initial, item)
        return initial
    found = None  # In a tuple, since an item may be None.
    for item in iterable:
        found = (item,) if found is None else (function(found[0], item),)
    if found is None:
        raise TypeError("reduce() of empty iterable with no initial value")
    return found[0]


def _itertools_count(start=0, step=1):
    while True:
        yield start
        start = p.operate_as_caller("+", start, step)


def _itertools_repeat(object, times=None):
    if times is None:
        while True:
            yield object
    for _ in range(times):
        yield object


def _itertools_cycle(iterable, /):
    seen = []
    for item in iterable:
        seen.append(item)
        yield item
    while seen:
        yield from seen


def _chain_two(first, second):
    yield from first
    yield from second


def _itertools_chain(*iterables):
    if len(iterables) < 2:
        return iter(iterables[0] if iterables else ())
    return _chain_two(iterables[0], _itertools_chain(*iterables[1:]))


def _itertools_chain_from_iterable(iterables, /):
    for iterable in iterables:
        yield from iterable


def _slice_stream(iterable, start, stop, step):
    if stop is not None and max(start, stop) == 0:
        return
    position, wanted = 0, start
    for item in iterable:
        if position == wanted and (stop is None or position < stop):
            yield item
            wanted += step
        position += 1
        if stop is not None and position >= max(start, stop):
            return


def _itertools_islice(iterable, /, *bounds):
    if not 1 <= len(bounds) <= 3:
        p.refuse("islice takes a stop, or a start, a stop and maybe a step")
    start, stop, step = (None, bounds[0], None) if len(bounds) == 1 else (*bounds, None)[:3]
    start, step = 0 if start is None else int(start), 1 if step is None else int(step)
    if start < 0 or step < 1 or (stop is not None and stop < 0):
        raise ValueError("the bounds of islice() cannot be negative, nor its step 0")
    return _slice_stream(iterable, start, None if stop is None else int(stop), step)


def _itertools_accumulate(iterable, func=None, *, initial=None):
    total = None
    if initial is not None:
        total = (initial,)
        yield initial
    for item in iterable:
        if total is None:
            total = (item,)
        elif func is None:
            total = (p.operate_as_caller("+", total[0], item),)
        else:
            total = (func(total[0], item),)
        yield total[0]


def _itertools_pairwise(iterable, /):
    last = None
    for item in iterable:
        if last is not None:
            yield last[0], item
        last = (item,)


def _itertools_starmap(function, iterable, /):
    return _map_spread(function, iterable)


def _itertools_takewhile(predicate, iterable, /):
    for item in iterable:
        if not predicate(item):
            return
        yield item


def _itertools_dropwhile(predicate, iterable, /):
    drops = True
    for item in iterable:
        drops = drops and bool(predicate(item))
        if not drops:
            yield item


def _itertools_filterfalse(predicate, iterable, /):
    for item in iterable:
        if not (item if predicate is None else predicate(item)):
            yield item


def _itertools_compress(data, selectors):
    for item, is_selected in zip(data, selectors):  # noqa: B905
        if is_selected:
            yield item


def _pool_of(iterable):
    """The items as they are now, by index."""
    return iterable if p.kind(iterable) in ("range", "str", "bytes") else list(iterable)


def _extend_each(prefixes, pool):
    for prefix in prefixes:
        for i in range(len(pool)):
            yield *prefix, pool[i]


def _all_picks(pools):
    return _extend_each(_all_picks(pools[:-1]), pools[-1]) if pools else iter(((),))


def _itertools_product(*iterables, repeat=1):
    pools = tuple(_pool_of(each) for each in iterables)
    return _all_picks(pools * p.constant(repeat, "`repeat`"))


def _picked(pool, positions, count):
    return tuple(pool[positions[i]] for i in range(count))


def _count_to_pick(count):
    count = p.constant(count, "the length of each tuple")
    if count < 0:
        raise ValueError("r must be non-negative")
    return count


def _combine(pool, model, gap):
    """Gives tuples as long as `model`. Each position is at least `gap` past the one before it."""
    count = len(model)
    positions = np.arange(count) * gap
    if count > 0 and (count - 1) * gap >= len(pool):
        return
    while True:
        yield _picked(pool, positions, len(model))
        moved = count - 1
        while moved >= 0 and positions[moved] == len(pool) - 1 - (count - 1 - moved) * gap:
            moved -= 1
        if moved < 0:
            return
        positions[moved] += 1
        for i in range(moved + 1, count):
            positions[i] = positions[i - 1] + gap


def _itertools_combinations(iterable, r):
    return _combine(_pool_of(iterable), (0,) * _count_to_pick(r), 1)


def _itertools_combinations_with_replacement(iterable, r):
    return _combine(_pool_of(iterable), (0,) * _count_to_pick(r), 0)


def _reverse_from(positions, low):
    high = len(positions) - 1
    while low < high:
        positions[low], positions[high] = positions[high], positions[low]
        low, high = low + 1, high - 1


def _permute(pool, model):
    count, size = len(model), len(pool)
    positions = np.arange(size)
    while count <= size:
        yield _picked(pool, positions, len(model))
        # With the unused positions descending, the next in lexical order changes a used one.
        _reverse_from(positions, count)
        pivot = size - 2
        while pivot >= 0 and positions[pivot] > positions[pivot + 1]:
            pivot -= 1
        if pivot < 0:
            return
        other = size - 1
        while positions[other] < positions[pivot]:
            other -= 1
        positions[pivot], positions[other] = positions[other], positions[pivot]
        _reverse_from(positions, pivot + 1)


def _itertools_permutations(iterable, r=None):
    count = _count_to_pick(len(iterable) if r is None else r)
    return _permute(_pool_of(iterable), (0,) * count)


def _fill_missing(found, fillvalue):
    return fillvalue if found is None else found[0]


def _zip_to_longest(iterators, fillvalue):
    while True:
        found = tuple(_take_next(each) for each in iterators)
        if all(each is None for each in found):
            return
        yield tuple(_fill_missing(each, fillvalue) for each in found)


def _itertools_zip_longest(*iterables, fillvalue=None):
    return _zip_to_longest(tuple(iter(each) for each in iterables), fillvalue)


def _itertools_groupby(iterable, key=None):
    """A group is read to its end before it is given, and is emptied once the next is asked for."""
    current, group = None, []  # The key is in a tuple, since it may be None.
    for item in iterable:
        rank = item if key is None else key(item)
        if current is None:
            current = (rank,)
        elif not current[0] == rank:  # noqa: SIM201
            yield current[0], iter(group)
            group.clear()
            current, group = (rank,), []
        group.append(item)
    if current is not None:
        yield current[0], iter(group)
        group.clear()
