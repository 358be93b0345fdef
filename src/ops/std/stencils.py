"""What the loops of a stencil are made of. A window is an array seen from one of its elements."""

import numpy as np

from jibe import primitives as p


def _jibe__window(a, centre):
    if p.kind(a) != "array" or p.kind(centre) != "tuple" or a.ndim != len(centre):
        p.refuse("a stencil cannot move over {} with the position {}", a, centre)
    return p.object("window", array=a, centre=centre)


def _jibe__dtype_at(function, a):
    """The type of the number that the function gives for an unknown position. It is not run."""
    return p.map(function, p.view(a, (0,), None, 0, np.int64)).dtype


def _from_centre(offset, centre):
    if p.kind(offset) == "slice":
        return slice(centre + offset.start, centre + offset.stop, offset.step)
    if not isinstance(offset, (int, np.integer)):
        p.refuse("a stencil's relative index is an integer or a slice, not {}", offset)
    position = p.cast(centre, np.int64) + p.cast(offset, np.int64)
    if position < 0:
        p.fail(IndexError, "the relative index {} reaches before the start of the array", offset)
    return position


def _window__getitem__(self, index):
    offsets = index if p.kind(index) == "tuple" else (index,)
    if len(offsets) != len(self.centre):
        p.refuse("a stencil needs a relative index for each axis of {}", self.array)
    position = ()
    for axis in tuple(range(len(offsets))):
        position += (_from_centre(offsets[axis], self.centre[axis]),)
    return self.array[position]


def _window__setitem__(self, index, value):
    p.refuse("a stencil cannot assign to the arrays that it moves over; return the value")


def _window__len__(self):
    return len(self.array)


def _window__get__shape(self):
    return self.array.shape


def _window__get__dtype(self):
    return self.array.dtype


def _window__get__ndim(self):
    return self.array.ndim
