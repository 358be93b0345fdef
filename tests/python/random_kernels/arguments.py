"""The arguments of one call, as a recipe that can be followed many times and made simpler."""

from typing import NamedTuple

import numpy as np

from . import values
from .tree import CLASSES, DTYPES

# Around each number of lanes, and each number that an unrolled loop takes at once.
LENGTHS = [0, 1, 1, 2, 2, 3, 4, 5, 7, 8, 9, 12, 15, 16, 17, 23, 31, 32, 33, 47, 63, 64, 65]
LENGTHS += [101, 127, 128, 129, 257]
MARGIN = 70  # elements around each array, where a stray store would show


class Placement(NamedTuple):
    """Where an array lies in the memory of its element type. Those in one slot overlap."""

    slot: int
    shift: int = 0
    step: int = 1
    is_transposed: bool = False


class Call(NamedTuple):
    lengths: dict[str, int]  # of each axis, and the argument of that name
    scalars: dict[str, object]
    placements: dict[str, Placement]
    patterns: dict[str, list]  # for each element type, the numbers that repeat through its memory
    threads: tuple[int, ...] = (1,)


def draw_layouts(random, parameters):
    """A kernel's calls share these, because each new layout costs a compilation."""
    return {
        array.template: Placement(
            slot,
            step=random.choice([1] * 9 + [-1, 2, -3]),
            is_transposed=random.random() < 0.25,
        )
        for slot, array in enumerate(each for each in parameters if each.type.shape)
    }


def draw_call(random, parameters, layouts):
    lengths = {"n": random.choice(LENGTHS), "m": random.choice([1, 2, 2, 3, 3, 4, 5, 9])}
    lengths["p"] = random.choice([1, 2, 3])
    if lengths["n"] < 10 and random.random() < 0.3:
        lengths["m"] = random.choice([0, 8, 16, 17])
    extreme_share = random.choice([0, 0, 0.03, 0.2, 0.8])
    scalars, patterns = {}, {}
    for name, (kind, shape) in ((each.template, each.type) for each in parameters):
        if shape and kind not in patterns:
            count = random.choice([11, 37, 37, 67])
            patterns[kind] = [values.draw(random, kind, extreme_share) for _ in range(count)]
        elif not shape and name not in lengths:
            scalars[name] = values.draw(random, kind, extreme_share)
    placements = dict(layouts)
    if random.random() < 0.35:
        for name, layout in layouts.items():
            shift = random.choice([0, 0, 0, 1, 1, 2, 3, 7, 8, 15, 16, 33, 64])
            placements[name] = layout._replace(slot=0, shift=shift)
    return Call(lengths, scalars, placements, patterns)


def make(call, parameters):
    """The arguments, and the arrays that hold all their elements."""
    arrays = [each for each in parameters if each.type.shape]
    spans = {each.template: span(call, each) for each in arrays}
    slot_size = max(spans.values(), default=0) + 2 * MARGIN
    memory, arguments = {}, []
    for name, (kind, shape) in ((each.template, each.type) for each in parameters):
        if not shape:
            arguments.append(CLASSES[kind]((call.lengths | call.scalars)[name]))
            continue
        slots = sorted({call.placements[a.template].slot for a in arrays if a.type.kind == kind})
        if kind not in memory:
            pattern = np.array(call.patterns[kind], DTYPES[kind])
            memory[kind] = np.tile(pattern, len(slots) * slot_size // len(pattern) + 1)
        slot, shift, step, is_transposed = call.placements[name]
        start = slots.index(slot) * slot_size + MARGIN + shift
        elements = memory[kind][start : start + spans[name]][::step]
        lengths = [call.lengths[axis] for axis in shape]
        arguments.append(elements.reshape(lengths, order="F" if is_transposed else "C"))
    return arguments, list(memory.values())


def span(call, array):
    count = abs(call.placements[array.template].step)
    for axis in array.type.shape:
        count *= call.lengths[axis]
    return count
