"""Values as text: `str`, `repr`, `format`, f-strings, `%` and `print`."""

from jibe import primitives as p
from ops.builtins.text.building import (
    _append,
    _finished,
    _integer,
    _is_bytes,
    _is_str,
    _only_str,
    _same_class,
)

_TEMPLATE_PROBLEMS = ("ValueError", "TypeError", "OverflowError", "NotImplementedError")

# ---- str and repr ----


def _append_sequence(out, items):
    names = p.text_field_names(items)
    is_list = isinstance(items, list)
    _append(out, "[" if is_list else names[0] + "(" if len(names) else "(")
    position = 0
    for item in items:
        if position:
            _append(out, ", ")
        if len(names):
            _append(out, names[position + 1] + "=")
        _append_repr(out, item)
        position += 1
    _append(out, "]" if is_list else ",)" if len(items) == 1 and len(names) == 0 else ")")


def _append_repr(out, item):
    if p.user_defines(item, "repr"):
        _append(out, _same_class(p.special(item, "repr"), ""))
    elif p.text_is_operand(item):
        p.text_call("put_field", 0, out, (item,), ord("r"), None)
    elif item is None:
        _append(out, "None")
    elif p.kind(item) == "tuple":
        _append_sequence(out, item)
    elif p.kind(item) == "array":
        p.text_call("put_array", 0, out, p.readonly(item), 1)
    elif p.kind(item) == "range":
        _append(out, f"range({item.start}, {item.stop}")
        _append(out, ")" if item.step == 1 else f", {item.step})")
    elif p.kind(item) == "slice":
        _append(out, "slice")
        _append_sequence(out, (item.start, item.stop, item.step))
    elif p.kind(item) == "ellipsis":
        _append(out, "Ellipsis")
    elif p.kind(item) == "dtype":
        p.refuse("a kernel cannot tell np.{} from its dtype to write it; use `.name`", item.name)
    elif p.supports(item, "repr"):
        _append(out, _same_class(p.special(item, "repr"), ""))
    else:
        p.refuse("a kernel cannot write {} as text; write its parts", item)


def _append_str(out, item):
    if p.user_defines(item, "str"):
        _append(out, _same_class(p.special(item, "str"), ""))
    elif p.text_is_operand(item):
        if isinstance(item, str):
            _append(out, item)
        else:
            p.text_call("put_field", 0, out, (item,), ord("s"), None)
    elif item is None:
        _append(out, "None")
    elif p.supports(item, "str"):
        _append(out, _same_class(p.special(item, "str"), ""))
    elif p.kind(item) != "array":
        _append_repr(out, item)
    elif item.ndim == 0:
        _append_str(out, item[()])
    else:
        p.text_call("put_array", 0, out, p.readonly(item), 0)


def _enclosed_repr(opening, items, closing):
    """The `repr` of a container, such as `[1, 2]`."""
    out, is_first = p.text_builder(), True
    _append(out, opening)
    for item in items:
        if not is_first:
            _append(out, ", ")
        _append_repr(out, item)
        is_first = False
    _append(out, closing)
    return _finished(out)


def _list__repr__(self):
    return _enclosed_repr("[", self, "]")


def _str__new__(object="", encoding=None, errors=None):
    if encoding is not None or errors is not None:
        return _same_class(object, b"").decode(encoding or "utf-8", errors or "strict")
    if isinstance(object, str):
        return p.text(object) if not p.is_constant(object) else object
    out = p.text_builder()
    _append_str(out, object)
    return _finished(out)


def repr(item, /):
    out = p.text_builder()
    _append_repr(out, item)
    return _finished(out)


def ascii(item, /):
    return _format_joined((item, "a", ""))


def bin(number, /):
    return format(_integer_to_write(number), "#b")


def oct(number, /):
    return format(_integer_to_write(number), "#o")


def hex(number, /):
    return format(_integer_to_write(number), "#x")


def _integer_to_write(number):
    _integer(number * 0)  # Only the type matters, and a uint64 may not fit an int.
    return number


# ---- Formatting ----


def _type_name(item):
    names = p.text_field_names(item) if p.kind(item) == "tuple" else ()
    if len(names) or isinstance(item, list):
        return names[0] if len(names) else "list"
    return "numpy.ndarray" if p.kind(item) == "array" else p.kind(item)


def _text_operand(item, needs_str, needs_repr):
    """What the runtime formats: a number, a string or None, or else the texts that stand for it."""
    if p.text_is_operand(item):
        return item
    if item is None:
        return "None", "None", "NoneType"
    if p.kind(item) != "array" and not p.supports(item, "str"):
        text = repr(item)
        return text, text, _type_name(item)
    return str(item) if needs_str else "", repr(item) if needs_repr else "", _type_name(item)


def _is_rank_zero(item):
    return p.kind(item) == "array" and item.ndim == 0


def _has_own_format(item):
    """Whether `format` does more than `str` for what is no number or string."""
    if p.text_is_operand(item) or item is None:
        return False
    return p.supports(item, "format") or _is_rank_zero(item)


def _append_field(out, item, conversion, spec):
    """Returns the problems that it may have had."""
    is_plain = p.is_constant(spec) and spec == ""
    if conversion == "" and _has_own_format(item):
        if p.kind(item) == "array":
            return _append_field(out, item[()], "", spec)
        _append(out, _same_class(p.special(item, "format", spec), ""))
    elif is_plain and conversion == "r":
        _append_repr(out, item)
    elif is_plain and (conversion == "s" or (conversion == "" and not p.text_is_operand(item))):
        _append_str(out, item)
    elif is_plain and conversion == "" and isinstance(item, str):
        _append(out, item)
    else:
        operand = _text_operand(item, conversion in ("", "s"), conversion in ("r", "a"))
        code = ord(conversion) if conversion else 0
        p.text_call("put_field", 0, out, (operand,), code, None if is_plain else spec)
        if not is_plain:
            may_overflow = not p.is_constant(spec) or "c" in spec
            return ("ValueError", "TypeError") + (("OverflowError",) if may_overflow else ())
    return ()


def _format_joined(*pieces):
    """An f-string. A piece is a constant string, or a field's value, conversion and spec."""
    out, problems = p.text_builder(), ()
    for piece in pieces:
        if p.kind(piece) == "string":
            _append(out, piece)
        else:
            problems += _append_field(out, piece[0], piece[1], piece[2])
    return _finished(out, False, problems)


def format(value, format_spec="", /):
    out = p.text_builder()
    return _finished(out, False, _append_field(out, value, "", _same_class(format_spec, "")))


def _template_operands(template, items):
    needs_repr = not p.is_constant(template) or "r" in template or "a" in template
    operands = ()
    for item in items:
        operands += (_text_operand(item, True, needs_repr),)
    return operands


def _format_fields(template, items, keywords):
    _only_str(template, "format")
    for item in items:
        if _has_own_format(item):
            p.refuse("the method `format` cannot write {} in a kernel; use an f-string", item)
    operands = _template_operands(template, items)
    out = p.text_builder()
    p.text_call("put_fields", 0, out, template, operands, len(items), keywords, len(keywords))
    return _finished(out, False, (*_TEMPLATE_PROBLEMS, "IndexError", "KeyError"))


def _str__format(self, *items):
    return _format_fields(self, items, ())


def _takes_keys(values, template):
    if p.text_is_operand(values):
        return _is_str(template) and isinstance(values, bytes)
    if values is None or isinstance(values, tuple):
        return False
    return p.kind(values) in ("array", "tuple", "range") or p.supports(values, "getitem")


def _str__mod__(self, values):
    items = values if isinstance(values, tuple) else (values,)
    for item in items:
        if not p.text_is_operand(item) and item is not None and _is_rank_zero(item):
            p.refuse("`%` cannot write a 0-d array in a kernel; write its element, `a[()]`")
    operands = _template_operands(self, items)
    takes_keys = _takes_keys(values, self)
    out = p.text_builder()
    p.text_call("put_percent", 0, out, self, operands, len(items), int(takes_keys))
    return _finished(out, _is_bytes(self), _TEMPLATE_PROBLEMS)


# ---- Printing ----


def _print__new__(*items, sep=" ", end="\n", file=None, flush=False):
    """It is no operator, so source can reach it only by its name, which is checked."""
    if file is not None:
        p.refuse("a kernel prints only to the standard output; leave out `file`")
    out, is_first = p.text_builder(), True
    for item in items:
        if not is_first:
            _append(out, " " if sep is None else _same_class(sep, ""))
        _append_str(out, item)
        is_first = False
    _append(out, "\n" if end is None else _same_class(end, ""))
    p.text_print(_finished(out), bool(flush))
