"""What the loops of a stencil are made of. A window is an array seen from one of its elements."""

import numpy as np

from jibe import primitives as p


def _jibe__window(a, centre):
    if p.kind(a) != "array" or p.kind(centre) != "tuple" or a.ndim != len(centre):
        p.refuse("a stencil cannot move over {} with the position {}", a, centre)
    return p.object("window", array=a, centre=centre)


def _jibe__dtype_of_call(function):
    """The type of the number that the function gives. It is not run."""
    return p.map(lambda _: function(), p.indices((0,), 0)).dtype


def _from_centre(offset, centre):
    if p.kind(offset) == "slice":
        return slice(centre + offset.start, centre + offset.stop, offset.step)
    if p.kind(offset) != "scalar" or np.asarray(offset).dtype.kind not in "iu":
        p.refuse("a stencil's relative index is an integer or a slice, not {}", offset)
    # As it is unsigned, a position before the start does not count from the end.
    return p.cast(centre + p.cast(offset, np.int64), np.uint64)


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
