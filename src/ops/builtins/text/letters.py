"""The case of letters, and the tests such as `isalpha`. One character of ASCII needs no call."""

from jibe import primitives as p
from ops.builtins.text.building import _built, _is_character, _is_str, _only_str

# These numbers are those of jit/runtime/text/case.c and unicode.h.
_TO_LOWER, _TO_UPPER, _TO_TITLE, _TO_FOLDED, _TO_CAPITALISED, _TO_SWAPPED = 0, 1, 2, 3, 4, 5
_ALPHA, _DECIMAL, _DIGIT, _NUMERIC, _SPACE, _PRINTABLE = 1, 2, 4, 8, 16, 32
_LOWER, _UPPER, _TITLE, _NAME, _ASCII = -1, -2, -3, -4, -5

_SMALL = "abcdefghijklmnopqrstuvwxyz"
_CAPITALS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
_DIGITS = "0123456789"


def _is_one_ascii(text):
    return _is_str(text) and _is_character(text) and p.text_code(text, 0) < 128


def _in_case(text, change, changed):
    if _is_one_ascii(text):
        code = p.text_code(text, 0)
        return p.text_item(p.text_latin1(), code ^ 32 if p.text_holds(changed, code) else code)
    return _built("put_cased", text, change)


def _str__lower(self):
    return _in_case(self, _TO_LOWER, _CAPITALS)


def _str__upper(self):
    return _in_case(self, _TO_UPPER, _SMALL)


def _str__title(self):
    return _built("put_cased", self, _TO_TITLE)


def _str__capitalize(self):
    return _built("put_cased", self, _TO_CAPITALISED)


def _str__swapcase(self):
    return _built("put_cased", self, _TO_SWAPPED)


def _str__casefold(self):
    _only_str(self, "casefold")
    return _built("put_cased", self, _TO_FOLDED)


def _passes_test(text, test, passing=None):
    if passing is not None and _is_one_ascii(text):
        return p.text_holds(passing, p.text_code(text, 0))
    return p.text_call("test", 1, text, test) != 0


def _str__isalpha(self):
    return _passes_test(self, _ALPHA, _SMALL + _CAPITALS)


def _str__isalnum(self):
    return _passes_test(self, _ALPHA | _DECIMAL | _DIGIT | _NUMERIC, _SMALL + _CAPITALS + _DIGITS)


def _str__isdigit(self):
    return _passes_test(self, _DIGIT, _DIGITS)


def _str__isdecimal(self):
    _only_str(self, "isdecimal")
    return _passes_test(self, _DECIMAL, _DIGITS)


def _str__isnumeric(self):
    _only_str(self, "isnumeric")
    return _passes_test(self, _NUMERIC, _DIGITS)


def _str__isspace(self):
    return _passes_test(self, _SPACE, " \t\n\v\f\r\x1c\x1d\x1e\x1f")


def _str__islower(self):
    return _passes_test(self, _LOWER, _SMALL)


def _str__isupper(self):
    return _passes_test(self, _UPPER, _CAPITALS)


def _str__istitle(self):
    return _passes_test(self, _TITLE)


def _str__isascii(self):
    return _passes_test(self, _ASCII)


def _str__isprintable(self):
    _only_str(self, "isprintable")
    return _passes_test(self, _PRINTABLE)


def _str__isidentifier(self):
    _only_str(self, "isidentifier")
    return _passes_test(self, _NAME)
