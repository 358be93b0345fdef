"""The kernel as CPython runs it, with the differences that the manual states and no others.

Each function here is a sentence of "Where it differs from CPython" in docs/language.md, of
"Indexing" in docs/arrays.md, or of the table in docs/threads.md.
"""

import operator
import types
from typing import NamedTuple

import numpy as np

from .captured import GLOBALS
from .tree import IMPORTS, INT, render

OPERATORS = {"/": operator.truediv, "//": operator.floordiv, "%": operator.mod}
NOT_RETYPED = "the variable still has the type that it had before the loop"


class Near(NamedTuple):
    """A math function's result, in more precision than the `dtype` that the kernel gives."""

    precise: np.ndarray
    dtype: np.dtype


def int64(number):
    """A Python int has 64 bits."""
    if not -(2**63) <= number < 2**63:
        raise OverflowError
    return number


def divide(left, spelling, right):
    """Division by zero raises for all integer scalars."""
    result = OPERATORS[spelling](left, right)
    if right == 0:
        raise ZeroDivisionError
    return result


def multiply(left, right):
    """Float operations are never fused, as NumPy's are in a product of complex arrays."""
    product = left * right
    left, right = np.asarray(left, product.dtype), np.asarray(right, product.dtype)
    product.real = left.real * right.real - left.imag * right.imag
    product.imag = left.real * right.imag + left.imag * right.real
    return product


def saturate(floats, integer_type):
    """`astype` saturates, and turns NaN into 0."""
    limits = np.iinfo(integer_type)
    is_high, is_low = floats >= float(limits.max + 1), floats <= float(limits.min)
    result = np.where(is_high | is_low | np.isnan(floats), 0, floats).astype(integer_type)
    result[is_high], result[is_low] = limits.max, limits.min
    return result[()]


def store(value, array, *index):
    """Into an integer element, a NumPy integer wraps, and a float that does not fit raises."""
    array[:0] = 0  # As in NumPy, a read-only array is the first error, and a bad index the next.
    array[index]
    is_float = isinstance(value, float | np.floating)
    array[index] = int(value) if is_float else value.astype(array.dtype)


def as_read(operand):
    """A source and its indices are read before any write, and the last write to a place wins.

    NumPy writes in the order of their memory, and misses an overlap of vectors whose steps differ.
    """
    return operand.copy(order="C") if isinstance(operand, np.ndarray) else operand


def where(condition, *choices):
    """A Python int must fit the other choice's type, as from NumPy 2.5. Before that it wraps."""
    dtype = np.result_type(*choices)
    return np.where(condition, *(dtype.type(x) if type(x) is int else x for x in choices))


def retyped(value, kind, rank):
    """If a loop ends before it replaces a variable's type, reading the variable raises."""
    if np.ndim(value) != rank or value.dtype != kind:
        raise TypeError(NOT_RETYPED)
    return value


def near(function, *operands):
    """Math functions are within 4 ULP."""
    return Near(function(*(each.astype(np.longdouble) for each in operands)), operands[0].dtype)


def template_of(node):
    template, sorts = node.template, [child.type and child.type.sort for child in node.children]
    match node.role:
        case "divide" if not node.type.shape and set(sorts) <= set("biu"):
            template = f"divide({{0}}, '{template.split()[1]}', {{1}})"
        case "multiply" if node.type.shape and node.type.sort == "c":
            template = "multiply({0}, {1})"
        case "astype" if sorts == ["f"] and node.type.sort in "iu":
            template = f"saturate({{0}}, {node.type.kind})"
        case "store" if sorts[0] in "iu" and is_converted(node.children[-1], node.children[0]):
            *place, value = (f"{{{i}}}" for i in range(len(sorts)))
            template = f"store({value}, {', '.join(place)})"
        case "store array" if "+=" in template:  # The operand may change a mask that is a view.
            template = "to, at = {0}, {1}; picked = to[as_read(at)]; picked += as_read({2}); "
            template += "to[as_read(at)] = picked"
        case "store array":
            template = template.replace("{1}", "as_read({1})").replace("{2}", "as_read({2})")
        case "where":
            template = template.removeprefix("np.")
        case "retyped":
            template = f"retyped({template}, {node.type.kind}, {len(node.type.shape)})"
        case "update int":
            template += "; int64({0})"
        case "widen":  # Where paths meet, a value has one type that holds all that can arrive.
            template = f"{node.type.kind}({template})"
        case "signatures":  # A signature casts the arguments.
            template = template.replace("return ", f"return {node.type.kind}(") + ")"
        case "inexact":
            template = "near(" + template.replace("(", ", ", 1)
    return f"int64({template})" if node.type == INT and node.children else template


def is_converted(value, array):
    return value.type.kind not in (array.type.kind, "int", "bool")


class Reference:
    def __init__(self, tree):
        self.is_in_prange = False
        rules = int64, divide, multiply, saturate, store, as_read, where, retyped, near
        names = {rule.__name__: rule for rule in rules}
        jibe = types.SimpleNamespace(
            jit=lambda *signatures, **options: lambda f: f, prange=self.prange
        )
        exec(IMPORTS, names)
        names |= {"jibe": jibe} | GLOBALS
        for definition in tree.children:
            exec(render(definition, template_of), names)
        self.kernel = names["kernel"]

    def __call__(self, *arguments):
        self.is_in_prange = False
        return self.kernel(*arguments)

    def prange(self, *bounds):
        """Notes whether an error comes from inside, where later iterations may have run."""
        self.is_in_prange = True
        yield from range(*bounds)
        self.is_in_prange = False
