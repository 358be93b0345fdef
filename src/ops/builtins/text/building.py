"""What the other files here share: checking arguments, and ending a builder.

`bytes` has the methods of `str` unless it defines its own, so `self` may be either.
"""

import numpy as np

from jibe import primitives as p


def _is_bytes(item):
    return p.kind(item) == "bytes"


def _is_str(item):
    return p.kind(item) in ("string", "str")


def _is_like(item, model):
    return _is_bytes(item) if _is_bytes(model) else _is_str(item)


def _same_class(item, model):
    if not _is_like(item, model):
        p.refuse("expected {}, not {}", "bytes" if _is_bytes(model) else "a str", item)
    return item


def _only_str(self, method):
    if _is_bytes(self):
        p.refuse("bytes have no method `{}`", method)


def _is_character(text):
    """Whether it is known when compiling to have one character."""
    return p.is_constant(len(text)) and len(text) == 1


def _integer(number):
    if p.kind(number) != "scalar" or not isinstance(+number, (int, np.integer)):
        p.refuse("expected an integer, not {}", number)
    return int(number)


def _append(out, text):
    if not (p.is_constant(len(text)) and len(text) == 0):
        p.text_call("put", 0, out, text)


def _finished(out, is_bytes=False, problems=()):
    """`problems` names the errors that the calls so far may have had."""
    text, problem = p.text_finish(out, is_bytes)
    if len(problems) and problem:
        message = p.text_finish(out, False)[0] if is_bytes else text
        # The numbers are those of `text_problem` in jit/runtime/text/builder.h.
        if "TypeError" in problems and problem == 2:
            raise TypeError(message)
        if "OverflowError" in problems and problem == 3:
            raise OverflowError(message)
        if "IndexError" in problems and problem == 4:
            raise IndexError(message)
        if "KeyError" in problems and problem == 5:
            raise KeyError(message)
        if "NotImplementedError" in problems and problem == 6:
            raise NotImplementedError(message)
        raise ValueError(message)
    return text


def _built(name, text, *args):
    """What a function of the runtime makes of the text, when that cannot fail."""
    out = p.text_builder()
    p.text_call(name, 0, out, text, *args)
    return p.text_finish(out, _is_bytes(text))[0]
