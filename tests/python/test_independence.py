"""A `prange` gives what its loop gives in order, and takes threads wherever that is sure."""

import textwrap

import numpy as np
import pytest

import jibe

N = 150

# `slow` makes each iteration worth a thread.
SOURCE = """
import numpy as np
import jibe
G = np.arange(4.0)

def slow(x):
    for _ in range(600):
        x = x * 0.5 + 1.25
    return x

def count(h, j, depth):
    if depth:
        count(h, j, depth - 1)
    else:
        h[j] += 1

def ping(h, depth):
    if depth:
        pong(h[1:], depth - 1)

def pong(h, depth):
    h[0] += 1
    ping(h, depth)

def total(x):
    return x[0] if len(x) == 1 else total(x[: len(x) // 2]) + total(x[len(x) // 2 :])

def scratch(depth):
    own = np.ones(3)
    own[depth] = G[depth]
    return own.sum() + (scratch(depth - 1) if depth else 0.0)

def fill(x, value):
    if len(x):
        fill(x[1:], value + 1)
        x[0] = value

@jibe.jit(parallel=True, boundscheck={checks})
def f(a, b, D, k, p, n, flag):
    t, z = 1.0, 0.0
    for i in jibe.prange({bounds}):
        w = slow(i * 1.0) + i
        z = max(z, w)
{body}
    return t, z
"""


def arguments(order):
    random = np.random.default_rng(0)
    a, b, square = random.random(N * N) + 0.5, random.random(N * N), random.random((N, N))
    starts = np.cumsum(random.integers(1, 9, N + 1))
    grid = np.repeat(square, 2, 1)[:, ::2] if order == "strided" else np.array(square, order=order)
    return [a, b, grid, random.integers(0, 5, N), starts, N, True]


def check(bounds, body, checks=True):
    """Compares with CPython, and gives the lines of `explain` on threads."""
    source = SOURCE.format(bounds=bounds, body=textwrap.indent(body, 8 * " "), checks=checks)
    kernel, scope = jibe.compile(source, trusted=True).f, {}
    exec(source.replace("@jibe.jit", "#"), scope)
    verdicts = set()
    for order in ["C", "F", "strided"] if "D" in body else ["C"]:
        expected, found = arguments(order), arguments(order)
        result = scope["f"](*expected)
        assert kernel(*found) == result
        for mine, theirs in zip(found, expected, strict=True):
            np.testing.assert_allclose(mine, theirs, rtol=1e-13)
        lines = kernel.explain(*found).splitlines()
        verdicts.add(next(line.strip() for line in lines if line.startswith("    on ")))
    (verdict,) = {each.partition(" when")[0] for each in verdicts}
    return verdict


@pytest.fixture(autouse=True)
def three_threads():
    jibe.set_num_threads(3)
    yield
    jibe.set_num_threads(0)


@pytest.mark.parametrize(
    ("bounds", "body"),
    [
        ("1, n - 1", "D[i, n - i] += min(D[i - 1, n - i], D[i, n - i - 1])"),
        ("1, n", "if flag:\n    a[i] = b[i - 1]\nelse:\n    b[i] = a[i - 1]"),
        ("n", "a[-1 - i] += w"),
        ("n - 1, -1, -1", "a[i] += w"),
        ("1, n, 2", "a[i] = a[i - 1] + a[i + 1]"),
        ("n", "a[2 * i] = a[2 * i + 3]"),
        ("n", "a[i] = a[i + n]"),
        ("n", "a[np.uint64(i)] += a[np.uint64(i)]"),
        ("n", "for j in range(n):\n    a[i * n + j] += w"),
        ("n", "for j in range(i * 7, min(i * 7 + 7, 1000)):\n    a[j] += w"),
        ("n", "a[i * n : (i + 1) * n] += b[:n]"),
        ("n", "a[:22500].reshape(150, 150)[i] += w"),
        ("n", "D[i, k[i]] += w"),
        ("n", "D[i] = D[i, ::-1] * w"),
        ("n", "D[:, i] = np.sort(D[:, i])"),
        ("n", "for j in range(i + 1, n):\n    D[i, j] = D[j, i] = w + j"),
        ("n", "for j in range(i):\n    D[i, j] = D[j, i]"),
        ("4, n", "for j in range(4, n):\n    D[i, j] -= D[i, 3] * D[3, j]"),
        (
            "1, n - 1",
            "for j in range(1 + (i + flag) % 2, n - 1, 2):\n"
            "    D[i, j] = D[i - 1, j] + D[i + 1, j] + D[i, j - 1] + D[i, j + 1]",
        ),
        ("n", "x = np.zeros(3)\nfor _ in range(k[i]):\n    x = x + w\na[i] = x[0]"),
        ("n", "a[i] = total(b[: i + 1])"),
        ("n", "a[i] = scratch(2)"),
        ("n", "fill(D[i], w)"),
        ("n", "fill(a[3 * i : 3 * i + 3], w)"),
        ("n", "own = np.zeros(5)\ncount(own, k[i], 2)\na[i] = own[2]"),
    ],
)
def test_independent_iterations_use_threads(bounds, body):
    assert check(bounds, body) == "on threads"


@pytest.mark.parametrize(
    ("bounds", "body", "reason"),
    [
        ("n", "r = a[p[i] : p[i + 1]]\nr /= r.sum()", "element"),
        ("n", "t /= a[i]", "depends on the order"),
        ("n", "t = (t * 3 + i) % 7", "depends on the order"),
        ("n", "if k[i]:\n    t = a[i]\nb[i] = t", "depends on the order"),
        ("n", "if flag:\n    t += a[i]\n    b[i] = t", "others update"),
        ("n", "a[k[i]] += a[0]", "element"),
        ("n", "a[k[i]] = w", "two iterations may write the same element"),
        ("n", "a[i // 2] = w", "two iterations may write the same element"),
        ("n", "a[i] = a[k[i]] + w", "another one writes"),
        ("9, n", "a[i] = a[i - 9] + w", "another one writes"),
        ("1, n", "if k[i]:\n    a[i] = a[i - 1] + w", "another one writes"),
        ("1, n", "for j in range(n):\n    D[i, j] += D[i - 1, j]", "another one writes"),
        ("n", "count(a, k[i], 2)", "not inlined"),
        ("n", "ping(a, 3)", "element"),
        ("n", "fill(D[k[i]], w)", "element"),
    ],
)
def test_iterations_that_may_meet_run_in_order(bounds, body, reason):
    verdict = check(bounds, body)
    assert verdict.startswith("on one thread") and reason in verdict


@pytest.mark.parametrize(
    ("bounds", "body"),
    [
        ("n", "a[i] = a[i - 1] + w"),
        ("n", "a[i + n // 2] = a[i] + w"),
        ("n", "a[i] += a[n - 1 - i]"),
        ("-n, n", "b[:n][i] += w"),
        ("n", "for j in range(n):\n    a[i * (n - 50) + j] += a[i * (n - 50) + j] + w"),
        ("n", "for j in range(n):\n    D[i, j] = D[j, i] + w"),
        ("n", "for j in range(n):\n    D[i, j] -= D[i, 3] * D[3, j]"),
        ("n - 1", "D[i : i + 2] = D[i : i + 2, ::-1] + w"),
        ("n", "a[i] = total(a[: i + 1]) / (i + 1)"),
        ("n", "fill(a[i : i + n], w)"),
        ("n", "(a if k[i] else b)[i + k[i]] += w"),
    ],
)
def test_iterations_that_do_meet_give_the_result_in_order(bounds, body):
    check(bounds, body)


def test_without_bounds_checks_scattered_stores_are_trusted_but_updates_are_not():
    assert check("n", "a[p[i]] = w", checks=False) == "on threads"
    assert check("n", "a[k[i]] += w", checks=False).startswith("on one thread")


def test_a_helper_that_is_not_inlined_loses_no_update():
    kernel = jibe.compile(SOURCE.format(bounds="n", body=" " * 8 + "count(a, 0, 1)", checks=True)).f
    given = arguments("C")
    given[0][0], given[5] = 0, 200_000
    kernel(*given)
    assert given[0][0] == 200_000


@pytest.mark.parametrize(
    ("call", "summary"),
    [
        ("ping(a, 3)", "`ping` is not inlined: it writes to arrays from outside, may raise"),
        ("t = total(a)", "`total` is not inlined: it only reads arrays from outside, may raise"),
        ("t = scratch(2)", "it only reads arrays from outside, allocates, may raise"),
    ],
)
def test_explain_sums_up_a_function_with_all_that_it_calls(call, summary):
    kernel = jibe.compile(SOURCE.format(bounds="n", body=" " * 8 + call, checks=True)).f
    assert summary in kernel.explain(*arguments("C"))
