"""The arguments of one call, as a recipe that can be followed many times and made simpler."""

import collections
import copy
from typing import NamedTuple

import numpy as np

from . import values
from .tree import CLASSES

# Around each number of lanes, and each number that an unrolled loop takes at once.
LENGTHS = [0, 1, 1, 2, 2, 3, 4, 5, 7, 8, 9, 12, 15, 16, 17, 23, 31, 32, 33, 47, 63, 64, 65]
LENGTHS += [101, 127, 128, 129, 257]
SHIFTS = [0] * 8 + [1, 1, 2, 3, 4, 7, 8, 15, 16, 31, 32, 63]  # between arrays that overlap
CONTAINERS = list, dict, set, collections.deque
MARGIN = 70  # elements around each array, where a stray store would show


class Placement(NamedTuple):
    """Where an array lies in the memory of its element type. Those in one slot overlap."""

    slot: int
    shift: int = 0
    step: int = 1
    is_transposed: bool = False
    is_read_only: bool = False


class Call(NamedTuple):
    lengths: dict[str, int]  # of each axis, and the argument of that name
    scalars: dict[str, object]
    placements: dict[str, Placement]
    patterns: dict[str, list]  # for each element type, the numbers that repeat through its memory
    shares_integers: bool = False  # whether integers of all types lie in one memory
    is_misaligned: bool = False
    threads: tuple[int, ...] = (1,)


def draw_layouts(random, parameters):
    """A kernel's calls share these, because each new layout costs a compilation."""
    return {
        array.template: Placement(
            slot,
            step=random.choice([1] * 9 + [-1, 2, -3]),
            is_transposed=random.random() < 0.25,
            is_read_only=random.random() < 0.01,
        )
        for slot, array in enumerate(each for each in parameters if each.type.shape)
    }


def draw_call(random, parameters, layouts, overlap_share=0.4):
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
    if random.random() < overlap_share:
        for name, layout in layouts.items():
            placements[name] = layout._replace(slot=0, shift=random.choice(SHIFTS))
    return Call(
        lengths, scalars, placements, patterns, random.random() < 0.5, random.random() < 0.1
    )


def make(call, parameters):
    """The arguments, and the arrays that hold all their elements."""
    arrays = [each for each in parameters if each.type.shape]
    room = max((span(call, array) for array in arrays), default=0) + 2 * MARGIN
    groups = {}
    for array in arrays:
        is_shared = call.shares_integers and array.type.sort in "iu"
        groups.setdefault("integers" if is_shared else array.type.kind, []).append(array)
    memories, placed = [], {}
    for group in groups.values():
        slots = sorted({call.placements[array.template].slot for array in group})
        widest = max((array.type for array in group), key=lambda each: each.dtype.itemsize)
        # Each slot starts 5 further on in the pattern, so a shorter array has the same numbers.
        slot_size = room + (5 - room) % len(call.patterns[widest.kind])
        memories.append(memory := filled(call, widest, len(slots) * slot_size))
        for array in group:
            start = slots.index(call.placements[array.template].slot) * slot_size + MARGIN
            placed[array] = place(call, array, memory[start:])
    numbers = call.lengths | call.scalars
    given = [
        placed[each]
        if each.type.shape
        else CLASSES.get(each.type.kind, copy.deepcopy)(numbers[each.template])
        for each in parameters
    ]
    return given, memories + [each for each in given if isinstance(each, CONTAINERS)]


def filled(call, element, count):
    pattern = np.array(call.patterns[element.kind], element.dtype)
    memory = np.tile(pattern, count // len(pattern) + 1)
    if call.is_misaligned:
        return np.frombuffer(bytearray(1) + memory.tobytes(), element.dtype, offset=1)
    return memory


def place(call, array, memory):
    placement = call.placements[array.template]
    elements = memory.view(array.type.dtype)[placement.shift :][: span(call, array)]
    lengths = [call.lengths[axis] for axis in array.type.shape]
    made = elements[:: placement.step].reshape(lengths, order="CF"[placement.is_transposed])
    made.flags.writeable = not placement.is_read_only
    return made


def span(call, array):
    count = abs(call.placements[array.template].step)
    for axis in array.type.shape:
        count *= call.lengths[axis]
    return count
