"""Strings and bytes as sequences. tests/python/test_strings.py tries each method at random."""

import numpy as np


def ends(s):
    return s[0], s[-1], len(s)


#: ends("abc") == ("a", "c", 3)
#: ends("é€😀") == ("é", "😀", 3)
#: ends("") == raises(IndexError, "string index out of range", "return s[0]")


def vowels(s):
    count = 0
    for c in s:
        count += c in "aeiou€"
    return count


#: vowels("a quick brown fox jumps over the lazy dog, twice or more") == 16
#: vowels("€ a 😀") == 2


def backwards(s):
    where = sum(i for i, c in enumerate(s) if c == "b")
    return "".join(reversed(s)), s[::-1], "-".join("xy"), where


#: backwards("ab€") == ("€ba", "€ba", "x-y", 1)


def differences(a, b):
    return sum(x != y for x, y in zip(a, b))


#: differences("karolin", "kathr€n") == 4


def chosen(n):
    name = "none"
    for i in range(n):
        name = "odd" if i % 2 else "évén"
    return name + "!"


#: chosen(0) == "none!"
#: chosen(1) == "évén!"
#: chosen(2) == "odd!"


def shifted(s, by):
    out = ""
    for c in s:
        out += chr(ord(c) + by)
    return out


#: shifted("HAL", 1) == "IBM"
#: shifted("þÿ", 1) == "ÿĀ"
#: shifted("a", -98) == raises(ValueError, "chr() arg not in range")


def branches(n):
    """Both sums would extend one buffer, and only the first may."""
    s = ""
    for _ in range(n):
        s += "ab"
    start = s[:-1]
    left, right, wide = s + "L", s + "R", s + "€"
    return left[-3:], right[-3:], wide[-3:], (start + "S")[-3:], s[-3:], len(s), (left + left)[-2:]


#: branches(2) == ("abL", "abR", "ab€", "baS", "bab", 4, "bL")
#: branches(500) == ("abL", "abR", "ab€", "baS", "bab", 1000, "bL")


def prefixes(n):
    kept, s = [], "x" * 70
    for i in range(n):
        s += str(i)
        kept.append(s)
    return " ".join(each[-4:] for each in kept)


#: prefixes(4) == "xxx0 xx01 x012 0123"


def kept_numbers(n):
    """Short strings that are kept share buffers, which a long or wide one must leave intact."""
    kept = [f"{i}{'€' * (i % 7 == 0)}{'x' * (200 * (i % 50 == 0))}" for i in range(n)]
    return sum(int(s.rstrip("€x")) == i for i, s in enumerate(kept)), len("".join(kept))


#: kept_numbers(1000) == (1000, 7033)


def scaled(a, how):
    for i in range(len(a)):
        if how == "double":
            a[i] *= 2
        elif how in ("-", "négate"):
            a[i] = -a[i]
    return a


#: scaled(f64([1, 2]), "double") == f64([2, 4])
#: scaled(f64([1, 2]), "négate") == f64([-1, -2])
#: scaled(f64([1, 2]), "doubl") == f64([1, 2])


def long_sum(n):
    s = ""
    for i in range(n):
        s = s + "€" if i == n // 2 else s + "0123456789"
    return len(s), s.index("€")


#: long_sum(400000) == (3999991, 2000000)


def fields(s, sep):
    return "|".join(s.split()), "|".join(s.split(sep)), "|".join(s.splitlines())


#: fields(" a,b\r\n c, ", ",") == ("a,b|c,", " a|b\r\n c| ", " a,b| c, ")
#: fields("a", "") == raises(ValueError, "empty separator")


def total_of_fields(line):
    total, bad = 0.0, 0
    for field in line.split(";"):
        try:
            total += float(field) * int(field.partition(".")[0])
        except ValueError:
            bad += 1
    return total, bad


#: total_of_fields("1.5; 2 ;x;;1e3") == (5.5, 3)


def too_large(s):
    try:
        return int(s)
    except Exception:
        return 0


#: too_large("-9223372036854775808") == -9223372036854775808
#! too_large("9223372036854775808") == raises(OverflowError)


def made_bytes(n):
    raw = bytes(np.arange(2, dtype=np.int16))
    joined = b"-".join((bytes(n), bytes([65, n]), bytes("é", "utf-8"), raw))
    return joined.hex(), joined[n], sum(b"\xff\0\1"), n in joined, b"a" == "a"


#: made_bytes(2) == ("00002d41022dc3a92d00000100", 45, 256, True, False)
#: made_bytes(256) == raises(ValueError, "bytes must be in range(0, 256)")


def checksum(s):
    data = np.array([byte for byte in s.encode()], np.uint8)
    return sum(s.encode()), data[::-1].tobytes().decode()


#: checksum("abc") == (294, "cba")


def in_order(s):
    return " ".join(sorted(map(str.strip, s.split(",")), key=str.lower))


#: in_order("b, C ,a") == "a b C"


def hashes_agree(s, start):
    """A slice keeps the width of the whole, and a sum has the least that will do."""
    return hash(s[start:]) == hash("" + s[start:]), hash(s[start:]) == hash(s[start:] + "x")


def hashes(n):
    return hashes_agree("😀" + "é" * n, 1), hashes_agree("😀" + "a" * n + "€", 1)


#: hashes(3) == ((True, False), (True, False))
#: hashes(500) == ((True, False), (True, False))


def maybe(n):
    s = "set" if n else None
    return s == "set", str(s), f"{s}|{s!r}", "%s" % s, len("a b".split(s))


#: maybe(1) == (True, "set", "set|'set'", "set", 1)
#: maybe(0) == (False, "None", "None|None", "None", 2)


def mixes(s):
    return s + b"x"


def finds_number(s):
    return s.find(1)


def joins_numbers():
    return ",".join([1, 2])


def unbound(s):
    return str.upper((s, s))


def spaced(s):
    return s[:: np.array(2)]


def assigns(s):
    s[0] = "a"


def unknown_encoding(s):
    return s.encode("utf-16")


#! mixes("a") == raises(TypingError, "unsupported operand types")
#! finds_number("a") == raises(TypingError, "expected a str, not int", "s.find(1)")
#! joins_numbers() == raises(TypingError, "expected a str, not int")
#! unbound("a") == raises(TypingError, "needs a str")
#: spaced("abc") == "ac"
#! assigns("a") == raises(TypingError, "does not support item assignment")
#! unknown_encoding("a") == raises(TypingError, "not 'utf-16'")
