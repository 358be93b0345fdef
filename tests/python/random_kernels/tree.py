"""Source text as a tree whose nodes have types, so that it can be cut down and stay well typed."""

import textwrap
from typing import NamedTuple

import numpy as np

PYTHON_KINDS = ["bool", "int", "float", "complex"]
NUMPY_KINDS = [
    f"np.{np.dtype(code).name}" for code in "? i1 i2 i4 i8 u1 u2 u4 u8 f4 f8 c8 c16".split()
]
CLASSES = {kind: eval(kind) for kind in PYTHON_KINDS + NUMPY_KINDS}
DTYPES = {kind: np.dtype(each) for kind, each in CLASSES.items()}
IMPORTS = "import bisect, heapq, math, jibe, numpy as np\nfrom collections import deque"


class Type(NamedTuple):
    """`kind` is a class as source spells it. Axes with one name in `shape` have one length."""

    kind: str
    shape: tuple = ()

    @property
    def dtype(self):
        return DTYPES[self.kind]

    @property
    def sort(self):
        """One of "biufc", as in NumPy, or "O" for a string, a tuple or a container."""
        return self.dtype.kind if self.kind in DTYPES else "O"

    @property
    def is_python(self):
        return self.kind in PYTHON_KINDS


BOOL, INT = Type("bool"), Type("int")


class Node(NamedTuple):
    """`template` has a field for each child. Only an expression has a type.

    Whatever keeps a kernel meaningful, such as the bound of a `while`, is in a template, where
    shrinking cannot take it apart. `role` marks what `reference` or `shrink` treats specially.
    """

    template: str
    children: tuple = ()
    type: Type | None = None
    role: str = ""


def block(statements):
    return Node("", tuple(statements), role="block")


def sequence(statements):
    """Several statements in the place of one."""
    return Node("", tuple(statements), role="sequence")


def listed(items):
    """Items between commas, each of which the kernel could do without."""
    return Node("", tuple(items), role="list")


def module(definitions):
    return Node("", tuple(definitions), role="module")


def render(node, template_of=lambda node: node.template):
    parts = [render(child, template_of) for child in node.children]
    match node.role:
        case "module":
            return "\n".join([IMPORTS, *parts, ""])
        case "block":
            return textwrap.indent("\n".join(parts) or "pass", "    ")
        case "sequence":
            return "\n".join(parts) or "pass"
        case "list":
            return ", ".join(parts) + "," * (len(parts) == 1)
    return template_of(node).format(*parts)


def walk(node):
    yield node
    for child in node.children:
        yield from walk(child)
