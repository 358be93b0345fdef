"""`functools.partial`, `operator.methodcaller` and `copy`."""

import numpy as np

from jibe import primitives as p


def _functools_partial(function, /, *first):
    return p.object("partial", function=function, first=first)


def _partial__call__(self, *rest):
    return self.function(*self.first, *rest)


def _operator_methodcaller(name, /, *given):
    return p.object("methodcaller", name=name, given=given)


def _methodcaller__call__(self, instance):
    return getattr(instance, self.name)(*self.given)


def _copy_copy(x):
    if p.kind(x) == "array":
        return np.copy(x)
    if isinstance(x, (list, dict, set)) or p.kind(x) == "deque":
        return x.copy()
    if p.kind(x) not in ("scalar", "tuple", "none", "string", "str", "bytes", "frozenset"):
        p.refuse("copy.copy does not take {} in a kernel; build the copy from its parts", x)
    return x


def _copy_deepcopy(x):
    if p.kind(x) not in ("array", "scalar", "none", "string", "str", "bytes"):
        p.refuse("a kernel has no deepcopy of {}; write, say, [row.copy() for row in rows]", x)
    return _copy_copy(x)
