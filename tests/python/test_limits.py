"""Limits, and large kernels below them, with little stack, memory and time to spare."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

import jibe

COMMAND = Path(jibe.__file__).parent / "bin" / "jibe"
SHORT_OF_STACK = "for this thread's stack"


def lines(count, line):
    """In `line`, {i} counts from 0, {j} from 1, and {pad} is j spaces."""
    return "".join(line.format(i=i, j=i + 1, pad=" " * (i + 1)) + "\n" for i in range(count))


def kernel(body, top=""):
    return f"import numpy as np\n{top}def f(x):\n{body}\n"


def nest(count, header, innermost):
    return kernel(f" y = 0\n{lines(count, '{pad}' + header)}{' ' * count} {innermost}\n return y")


def chain(count, link):
    return kernel(f" return g{count}(x)", "def g0(x): return x\n" + lines(count, link))


# For each limit: the source of a given size, a size just below it, one far above, and the cause.
LIMITS = {
    "source": (lambda n: kernel(" return x", "#" * n + "\n"), 2**24 - 99, 2**26, "16 MiB"),
    "brackets": (lambda n: kernel(f" return {'(' * n}x{')' * n}"), 198, 10**6, "200 deep"),
    "operators": (lambda n: kernel(f" return {'x * ' * n}x"), 198, 10**6, "200 deep"),
    "elifs": (
        lambda n: kernel(f" if x < 0: x = 0\n{lines(n, ' elif x == -{i}: x = {i}')} return x"),
        198,
        10**5,
        "200 deep",
    ),
    "blocks": (lambda n: nest(n, "if x > -{i}:", "y = x"), 199, 3000, "200 deep"),
    "calls": (lambda n: chain(n, "def g{j}(x): return g{i}(x)"), 198, 10**4, "200 deep"),
    "tuple": (lambda n: kernel(f" return ((x,) * {n})[-1]"), 65536, 10**12, "65536 items"),
    "integer": (lambda n: kernel(f" return x * (2**{n} > 0)"), 65535, 10**12, "65536 bits"),
    "unrolling": (lambda n: nest(n, "for _ in (0,) * 9:", "y = x"), 5, 30, "too large"),
}

# Each took quadratic or exponential time or memory once, or looks as if it might.
LARGE = {
    "nested short loops": nest(40, "for i{i} in range(2):", "return x"),
    "nested short loops that sum": nest(14, "for i{i} in range(2):", "y += x / 2**14"),
    "nested loops that retype": nest(60, "for i{i} in range(x):", "y += 1.0"),
    "doubling calls": chain(30, "def g{j}(x): return x if x == 1 else g{i}(g{i}(x))"),
    "doubling constants": kernel(
        " return c99 / 2**99", "c0 = 1.0\n" + lines(99, "c{j} = c{i} + c{i}")
    ),
    "doubling arrays": kernel(f" a = np.ones(x)\n{lines(60, ' a = a * a')} return a[0]"),
    "long table": kernel(" return np.array([" + "1.0, " * 20000 + "])[x]"),
    "many kernels": kernel(" return g1(x)", lines(30000, "def g{i}(x): return x * {i}")),
    "many overloads": kernel(
        lines(1000, " x = g(x)") + " return x",
        "import jibe\ndef g(x): return x\n"
        + lines(1500, "@jibe.overload(g)\ndef g{i}(x: float): return x"),
    ),
    "many carried locals": kernel(
        f"{lines(2000, ' v{i} = 0.5')} for i in range(x):\n{lines(2000, '  v{i} *= 2')}"
        f"{lines(2000, ' x *= v{i}')} return x"
    ),
    "long loop body": kernel(
        f" a = np.ones(3)\n while x < 2:\n  x += 1\n"
        f"{lines(1500, '  if a[x % 3] > {j}: a[1] += x / {j} / a[0]')} return a[1]"
    ),
}


def confined(stack_kib, *command):
    """The outcome of a command with 2 GiB of address space and 30 s of CPU time."""
    limits = f'ulimit -s {stack_kib} -v {2 << 20} -t 30 -c 0 && exec "$@"'
    done = subprocess.run(
        ["bash", "-c", limits, "bash", *command],
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
        capture_output=True,
        text=True,
    )
    assert done.returncode in (0, 1), done.stderr[:2000]
    return done.stdout + done.stderr


ON_A_SMALL_THREAD = """
import sys, threading, jibe
def run():
    for path in sys.argv[1:]:
        try:
            print(jibe.compile(open(path).read()).f(1))
        except (SyntaxError, jibe.TypingError) as error:
            print(repr(str(error)))
threading.stack_size(256 << 10)
threading.Thread(target=run).start()
"""


@pytest.mark.parametrize("name", LIMITS)
def test_a_limit_allows_much_and_refuses_more(name, tmp_path):
    make, allowed, refused, cause = LIMITS[name]
    below, above = tmp_path / "below.py", tmp_path / "above.py"
    below.write_text(make(allowed))
    above.write_text(make(refused))
    assert confined(8192, COMMAND, "run", below, "f", "1") == "1\n"
    assert cause in confined(8192, COMMAND, "run", above, "f", "1")

    from_python = confined(8192, sys.executable, "-c", ON_A_SMALL_THREAD, below, above)
    from_command = [confined(256, COMMAND, "run", path, "f", "1") for path in (below, above)]
    for result, refusal in (from_python.splitlines(), from_command):
        assert result.strip() == "1" or SHORT_OF_STACK in result
        assert cause in refusal or SHORT_OF_STACK in refusal


@pytest.mark.parametrize("name", LARGE)
def test_a_large_kernel_compiles_in_proportion(name, tmp_path):
    (tmp_path / "large.py").write_text(LARGE[name])
    assert confined(8192, COMMAND, "run", tmp_path / "large.py", "f", "1") in ("1\n", "1.0\n")


def test_calls_that_make_values_and_no_code_meet_a_limit(tmp_path):
    loops = " for _ in tuple(range(1000)):\n  for _ in tuple(range(1000)):\n   y = wrap(x)\n"
    source = kernel(f"{loops}  x = wrap(x)", "def wrap(*items): return items\n")
    (tmp_path / "values.py").write_text(source)
    assert "over 1 GiB" in confined(8192, COMMAND, "run", tmp_path / "values.py", "f", "1")


def test_runaway_recursion_is_an_error_on_a_small_thread(run_script):
    run_script("""
        import threading, jibe
        from concurrent.futures import ThreadPoolExecutor

        @jibe.jit
        def down(n):
            return down(n + 1) + 1 if n else 0

        threading.stack_size(256 << 10)
        with ThreadPoolExecutor(1) as pool:
            assert isinstance(pool.submit(down, 1).exception(), RecursionError)
            assert pool.submit(down, -100).result() == 100
    """)
