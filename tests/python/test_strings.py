"""Strings against CPython, on seeded random arguments, and what only Python can see of them."""

import contextlib
import io
import math
import random
import struct
import unicodedata

import numpy as np
import pytest

import jibe

pytestmark = pytest.mark.filterwarnings("ignore::numpy.exceptions.ComplexWarning")

ASCII = "aabbAB01  \t\n\r,-+_'\"\\\x00\x1c"
ALPHABETS = ["ab", ASCII, ASCII + "éß\x85\xa0²µÿ", ASCII + "ΣσǅİŉΩ\u0301٣\u2028", "aΣ'\ud800𝟘𐐀😀 "]


def text(rng, longest=12):
    alphabet = rng.choice(ALPHABETS)
    return "".join(rng.choices(alphabet, k=rng.randint(0, longest)))


def real(rng):
    return rng.choice(
        [
            struct.unpack("d", rng.randbytes(8))[0],
            rng.uniform(-1, 1) * 10.0 ** rng.randint(-22, 18),
            round(rng.uniform(-1000, 1000), rng.randint(0, 3)),
            rng.randint(-40, 40) / 16,
            2.0 ** rng.randint(-80, 70),
            rng.choice([0.0, -0.0, math.inf, -math.inf, math.nan, 1e16, 1e-4, 9.9999995, 5e-324]),
        ]
    )


def integer(rng):
    return rng.randint(-(2**63), 2**63 - 1) >> rng.choice([0, 30, 44, 56, 62])


def some(rng, *choices):
    return "".join(rng.choice(each) if rng.random() < 0.35 else "" for each in choices)


def spec(rng):
    aligns, widths = ["<", ">", "^", "=", "*^", "0=", "€>"], ["1", "8", "12", "25"]
    start = some(
        rng, aligns, "+- ", "z", "#", "0", widths, ",_", [".0", ".1", ".3", ".17", ".30", "."]
    )
    return start + rng.choice(["", "", "", *"bcdeEfffFggGnosxX%?", "dd"])


def outcome(function, args):
    try:
        return repr(function(*args))
    except Exception as error:
        return next(c for c in type(error).__mro__ if c.__module__ == "builtins"), str(error)


def agree(parameters, expressions, make_arguments, rounds=1500):
    """One kernel chooses among the expressions, so that there is one compile."""
    arms = "".join(f"    if k == {k}: return repr({e})\n" for k, e in enumerate(expressions))
    source = f"import numpy as np\ndef f(k, {parameters}):\n{arms}    return ''\n"
    scope, module, rng = {}, jibe.compile(source), random.Random(7)
    exec(source, scope)
    for _ in range(rounds):
        args = make_arguments(rng)
        for k, expression in enumerate(expressions):
            expected = outcome(scope["f"], (k, *args))
            assert outcome(module.f, (k, *args)) == expected, (expression, args)


METHODS = [
    *(f"s.{name}(t, i, j)" for name in "find rfind index count startswith endswith".split()),
    *(f"s.{name}(t)" for name in "find rindex count strip lstrip rstrip partition".split()),
    *(f"s.{name}(t)" for name in "rpartition removeprefix removesuffix".split()),
    *(f"s.{name}()" for name in "strip lower upper title capitalize swapcase isalpha".split()),
    *(f"s.is{name}()" for name in "alnum digit space lower upper title ascii".split()),
    *("s.split(t, i)", "s.split(None, i)", "s.rsplit(t, i)", "s.rsplit(maxsplit=i)"),
    *("s.splitlines(i > 3)", "[len(part) for part in s.split(t)]"),
    *("s[i]", "s[i:j]", "s[i::j]", "s + t", "s * i", "(s == t, s < t, s >= t, t in s)"),
    *("s.replace(t, s[:j], i)", "s.center(i + 8)", "s.zfill(i + 8)"),
    *("(s.ljust(i), s.rjust(j))", "s.expandtabs(i)", "t.join((s, s[1:], t))"),
]


def two_texts(rng):
    s = text(rng, rng.choice([1, 4, 12, 90]))
    start = rng.randint(0, len(s))
    t = rng.choice([text(rng, 2), s[start : start + rng.choice([1, 2, 5, 20])]])
    return s, t, rng.randint(-6, 12), rng.randint(-6, 12)


def test_methods_of_str():
    only_str = ["s.casefold()", "ascii(s)", "ord(s)", "s.center(i + 8, t)", "s.endswith((t, 'b'))"]
    only_str += [f"s.is{name}()" for name in "decimal numeric printable identifier".split()]
    only_str += ["(s[0].lower(), s[0].upper(), s[0].isalnum(), s[0].isspace(), s[0] in 'abß€')"]
    only_str += ["s.encode()", "s.encode('ascii', 'replace')", "s.encode('latin-1')"]
    agree("s, t, i, j", METHODS + only_str, two_texts)


def test_methods_of_bytes():
    def arguments(rng):
        s, t, i, j = two_texts(rng)
        encoded = s.encode(errors="surrogatepass")
        return encoded[rng.randint(0, 1) :][:40], t.encode(errors="ignore"), i, j

    only_bytes = ["s.decode()", "s.decode(errors='replace')", "s.decode('ascii')", "s.hex()"]
    agree("s, t, i, j", [*METHODS, *only_bytes, "i in s", "str(s, 'latin-1')"], arguments, 500)


@pytest.mark.skipif(unicodedata.unidata_version != "14.0.0", reason="kernels follow Unicode 14")
def test_every_character_has_pythons_case_and_repr():
    def changed(s):
        return s.lower(), s.upper(), s.title(), s.casefold(), s.swapcase(), repr(s)

    everything = "".join(map(chr, [*range(0x20000), *range(0xE0000, 0xE0200), 0x10FFFF]))
    assert jibe.jit(changed)(everything) == changed(everything)


def test_parsing_numbers():
    def arguments(rng):
        body = some(
            rng, ["0x", "0b", "0o", "0", "_"], "0179", "_", "0٣a", ".", "05", "eE", "-+", "123"
        )
        body = rng.choice([body, body, repr(real(rng)), f"{real(rng):.25e}", str(integer(rng))])
        body = rng.choice([body] * 9 + ["Infinity", "nan", "9007199254740993." + "0" * 800 + "1"])
        return some(rng, " \xa0\x1c", "+-") + body + some(rng, " \n"), rng.choice([0, 2, 8, 10, 1])

    agree("s, base", ["float(s)", "int(s)", "int(s, base)", "int(s[-3:], 36)"], arguments, 4000)


def test_format_specifications():
    values = ["n", "x", "s", "complex(x, y)", "n > 0", "np.float32(y)", "np.uint64(abs(n // 2))"]
    expressions = [f"format({value}, spec)" for value in values]
    expressions += ["f'{s!r:{spec}}'", "(x, np.float32(y), np.complex64(complex(y, -y)), hex(n))"]

    def arguments(rng):
        y = real(rng)
        return integer(rng), real(rng), 0.5 if abs(y) > 1e38 else y, text(rng), spec(rng)

    agree("n, x, y, s, spec", expressions, arguments, 5000)


def test_templates():
    def arguments(rng):
        percent = "%" + some(rng, "-+ #0", "-+ #0", ["3", "12", "*"], [".", ".2", ".9"], "l")
        percent = some(rng, ["a", "%%"]) + percent + rng.choice([*"sradixXoefgGc", "y", ""])
        name = some(
            rng, ["0", "1", "5", "w", "q"], ["!r", "!s", "!x"], [":", ":>9", ":{w}", ":.2f"]
        )
        braces = "{" + name + "}" + some(rng, ["{}", "{{", "}}", "}", "{", "{1}"])
        return percent, braces, rng.randint(-9, 300), real(rng), text(rng, 3)

    expressions = [f"percent % {each}" for each in ("n", "x", "s", "(n, x)", "((n, s),)", "None")]
    expressions += ["percent.encode() % (n, s.encode(errors='ignore'))", "percent.encode() % x"]
    expressions += ["braces.format(x, s, w=n % 20)", "braces.format((n,), None)"]
    agree("percent, braces, n, x, s", expressions, arguments, 3000)


@pytest.mark.skipif(np.lib.NumpyVersion(np.__version__) < "2.3.0", reason="it wrote them otherwise")
@pytest.mark.parametrize(
    ("dtype", "rank"), [("f8", 1), ("f4", 2), ("c16", 2), ("i2", 3), ("?", 1), ("f8", 0)]
)
def test_arrays_are_written_as_numpy_writes_them(dtype, rank):
    def arguments(rng):
        shape = [
            rng.choice([0, 1, 2, 3, 7, 1100 if rank == 1 else 40 // rank]) for _ in range(rank)
        ]
        shape[:1] = [60] * min(rank, 1) if rng.random() < 0.05 else shape[:1]
        scale, places = 10.0 ** rng.randint(-5, 9), rng.choice([0, 2, 12])
        values = np.random.default_rng(rng.getrandbits(32)).uniform(-1, 3, (2, *shape))
        values = np.round(values, places) * scale
        if values.size and rng.random() < 0.3:
            values.flat[rng.randrange(values.size)] = real(rng)
        with np.errstate(all="ignore"):
            return (
                np.array(values[0] + 1j * values[1] if dtype == "c16" else values[0]).astype(dtype),
            )

    agree("a", ["a", "str(a)"], arguments, 120)


def report(a, name):
    for i in jibe.prange(len(a)):
        a[i] *= 2
        print(name, i, a[i], sep="|", end=";")
    print(a[:2], None, flush=True)
    return a


def test_print_writes_to_sys_stdout_in_order():
    with contextlib.redirect_stdout(io.StringIO()) as expected:
        report(np.arange(3000.0), "é\0")
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        jibe.jit(report, parallel=True)(np.arange(3000.0), "é\0")
    assert printed.getvalue() == expected.getvalue()


def test_an_error_of_sys_stdout_ends_the_kernel():
    closed, a = io.StringIO(), np.ones(2)
    closed.close()
    with contextlib.redirect_stdout(closed), pytest.raises(ValueError, match="closed file"):
        jibe.jit(report)(a, "")
    assert a.tolist() == [2, 1]


def test_a_fake_call_prints_nothing(capsys):
    result = jibe.jit(report)(jibe.FakeArray((5,), np.float64), "name")
    assert result.shape == (5,) and capsys.readouterr().out == ""


def test_a_shape_may_follow_a_string_in_a_fake_call():
    @jibe.jit
    def padded(a, mode):
        return np.zeros(len(a) + (2 if mode == "full" else 0))

    fake = jibe.FakeArray((5,), np.float64)
    assert [padded(fake, mode).shape for mode in ("full", "same")] == [(7,), (5,)]


def test_an_element_wise_function_cannot_print():
    source = "import jibe\n@jibe.vectorize\ndef f(x):\n    print(x)\n    return x"
    with pytest.raises(jibe.TypingError, match="cannot print"):
        jibe.compile(source, trusted=True).f(np.ones(2))


@pytest.mark.parametrize("call", ["print(1)", "say(1)", "(lambda g: g(1))(print)"])
def test_untrusted_source_cannot_print(call, capsys):
    source = f"say = print\ndef f():\n    {call}"
    with pytest.raises(jibe.TypingError, match="may not print"):
        jibe.compile(source).f()
    jibe.compile(source, trusted=True).f()
    assert capsys.readouterr().out == "1\n"


GROWING = """
def repeats(n): return len("ab" * n)
def pads(n): return len(f"{1:{n}}")
def appends(n):
    s = ""
    for i in range(n):
        s += "ab"
    return len(s)
def keeps(n): return len([str(i) for i in range(n // 100)])
def forgets(n):
    total = 0
    for i in range(n):
        total += len(("ab" * (i % 5000)).upper())
    return total
"""


def test_the_copies_that_python_gets_count_towards_the_memory_limit():
    source = (
        "def ends(s): return s[1:], s[2:]\n"
        "def tails(s): s *= 1000; return [s[i:] for i in range(500)]\n"
        "def fill(items): items += [items[0] * 1000] * 500"
    )
    module = jibe.compile(source, memory_limit=100_000)
    assert [len(each) for each in module.ends("a" * 200_000)] == [199_999, 199_998]
    for text in ("a", b"a"):
        with pytest.raises(MemoryError, match="copies"):
            module.tails(text)
        with pytest.raises(MemoryError, match="copies"):
            module.fill([text])


def test_strings_count_towards_the_memory_limit():
    module = jibe.compile(GROWING, memory_limit=100_000)
    for name in ("repeats", "pads", "appends", "keeps"):
        assert getattr(module, name)(10_000) >= 100
        with pytest.raises(MemoryError, match="memory limit"):
            getattr(module, name)(1_000_000)
    assert module.forgets(10_000) == 2 * 4999 * 5000


def test_threads_build_strings_on_one_prefix():
    def lengths(n):
        prefix, out = "x" * 100, np.zeros(n, np.int64)
        prefix += "y"
        for i in jibe.prange(n):
            out[i] = int((prefix + str(i))[101:])
        return out

    assert jibe.jit(lengths, parallel=True)(50_000).tolist() == list(range(50_000))
