"""Records, dates, durations and float16s: each expression in a kernel, and in NumPy."""

# ruff: noqa: E501 (a case is one line)

import numpy as np
import pytest
from beside_numpy import numpy_answer

import jibe

INNER = [("u", "i2"), ("v", "f4")]
FIELDS = [("tag", "u1"), ("x", "f8"), ("at", "f4", (2, 3)), ("inner", INNER), ("when", "M8[s]")]


def records(align=False):
    made = np.zeros(6, np.dtype(FIELDS, align=align))
    made["tag"], made["x"] = range(6), [2.5, -1, 0, 7, 3, -4]
    made["at"] = np.arange(36).reshape(6, 2, 3)
    made["inner"]["u"], made["inner"]["v"], made["when"] = range(6, 12), 0.5, np.arange(6) * 10**6
    return made


def arguments():
    days = ["2024-02-29", "NaT", "1969-12-31", "1900-03-01", "2000-01-01", "2024-02-29"]
    return {
        "p": records(),
        "q": records(True).view(np.recarray),
        "d": np.array(days, "M8[D]"),
        "t": np.array([90, -7, "NaT", 0, 86400, -3601], "m8[s]"),
        "h": np.array([0.1, -2.5, 6e-8, 60000, 3, 1 / 3], "f2"),
    }


def assert_identical(actual, expected):
    assert type(actual) is type(expected)
    if isinstance(expected, tuple | list):
        for pair in zip(actual, expected, strict=True):
            assert_identical(*pair)
    elif isinstance(expected, np.ndarray | np.generic):
        assert (actual.dtype, actual.shape) == (expected.dtype, expected.shape)
        for name in expected.dtype.names or ():
            assert_identical(np.asarray(actual[name]), np.asarray(expected[name]))
        if not expected.dtype.names:
            np.testing.assert_array_equal(actual, expected)
    else:
        assert actual == expected


def source_of(code):
    *statements, result = code.split("; ")
    lines = [*statements, f"return {result}"]
    return "import numpy as np\ndef f(p, q, d, t, h):\n" + "".join(f"    {x}\n" for x in lines)


def cases(text):
    return pytest.mark.parametrize("code", [line.strip() for line in text.strip().splitlines()])


def check(code):
    """The results agree, and so do the changes to the arguments."""
    names, ours, theirs = {}, arguments(), arguments()
    exec(source_of(code), names)
    expected = numpy_answer(names["f"], **theirs)
    assert_identical(jibe.compile(source_of(code)).f(**ours), expected)
    assert_identical(list(ours.values()), list(theirs.values()))


@cases("""
    p, q, p[1], q[-1], p.dtype, q.dtype
    p["x"], p[2]["x"], q.x, q[3].x, q[1].inner.u, p["inner"]["v"], p[4]["at"], p["at"], p[1][1]
    p[1:5:2], p[::-1][0], p[p["x"] > 0], p[[3, 0]], p[None], p[..., 1:], q[np.array([[1], [2]])]
    len(p), p.shape, p.ndim, p.size, p.itemsize, q.strides, p.nbytes, len(p[0]), p.dtype.names
    p[0]["x"] = 5; q[1].x += 2; q[2].inner.v = 8; p[3]["at"][1, 2] = -1; q[4].at = 9; p[5][0] = 3; 0
    p["x"] *= 2; q.x = q.tag; q.x += 1; p["at"] = p["at"][::-1]; p["inner"] = (1, 2.5); 0
    p[0] = p[3]; p[1:] = p[:-1]; q[2] = p[5]; q[[0, 4]] = q[[4, 0]]; 0
    p[1] = (1, 2.0, 3, (4, 5), d[0]); p[p["x"] < 0] = 0; q[:2] = p[4:]; 0
    r = p[2]; r["x"] = 8; c = r.copy(); r["x"] = 9; c
    p.copy(), np.zeros(2, p.dtype), np.zeros_like(p), np.ones((2, 1), p["inner"].dtype), p.astype(q.dtype)["x"]
    np.zeros(2, [("a", "i1"), ("b", np.float64, 2), ("", [("c", "f2")])])
    np.dtype([("a", "i1"), ("b", [("c", "u1"), ("d", "m8[h]")])], align=True)
    np.array([(1, 2.5), (3, 4.5)], np.dtype([("a", np.int8), ("b", float)]))
    p.reshape(2, 3), p.reshape(3, -1).T, p.reshape(2, 3).T.ravel(), p.reshape(2, 3)[1, 2], np.flip(p)
    np.concatenate((p, p[:2])), np.roll(p, 2), p.take([1, 1]), np.where(p["x"] > 0, p, p[::-1])
    p == p[::-1], p[1] != p[1], p.dtype == q.dtype, p["inner"].dtype == np.dtype([("u", "i2"), ("v", "f4")])
    p.view(np.recarray).x, p["inner"].copy().view(np.uint16), np.arange(4.0).view([("a", "f8"), ("b", "f8")])
    r = p[0] if h[0] > 1 else p[4]; s = p[1:] if h[0] > 0 else p[::2]; r, s
    np.array([r.x * x + i for i, (r, x) in enumerate(zip(q, reversed(h)))]), tuple(p["inner"][1])
    np.array([r for r in p if r["x"] > 0]), np.array(sorted(d[2:])), p.dtype["when"], p.tobytes()
    np.concatenate([p[:i] for i in range(len(p))]), np.stack([h * x for x in h], -1), np.array([h[:2] for x in h])
    seen = {x: i for i, x in enumerate(d[2:])}; seen[d[0]], d[0] + t[3] in seen, len(set(h)), np.isscalar(d[0])
    np.random.seed(1); np.random.shuffle(p); np.random.choice(d, 3), np.random.permutation(h)
    isinstance(p, np.ndarray), isinstance(p[0], np.ndarray), isinstance(h[0], np.float16)
""")
def test_records(code):
    check(code)


@cases("""
    d, t, d[0], t[2], d.dtype, d[1:], t[[0, 2]], d.reshape(2, 3).T, d.view(np.int64), t.astype(np.int64)
    d + t, d - d[0], t + d[2], d - t[0], d + 3, 3 + t, t - 1, t + t[0], -t, abs(t)
    t * 2, 1.5 * t, t / 2, t // -4, t / 0, t / 0.7, t / t[0], t // t[1], t % t[1], t // t[3], t % t[3]
    d < d[0], d == d, d != d, t >= t[3], t > 0, d <= d + t, np.isnat(d), np.isnat(t[2]), d[0] in d
    d.astype("M8[M]"), d.astype("M8[Y]"), d.astype("M8[W]"), d.astype("M8[ms]"), t.astype("m8[h]")
    d.astype("M8[M]").astype("M8[D]"), (d + t).astype("M8[M]"), d.astype("M8[Y]") + np.timedelta64(1, "M")
    d.min(), d.max(), d[2:].min(), np.max(t[3:]), d.argmax(), np.nanmin(d), np.nanmax(t), np.ptp(d[2:])
    np.sort(d), np.argsort(t), np.unique(d), np.maximum(d, d[4]), np.minimum(t, t[0]), np.fmin(d, d[4])
    np.diff(d), np.where(t > t[3], d, d + t), np.concatenate((d, d + t)), np.clip(t, t[1], t[0])
    t.sum(), t[3:].sum(), np.cumsum(t), t[3:].mean(), np.searchsorted(np.sort(d), d, "right")
    np.datetime64("2024-02-29"), np.datetime64("1960-01"), np.datetime64("2020-01-02T03:04:05.25")
    np.datetime64("NaT"), np.datetime64(5, "h"), np.datetime64("2001-02-03 04", "s"), np.timedelta64(3, "W")
    np.array(["2020-01-01", "2020-02-01T05"], "datetime64"), np.array([1, 2], "m8[s]"), np.array([d[0], d[2]])
    np.arange(d[4], d[4] + 9, 4), np.arange("2020-01", "2020-03", dtype="M8[D]"), np.arange(t[3], t[0], t[0] // 2)
    d[0] = d[2] + t[4]; d[1] = "2020-05-06"; t[t < t[3]] = 5; t += t[0]; d[2:] -= np.timedelta64(1, "W"); 0
    str(d[0]), str(d[1]), f"{d[2] + t[1]}", str(d[3].astype("M8[us]") + 7), str(d[0].astype("M8[M]")), str(t[0])
    repr(d[0]), repr(d[1]), repr(t[1]), repr(t[2]), f"{h[0]} {h[2]!s} {h[3]!s} {h[4] / 192!s}", repr(h[5])
    np.isin(d, d[:3]), np.clip(t, max=t[0]), max(d[2:]), next(iter(d)), sum(t[3:])
    np.zeros(2, d.dtype), np.full(2, d[0]), np.zeros_like(t), np.arange(3).astype("M8[ns]"), bool(t[3])
""")
def test_times(code):
    check(code)


@cases("""
    h, h[1], h.dtype, h[::2], h.view(np.uint16), h.astype(np.float64), h.astype(np.int32), float(h[0])
    h + h, h * 0.1, 1 / h, h - h[0], h[0] * h[5], h // 0.3, h % 2, -h, abs(h), np.sqrt(h), h == 0.1, h > 1
    h + np.float32(1), h * np.int8(3), h * np.arange(6), h + 1j, h + (h > 0)
    h[0] = 1 / 3; h[1:3] = np.arange(2) + 0.1; h[3] += 9000; h *= h[0]; h[h > 1] -= np.arange(1.0); 0
    h.max(), h.argmin(), np.sort(h), np.where(h > 1, h, 0.1), np.clip(h, 0, 0.3), h[:3].sum(), h.mean()
    sum(h[:3]), f"{h[0]:.5f}", h.tolist()[1], h[0].item(), np.isin(h, (3, 4))
    np.sum(h, dtype=np.float32), np.concatenate((h, h)), np.diff(h), np.isnan(h), np.maximum(h, 0.2)
    np.zeros(2, np.float16), np.full(2, 0.1, "f2"), np.array([[1, 0.3]], np.half), np.float16(0.1), np.float32(h[0])
    out = np.zeros(6); out[:] = h; out[0] = h[1]; out += h; np.add(h, h, out=h); out, np.linspace(0, 1, 4, dtype="f2")
""")
def test_float16(code):
    check(code)


def test_every_float16_converts_as_in_numpy():
    halves = np.arange(2**16, dtype=np.uint16).view(np.float16)
    astype = jibe.ops.std.astype
    assert_identical(astype(halves, np.float32), numpy_answer(halves.astype, np.float32))
    rising = halves[:0x7C01].astype(np.float64)
    rising[-1] = 65536
    ties = (rising[1:] + rising[:-1]) / 2
    for dtype in np.float32, np.float64:
        middle = ties.astype(dtype)
        near = [
            np.nextafter(middle, 0),
            middle,
            np.nextafter(middle, np.inf),
            [np.inf, np.nan, 1e30],
        ]
        numbers = np.concatenate([*near, -middle], dtype=dtype)
        expected = numpy_answer(numbers.astype, np.float16)
        np.testing.assert_array_equal(astype(numbers, np.float16).view("u2"), expected.view("u2"))


def test_the_calendar():
    days = np.arange(-800_000, 200_000, 7).astype("M8[D]")
    months = jibe.ops.std.astype(days, np.dtype("M8[M]"))
    assert_identical(months, days.astype("M8[M]"))
    assert_identical(jibe.ops.std.astype(months, days.dtype), months.astype("M8[D]"))


@pytest.mark.parametrize(
    ("code", "error", "message"),
    [
        ("p['y']", ValueError, "no field of name y"),
        ("p[6]", IndexError, "index 6"),
        ("p[0, 0]", jibe.TypingError, "too many indices"),
        ("p[0] = (1, 2); 0", ValueError, "2 values to a record of 5"),
        ("q.y", jibe.TypingError, "no attribute `y`"),
        ("p + 1", jibe.TypingError, "np.add does not take"),
        ("np.sort(p)", jibe.TypingError, "np.sort does not take"),
        ("np.zeros(1, [('a', 'f8'), ('a', 'f8')])", (jibe.TypingError, ValueError), "two fields"),
        ("np.zeros(1, [('a', 'f8', 2**40)])", jibe.TypingError, "under 2 GiB"),
        ("np.zeros(3, np.uint8).view(p.dtype)", ValueError, "must divide"),
        ("d + d", jibe.TypingError, "does not apply"),
        ("d + np.timedelta64(1, 'M')", jibe.TypingError, "months differ"),
        ("np.sin(t)", jibe.TypingError, "np.sin does not take"),
        ("np.datetime64('2023-02-29')", ValueError, "out of range"),
        ("np.datetime64('today')", jibe.TypingError, "reads dates written as"),
        ("t /= t; 0", jibe.TypingError, "cannot be stored"),
        ("h.reshape(2, 3).sum(axis=0)", jibe.TypingError, "dtype=np.float32"),
        ("np.cumsum(h)", jibe.TypingError, "convert with astype"),
        ("np.dot(h, h)", jibe.TypingError, "np.dot does not take"),
    ],
)
def test_errors(code, error, message):
    with pytest.raises(error, match=message):
        jibe.compile(source_of(code)).f(**arguments())


PARTICLE = np.dtype([("x", "f8"), ("v", "f8"), ("name", "S5")], align=True)
EPOCH = np.datetime64("2000-01-01")
TABLE = np.array([(1.0, 2.0, b"one")], PARTICLE)


@jibe.jit
def advance(particles, step):
    for i in range(len(particles)):
        particles[i].x += particles[i].v * step


def test_a_loop_over_records_is_vectorised():
    particles = np.array([(i, 2.0, b"name") for i in range(99)], PARTICLE)
    advance(particles, 0.5)
    assert particles["x"].tolist() == list(range(1, 100))
    assert str(advance.signatures[0]) == "{x: f64, v: f64, name: S5}[::1], float"
    assert "vectorised," in advance.explain(particles, 0.5)


def test_a_loop_whose_lanes_would_wait_for_each_store_is_not():
    @jibe.jit
    def accelerate(particles):
        for each in particles:
            each.v += 1
            each.x += each.v

    assert "loop: scalar" in accelerate.explain(TABLE.copy())


def test_globals_and_fields_of_text():
    @jibe.jit
    def made(days):
        both = np.zeros(2, PARTICLE)
        both[1] = TABLE[0]
        return both, EPOCH + days

    assert_identical(made(3), (np.array([(0, 0, b""), (1, 2, b"one")], PARTICLE), EPOCH + 3))
    with pytest.raises(jibe.TypingError, match="holds text"):
        jibe.compile("def f(a): return a['name']").f(TABLE)


def test_one_record_is_passed_by_reference():
    bump = jibe.compile("def f(record):\n    record.x += 1\n    return record").f
    table = TABLE.copy()
    bump(table[0])["v"] = 7
    assert table.tolist() == [(2.0, 7.0, b"one")]
    table.flags.writeable = False
    with pytest.raises(ValueError, match="read-only"):
        bump(table[0])


def test_the_gaps_between_fields_are_left_alone():
    table = np.array([(1, 2, 3)] * 2, [("a", "i4"), ("b", "i4"), ("c", "i4")])
    table[1] = 4, 5, 6
    jibe.compile("def f(a): a[0] = a[1]").f(table[["a", "c"]])
    assert table.tolist() == [(4, 2, 6), (4, 5, 6)]


def test_renamed_fields_are_noticed():
    first = jibe.compile("def f(a): return a.dtype.names[0]").f
    table = np.zeros(1, [("a", "i4")])
    assert first(table) == "a"
    table.dtype.names = ["b"]
    assert first(table) == "b"


@pytest.mark.parametrize("dtype", [[("a", "O")], [("a", ">i4")], "M8[10s]", ">f2", "S3", "V8"])
def test_other_types_are_refused(dtype):
    with pytest.raises(jibe.TypingError, match="no data type"):
        advance(np.zeros(1, dtype), 1.0)


def test_an_element_wise_kernel_refuses_such_an_array():
    with pytest.raises(jibe.TypingError, match="takes no f16"):
        jibe.vectorize(lambda x: 1.0)(np.ones(3, np.float16))
