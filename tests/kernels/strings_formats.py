"""Values as text. tests/python/test_strings.py tries the specifications at random."""

from collections import namedtuple

import numpy as np

Point = namedtuple("Point", "x label")
GREETING = "%s, %s" % ("hello", "world".title())


def constant():
    return GREETING + "!" * 2


#: constant() == "hello, World!!"


def fields(n, x, name):
    width = n + 5
    return f"{n:03d} {x:.2f} {name!r:>{width}} {n=} {{}} {x:e} {n > 1} {None}"


#: fields(2, 0.125, "é") == "002 0.12     'é' n=2 {} 1.250000e-01 True None"


def texts(x):
    return str(x), repr(x), f"{x}"


#: texts(1e16) == ("1e+16", "1e+16", "1e+16")
#: texts(-2j) == ("(-0-2j)", "(-0-2j)", "(-0-2j)")
#: texts(u8(200)) == ("200", "np.uint8(200)", "200")
#: texts(f32(0.1)) == ("0.1", "np.float32(0.1)", "0.10000000149011612")
#: texts(b8(True)) == ("True", "np.True_", "True")
#: texts((1, ("a",), ())) == ("(1, ('a',), ())", "(1, ('a',), ())", "(1, ('a',), ())")
#: texts(i32([1, -20])) == ("[  1 -20]", "array([  1, -20], dtype=int32)", "[  1 -20]")
#: texts(zeros(f64, ())) == ("0.0", "array(0.)", "0.0")


def compounds(n):
    rows = []
    for i in range(n):
        rows.append([str(i)] * i)
    return f"{rows} {Point(n / 2, None)} {[n, 2]}"


def others(n):
    return f"{range(n)} {slice(n)} {np.arange(n) / 2} {b'x'} {np.uint64(n) - np.uint64(3) | 2**63}"


#: compounds(3) == "[[], ['1'], ['2', '2']] Point(x=1.5, label=None) [3, 2]"
#: others(3) == "range(0, 3) slice(None, 3, None) [0.  0.5 1. ] b'x' 9223372036854775808"


def long_tuple():
    return str((1, 2, 3, 4, 5, 6, 7, 8, 9, 10)), "%d%d%d%d%d%d%d%d%d" % (1, 2, 3, 4, 5, 6, 7, 8, 9)


#: long_tuple() == ("(1, 2, 3, 4, 5, 6, 7, 8, 9, 10)", "123456789")


def templates(n, x):
    return "%5d|%-6.1f|%r|%s%%" % (n, x, "a", [n]), "{1:>{w}}|{0!r}".format("a", n, w=4)


#: templates(12, 2.25) == ("   12|2.2   |'a'|[12]%", "  12|'a'")


def bases(n):
    return bin(n), oct(n), hex(n), format(n, "_b"), ascii(chr(abs(n)))


#: bases(-233) == ("-0b11101001", "-0o351", "-0xe9", "-1110_1001", "'\\xe9'")


def caught(x, spec):
    try:
        return format(x, spec)
    except ValueError:
        return "bad"


#: caught(1.5, ",.1%") == "150.0%"
#: caught(1.5, "d") == "bad"


def too_few(n):
    return "%d %d" % (n,)  # noqa: F507


def with_attribute(n):
    return "{0.real}".format(n)


def unwritable():
    return str(len)


#: too_few(1) == raises(TypeError)
#! with_attribute(1) == raises(NotImplementedError)
#! unwritable() == raises(TypingError, "cannot write")
