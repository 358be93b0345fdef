"""`function(*items)`, where the number of items is not known when compiling."""

from jibe import primitives as p
from ops.builtins.containers.set import _update_with
from ops.builtins.containers.table import _is_set
from ops.builtins.itertools_functions import _itertools_chain_from_iterable


def _starred_print(function, items, *, sep=None, end=None, flush=False):
    texts = [str(item) for item in items]
    function((" " if sep is None else sep).join(texts), end=end, flush=flush)


def _starred_chain(function, items):
    return _itertools_chain_from_iterable(list(items))


def _starred_union(first, items):
    others = list(items)
    made = first.union()
    for other in others:
        if not (_is_set(other) and other is first):
            _update_with(made, other)
    return made


def _starred_intersection(first, items):
    others = list(items)
    common = first.intersection(others[0]) if others else first.intersection()
    for i in range(1, len(others)):
        common = common.intersection(others[i])
    return common


def _starred_zip(function, rows, *, strict=False):
    if p.kind(rows) in ("array", "list", "deque", "dictview"):
        p.refuse("zip(*rows) needs a fixed number of rows; for a column write [r[0] for r in rows]")
    return function(*tuple(rows), strict=strict)
