"""Arrays as sets of numbers."""

import numpy as np

from jibe import primitives as p
from ops.numpy.reshaping import _flattened


def _members(a, assume_unique):
    return _flattened(a) if p.constant(assume_unique, "assume_unique") else np.unique(a)


def _both_members(ar1, ar2, assume_unique):
    return np.concatenate((_members(ar1, assume_unique), _members(ar2, assume_unique)))


def union1d(ar1, ar2):
    """The distinct elements that are in either array, in order."""
    return np.unique(np.concatenate((ar1, ar2), None))


def _members_and_places(a, assume_unique):
    if p.constant(assume_unique, "assume_unique"):
        return _flattened(a), np.arange(np.size(a))
    return np.unique(a, True)


def intersect1d(ar1, ar2, assume_unique=False, return_indices=False):
    """The distinct elements that are in both arrays, in order. If asked: where each first is."""
    if not p.constant(return_indices, "return_indices"):
        rising = np.sort(_both_members(ar1, ar2, assume_unique))
        return rising[:-1][rising[1:] == rising[:-1]]
    first, first_places = _members_and_places(ar1, assume_unique)
    second, second_places = _members_and_places(ar2, assume_unique)
    both = np.concatenate((first, second))
    order = np.argsort(both)
    rising = both[order]
    pairs = np.flatnonzero(rising[1:] == rising[:-1])
    return rising[pairs], first_places[order[pairs]], second_places[order[pairs + 1] - len(first)]


def setdiff1d(ar1, ar2, assume_unique=False):
    """The distinct elements of `ar1` that are not in `ar2`."""
    members = _members(ar1, assume_unique)
    return members[np.isin(members, ar2, invert=True)]


def setxor1d(ar1, ar2, assume_unique=False):
    """The distinct elements that are in just one of the arrays, in order."""
    rising = np.sort(_both_members(ar1, ar2, assume_unique))
    differs = np.ones(len(rising) + 1, np.bool_)
    differs[1:-1] = rising[1:] != rising[:-1]
    return rising[differs[1:] & differs[:-1]]
