"""Calls every public operator from untrusted source with arguments that do not fit.

`python bad_arguments.py SEED ROUNDS`. Arrays lie against a page that cannot be touched, and have
canaries on their other side, so leaving one is a crash or a failed assertion. Each call is printed
first, so the last line names the culprit.
"""

import ctypes
import inspect
import mmap
import random
import signal
import sys

import numpy as np

import jibe

PAGE, CANARY = mmap.PAGESIZE, 0xA5
NAMESPACES = "std numpy.fft numpy.linalg numpy.random math cmath builtins random".split()
INTEGERS = [0, 0, 1, 1, 2, 2, 3, 4, 9, -1, -1, -2, -9, 2**31, 2**32 + 2, 2**61, 2**63 - 1, -(2**63)]
FLOATS = [0.0, 0.5, 1.0, 2.5, -1.0, 50.0, 1e300, np.inf, np.nan]

# What is not an operator: each takes arrays `a`, `b` and `i`, and integers `m` and `n`.
SYNTAX = """
    a[i]; a[i, i]; a[m, i]; a[i, m:n]; a[..., i]; a[i > n]; a[m:n:m]; a.flat[m]; b in a; a @ b
    index_update(a, (i,), b); index_update(a, (i > 0,), m); index_update(i, (i,), i[::-1])
    np.add.at(a, i, b); np.add.at(i, i, 1000); np.fmax.reduce(a, m); np.fmax.accumulate(a, m)
    np.subtract.outer(a, b); a.reshape(m, n); a.transpose(m, n); a.item(m); a.item(m, n); a.fill(m)
    np.lib.stride_tricks.sliding_window_view(a, m, 0) + 1; np.einsum('...i,...i', a, b)
    np.einsum('ii->i', a) + 1; np.mgrid[m:n, :3]; np.polynomial.polynomial.polydiv(a, b)
    a.view(np.uint8); a.sort(m); i.normal(m, n, m); i.integers(m, n, n)
    a.view([('x', 'u1'), ('y', 'i1', 7)])[i]['y'][m]; np.frombuffer(a, 'u2', m, n) + 1
    a.view('m8[s]')[m:n] + i; np.concatenate([b[:k] for k in range(n % 9)], -1); a.view('c16') + 1
    sum(x + y for x, y in np.nditer((a, b))); np.random.RandomState(i).randn(m)
    np.random.default_rng(i).choice(a, m, False); np.random.default_rng(m).choice(n, m, False)
""".replace("\n", ";").split(";")

# Values of other kinds than an operator expects. Some are lazy, and one is too large to count.
STRANGERS = """
    None; 'full'; np.add; np.int8; range(n); slice(m, n); (); (m, (n, m)); ...; True; 2 ** 70; 1j
    np.uint64(2 ** 64 - 1); np.array(m); jibe.ops; zip((m,), (n,)); np.arange(n % 9)
    np.arange(2 ** 32)[:, None] + np.arange(2 ** 32); np.broadcast_to(1.5, (n % 9, 2 ** 33, 0))
""".replace("\n", ";").split(";")

KINDS = {
    "integer": "axis axis1 axis2 source destination n N M m k offset num minlength ndmin decimals"
    " shift ddof bins low high n_dims n_eigenvecs n_oversamples pad_width indices_or_sections"
    " ndigits exp mod base seed random_state ord kth deg",
    "integers": "shape new_shape shapes dims multi_index size reps axes dimensions pad_width axis"
    " shift range",
    "number": "start stop step q initial rcond loc scale dx fill_value number z r phi",
    "flag": "keepdims density upper full_matrices compute_uv endpoint rowvar return_inverse copy",
    "indices": "indices repeats obj sorter kth ind x vectors bins seed",
    "arrays": "arrays tup keys matrices choicelist",
    "dtype": "dtype",
}


class Fenced:
    """Memory for one array at a time, between two pages that cannot be read or written."""

    def __init__(self):
        self.bytes = np.frombuffer(mmap.mmap(-1, 6 * PAGE), np.uint8)
        for fence in 0, 5 * PAGE:
            address = ctypes.c_void_p(self.bytes.ctypes.data + fence)
            assert ctypes.CDLL(None).mprotect(address, ctypes.c_size_t(PAGE), 0) == 0
        self.bytes = self.bytes[PAGE:-PAGE]

    def place(self, values, chance, is_writable):
        self.bytes[:] = CANARY
        start = chance.choice([0, len(self.bytes) - values.nbytes])
        own = slice(start, start + values.nbytes)
        array = self.bytes[own].view(values.dtype).reshape(values.shape)
        array[...] = values
        array.flags.writeable = is_writable
        self.fixed = np.ones(len(self.bytes), bool)
        self.fixed[own] = not is_writable
        self.before = self.bytes[self.fixed]
        return array

    def is_intact(self):
        return np.array_equal(self.bytes[self.fixed], self.before)


class Call:
    """The text of one call, with a way to draw each of its kernel's arguments."""

    memory = [Fenced() for _ in range(16)]

    def __init__(self, chance):
        self.chance, self.draws, self.used = chance, {}, 0
        self.rank = chance.choice([1, 1, 2, 2, 3])
        self.draws["m"] = self.draws["n"] = lambda: chance.choice(INTEGERS)

    def variable(self, draw, name=None):
        name = name or f"v{len(self.draws)}"
        self.draws[name] = draw
        return name

    def array(self, dtypes, name=None, rank=None):
        chance, memory = self.chance, self.memory[self.used]
        self.used += 1
        dtype, is_writable = np.dtype(chance.choice(dtypes.split())), chance.random() < 0.8
        rank = rank or (self.rank if chance.random() < 0.8 else chance.randrange(4))
        is_reversed = rank and chance.random() < 0.2

        def draw():
            lengths = [self.length] * 6 + [0, 1, 2, 5]
            shape = [chance.choice(lengths) for _ in range(rank)]
            pool = FLOATS if dtype.kind in "fc" else INTEGERS
            pool = pool[: chance.choice([4, 6, len(pool)])]
            values = np.array(chance.choices(pool, k=int(np.prod(shape)))).reshape(shape)
            # A Boolean may be any byte, as after `view`.
            values = values.astype("u1").view(dtype) if dtype.kind == "b" else values.astype(dtype)
            placed = memory.place(values, chance, is_writable)
            return placed[::-1] if is_reversed else placed

        return self.variable(draw, name)

    def argument(self, name, has_default):
        chance = self.chance
        kinds = [kind for kind, names in KINDS.items() if name in names.split()]
        if chance.random() < 0.12 or (name in ("mode", "order", "kind", "side") and has_default):
            return chance.choice([each.strip() for each in STRANGERS if each.strip()])
        match chance.choice(kinds + ["array"] * (not kinds or name in ("x", "m"))):
            case "integer":
                return self.variable(self.draws["n"])
            case "integers":
                return f"({self.variable(self.draws['n'])}, {self.variable(self.draws['n'])})"
            case "number":
                return self.variable(lambda: chance.choice(FLOATS))
            case "flag":
                return chance.choice(["True", "False"])
            case "indices":
                return self.array("i8 i8 i1 u8 ?", rank=chance.choice([1, None]))
            case "arrays":
                return f"({self.array('f8 i1')}, {self.array('f8 c8')})"
            case "dtype":
                return chance.choice(["np.bool_", "np.int8", "np.float32", "np.complex128"])
        return self.array("f8 f8 f4 i8 i1 ? c16")

    def of_operator(self, path, operator):
        arguments = []
        for name, parameter in inspect.signature(operator).parameters.items():
            if parameter.default is parameter.empty:
                count = 2 if parameter.kind is parameter.VAR_POSITIONAL else 1
                arguments += [self.argument(name, False) for _ in range(count)]
            elif self.chance.random() < 0.4:
                arguments.append(f"{name}={self.argument(name, True)}")
        is_ufunc = isinstance(getattr(np, operator.__name__, None), np.ufunc)
        if is_ufunc and not any("=" in each for each in arguments):
            arguments.append(f"out={self.argument('out', True)}")
        return f"jibe.ops.{path}({', '.join(arguments)})"

    def of_syntax(self, text):
        self.array("f8 i8 c8", "a"), self.array("f8 i1", "b"), self.array("i8 i1 u8", "i")
        return text.strip().replace("index_update", "jibe.ops.std.index_update")

    def run(self, text):
        """Gives how many draws were accepted."""
        source = f"import jibe, numpy as np\ndef f({', '.join(self.draws)}): return {text}"
        kernel, accepted = jibe.compile(source, memory_limit=1 << 22).f, 0
        for _ in range(12):
            self.length = self.chance.choice([2, 3, 3, 4, 9])
            arguments = {name: draw() for name, draw in self.draws.items()}
            print(text, *map(describe, arguments.values()), flush=True)
            signal.setitimer(signal.ITIMER_VIRTUAL, 1)
            try:
                kernel(**arguments)
                accepted += 1
            except (jibe.TypingError, TimeoutError):
                break
            except (ArithmeticError, IndexError, MemoryError, TypeError, ValueError):
                pass
            finally:
                signal.setitimer(signal.ITIMER_VIRTUAL, 0)
                assert all(each.is_intact() for each in self.memory[: self.used])
        return accepted


def describe(value):
    return f"{value.dtype}{list(value.shape)}" if isinstance(value, np.ndarray) else value


def give_up(*_):
    raise TimeoutError


def main(seed, rounds):
    signal.signal(signal.SIGVTALRM, give_up)
    np.seterr(all="ignore")
    chance, accepted = random.Random(seed), 0
    operators = {}
    for space in NAMESPACES:
        for name in dir(namespace := getattr(jibe.ops, space)):
            operators.setdefault(getattr(namespace, name), f"{space}.{name}")
    for operator, path in operators.items():
        is_simple = isinstance(getattr(np, operator.__name__, None), np.ufunc) or "math." in path
        for _ in range(1 if is_simple and "matmul" not in path else rounds):
            call = Call(chance)
            accepted += call.run(call.of_operator(path, operator))
    for text in [each for each in SYNTAX if each.strip()] * rounds:
        call = Call(chance)
        accepted += call.run(call.of_syntax(text))
    print(len(operators), accepted)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
