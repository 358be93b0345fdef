"""`bisect`, on lists, arrays and anything else that has a length and an index."""


def _search_sorted(a, x, lo, hi, key, goes_right):
    if lo < 0:
        raise ValueError("lo must be non-negative")
    low = int(lo)
    high = len(a) if hi is None or hi == -1 else int(hi)
    while low < high:
        middle = low + ((high - low) >> 1)
        item = a[middle] if key is None else key(a[middle])
        if not x < item if goes_right else item < x:
            low = middle + 1
        else:
            high = middle
    return low


def _bisect_bisect_left(a, x, lo=0, hi=None, *, key=None):
    return _search_sorted(a, x, lo, hi, key, False)


def _bisect_bisect_right(a, x, lo=0, hi=None, *, key=None):
    return _search_sorted(a, x, lo, hi, key, True)


def _bisect_bisect(a, x, lo=0, hi=None, *, key=None):
    return _search_sorted(a, x, lo, hi, key, True)


def _bisect_insort_left(a, x, lo=0, hi=None, *, key=None):
    a.insert(_search_sorted(a, x if key is None else key(x), lo, hi, key, False), x)


def _bisect_insort_right(a, x, lo=0, hi=None, *, key=None):
    a.insert(_search_sorted(a, x if key is None else key(x), lo, hi, key, True), x)


def _bisect_insort(a, x, lo=0, hi=None, *, key=None):
    _bisect_insort_right(a, x, lo, hi, key=key)
