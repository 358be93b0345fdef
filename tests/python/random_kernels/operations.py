"""What expressions are made of. NumPy itself says which type each operation gives."""

import functools
import itertools
import math
import warnings
from typing import NamedTuple

import numpy as np

from .tree import CLASSES, Node, Type

ANY, REAL, INTEGER = "biufc", "biuf", "biu"
KIND_OF_CLASS = {each: kind for kind, each in CLASSES.items()}


class Operation(NamedTuple):
    template: str
    sorts: str  # that its operands may have
    weight: float = 1
    role: str = ""

    @property
    def arity(self):
        return 1 + ("{1}" in self.template) + ("{2}" in self.template)


def each(pattern, names, *rest):
    return [Operation(pattern.replace("@", name), *rest) for name in names.split()]


# Three things are up to the processor in NumPy, and are kept out of sight: the sign of a NaN, which
# of 0.0 and -0.0 is the greater (`+ 0` makes both 0.0), and the order in which floats are summed
# (small whole numbers have one sum in any order).
SUMMAND = "np.floor(np.minimum(np.maximum({0}, -4), 4))"

COMPARISONS = [
    *each("({0} @ {1})", "< <= > >=", REAL),
    *each("({0} @ {1})", "== !=", ANY),
]

ELEMENTWISE = [
    *each("({0} @ {1})", "+ -", ANY, 10),
    Operation("({0} * {1})", ANY, 10, "multiply"),
    Operation("({0} / {1})", "fc", 3),
    Operation("({0} / {1})", ANY, 0.7, "divide"),
    *each("({0} @ {1})", "// %", "f", 1),
    *each("({0} @ {1})", "// %", REAL, 0.4, "divide"),
    *each("({0} @ ({1} | 1))", "/ // %", INTEGER, 1),
    *(Operation(f"({{0}} {by})", REAL, 0.5) for by in ["// 3", "// 8", "% 7", "% 16", "/ 4"]),
    *(Operation(f"({{0}} {by})", "if", 0.3) for by in ["// -1", "// -4", "% -3", "% -1"]),
    *each("({0} @ {1})", "& | ^", INTEGER, 3),
    *each("({0} @ ({1} & 7))", "<< >>", INTEGER, 1.5),
    Operation("({0} >> {1})", INTEGER, 0.5),
    Operation("np.left_shift({0}, {1})", INTEGER, 0.5),
    *each("({0} ** @)", "2 3", "iu", 0.5),
    Operation("({0} ** ({1} & 3))", "iu", 0.3),
    *each("(@{0})", "- +", ANY, 1.5),
    Operation("(~{0})", "iu", 1.5),
    Operation("abs({0})", REAL, 2),
    *each("({0}).@", "real imag", "c", 4),
    *(operation._replace(weight=0.7) for operation in COMPARISONS),
    *each("np.@({0}, {1})", "minimum maximum", INTEGER),
    *each("(np.@({0}, {1}) + 0)", "minimum maximum fmin fmax", "f", 0.7),
    *each("np.@({0}, {1})", "fmod floor_divide remainder", REAL, 0.3),
    *each("np.logical_@({0}, {1})", "and or xor", ANY, 0.2),
    *each("np.@({0})", "sqrt floor ceil trunc rint sign square", REAL, 0.5),
    *each("np.@({0})", "isnan isinf isfinite logical_not conj", ANY, 0.3),
    Operation("np.copysign({0}, np.fmax({1}, -1) - 0.5)", "f", 0.3),
    Operation("np.nextafter({0}, {1})", "f", 0.1),
    *each("np.@({0}, {1})", "gcd lcm", "iu", 0.1),
    *each("np.@({0}, {1})", "add subtract divide equal less", ANY, 0.2),
    *each("np.@({0})", "fabs spacing reciprocal nan_to_num", "f", 0.15),
    *each("np.@({0})", "abs negative invert bitwise_count", "iu", 0.15),
    *each("np.round({0}, @)", "0 2 -1", "f", 0.1),
    *each("np.@", "modf({0})[0] frexp({0})[0] ldexp({0},-140) ldexp({0},70)", "f", 0.1),
    *each("np.@({0}, {1})", "heaviside isclose", "f", 0.1),
]

ON_SCALARS = ELEMENTWISE + [
    Operation("(not {0})", ANY),
    Operation("({0} < {1} <= {2})", "iuf", 0.5, "merge"),
    *each("@({0}, {1})", "min max", REAL, 3, "merge"),
    *each("({0} @ {1})", "and or", ANY, 1, "merge"),
    *each("@({0})", "bool float", REAL, 0.7),
    Operation("complex({0}, {1})", "f", 0.2),
    *each("math.@({0})", "isnan isinf isfinite", REAL, 0.2),
    Operation("divmod({0}, {1} | 1)[1]", INTEGER, 0.2),
    Operation("({0} in ({1}, {2}))", INTEGER, 0.2),
    Operation("({0} in range(-3, 40, 3))", "i", 0.1),
    Operation("({0}).bit_count()", "iu", 0.1),
    Operation("round({0}, 1)", "f", 0.2),
]

ON_ARRAYS = ELEMENTWISE + [
    Operation("np.where({0}, {1}, {2})", ANY, 4, "where"),
    Operation("np.clip({0}, {1}, {2})", INTEGER),
    Operation("(np.clip({0}, -1.5, 3) + 0)", "f", 0.5),
    Operation("({0} ** 2)", "f"),
]

# These keep the shape of their one array.
REARRANGEMENTS = [
    Operation("{0}.copy()", ANY, 3),
    Operation("np.flip({0})", ANY),
    *each("np.roll({0}, @, axis=-1)", "1 -3", ANY, 0.3),
    Operation("np.cumsum({0}, axis=0)", ANY),
    Operation("np.cumprod({0}, axis=-1)", REAL, 0.3),
    Operation("(np.sort({0}) + 0)", REAL, 0.3),
    *each("np.@_like({0})", "zeros ones", ANY, 0.3),
    Operation("np.argsort({0}, kind='stable')", REAL, 0.2),
    Operation("np.diff({0}, prepend=0)", "iufc", 0.3),
    Operation("np.maximum.accumulate({0})", INTEGER, 0.2),
    Operation("np.asarray({0})", ANY, 0.3),
    Operation("{0}.flatten().reshape({0}.shape)", ANY, 0.5),
    Operation("np.arange({0}.size).reshape({0}.shape)", ANY, 0.5),
    Operation("({0} - {0}.sum(axis=-1, keepdims=True))", "iu", 0.5),
]

# AXIS is replaced by `axis=…`, or by nothing.
REDUCTIONS = [
    Operation("{0}.sum(AXIS)", INTEGER, 5),
    Operation("{0}.prod(AXIS)", INTEGER),
    Operation(SUMMAND + ".sum(AXIS)", "f", 3),
    Operation(SUMMAND + ".mean(AXIS)", "f", 0.5),
    *each("{0}.@(AXIS)", "min max", INTEGER),
    *each("({0}.@(AXIS) + 0)", "min max", "f"),
    *each("{0}.@(AXIS)", "argmin argmax", REAL, 0.5),
    *each("{0}.@(AXIS)", "any all", ANY),
    Operation("np.count_nonzero({0}, AXIS)", ANY, 0.5),
    Operation("np.ptp({0}, AXIS)", "iu", 0.2),
    *each("(np.@({0}, AXIS) + 0)", "nanmin nanmax", "f", 0.3),
]

ON_VECTORS = [
    *each("@({0})", "min max", REAL, 0.5),
    *each("@({0})", "any all", ANY, 0.2),
    Operation("sum({0}, {0}.dtype.type(0))", ANY),
    Operation("({0} @ {0}[::-1])", "iu", 0.5),
]

# Each gives a vector of a new length.
RESIZINGS = [
    Operation("{0}.flatten()", ANY),
    Operation("np.concatenate(({0}, {0}[::-1])).flatten()", ANY, 0.5),
    Operation("np.repeat({0}, 2)", ANY, 0.3),
    Operation("np.flatnonzero({0})", ANY, 0.5),
    Operation("np.diff({0}).flatten()", ANY, 0.5),
    Operation("np.pad({0}, (1, 2)).flatten()", ANY, 0.2),
    Operation("np.unique({0})", INTEGER, 0.2),
    Operation("np.bincount({0}.flatten() & 15)", "i", 0.2),
]

# These are only close to NumPy's, so nothing is computed from them.
INEXACT = [
    *each("np.@({0})", "exp expm1 log log2 log10 log1p sin cos tan tanh arctan cbrt", "f"),
    *each("np.@({0})", "sinh cosh arcsin arccos arcsinh exp2 degrees", "f"),
    *each("np.@({0}, {1})", "hypot arctan2", "f"),
]


@functools.cache
def result_kind(template, operands):
    """None if NumPy refuses, or gives float16. `operands` has a kind and a rank for each."""
    samples = {
        f"x{i}": np.ones((2,) * rank, CLASSES[kind]) if rank else CLASSES[kind](1)
        for i, (kind, rank) in enumerate(operands)
    }
    try:
        with warnings.catch_warnings(action="ignore"):
            result = eval(template.format(*samples), {"np": np, "math": math}, samples)
    except (TypeError, OverflowError):
        return None
    return KIND_OF_CLASS.get(result.dtype.type if isinstance(result, np.ndarray) else type(result))


def apply(operation, operands, shape):
    """The node, or None if the operands do not suit."""
    if any(operand.type.sort not in operation.sorts for operand in operands):
        return None
    types = tuple((operand.type.kind, len(operand.type.shape)) for operand in operands)
    kind = result_kind(operation.template, types)
    return kind and Node(operation.template, tuple(operands), Type(kind, shape), operation.role)


def convert(node, kind):
    """A conversion that raises for no value. There is none to a Python int."""
    wanted = Type(kind, node.type.shape)
    if node.type.sort == "c" and wanted.sort not in "bc":
        part = apply(Operation("({0}).real", "c"), [node], wanted.shape)
        return convert(part, kind)
    if node.type == wanted:
        return node
    may_not_fit = node.type.sort == "f" or (node.type.kind == "int" and kind != "np.int64")
    if not (wanted.shape or (wanted.sort in "iu" and may_not_fit)):
        return Node(f"{kind}({{0}})", (node,), wanted)
    if node.type.is_python:
        node = convert(node, f"np.{node.type.dtype.name}")
    return Node(f"{{0}}.astype({kind})", (node,), wanted, "astype")


@functools.cache
def views_of(shape):
    """For each shape that a view can have, its templates, with the axis that `{1}` indexes."""
    along_axes = [
        [
            *((index, (axis,)) for index in [":", "::-1"]),
            *((index, (f"{axis}-1",)) for index in ["1:", ":-1", ":0:-1"]),
            *((index, (f"{axis}/2",)) for index in ["::2", "::-2"]),
            ("{1}", ()),
        ]
        for axis in shape
    ]
    views = {}
    for choices in itertools.product(*along_axes):
        indices = [index for index, _ in choices]
        viewed = sum((axes for _, axes in choices), ())
        if indices.count("{1}") > 1:
            continue
        indexed = shape[indices.index("{1}")] if "{1}" in indices else None
        template = f"{{0}}[{', '.join(indices)}]"
        if viewed:
            views.setdefault(viewed, []).append((template, indexed))
        if len(viewed) > 1:
            views.setdefault(viewed[::-1], []).append((template + ".T", indexed))
    return views
