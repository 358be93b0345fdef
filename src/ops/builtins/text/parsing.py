"""`int` and `float` of a string."""

import numpy as np

from jibe import primitives as p
from ops.builtins.text.building import _integer, _is_character

# The verdicts of jit/runtime/text/parse.c.
_MALFORMED, _TOO_LARGE = 1, 2


def _str__int__(self, base=10):
    radix = _integer(base)
    if radix != 0 and not 2 <= radix <= 36:
        raise ValueError("int() base must be >= 2 and <= 36, or 0")
    if _is_character(self) and 0 <= p.text_code(self, 0) - ord("0") < min(radix, 10):
        return p.text_code(self, 0) - ord("0")
    verdict, number = p.text_call("parse_int", 2, self, radix)
    if verdict == _MALFORMED:
        raise ValueError(f"invalid literal for int() with base {radix}: {self!r:.200}")
    # CPython would go on, so this overflows as arithmetic does, where no `except` catches it.
    _ = 2**63 - 1 + (verdict == _TOO_LARGE)
    return number


def _str__float__(self):
    verdict, bits = p.text_call("parse_float", 2, self)
    if verdict == _MALFORMED:
        raise ValueError(f"could not convert string to float: {self!r}")
    return float(p.bitcast(bits, np.float64))
