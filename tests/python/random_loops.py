"""A seeded generator of loop kernels, and their comparison with CPython.

The kernels aim at what vector lanes must get right: branches, inner loops, early exits, carried
variables, indices that go negative or out of range, and arguments that overlap.

`python tests/python/random_loops.py FIRST COUNT` runs more seeds than the test suite does.
"""

import math
import random
import sys
import warnings

import numpy as np

import jibe

TARGETS = ["cpu", "x86-64-v2"]
DTYPES = ["float64", "float32", "int64", "int32", "uint8", "int16"]


class Writer:
    """Every element-typed expression has the arrays' type, so no variable changes type."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.dtype = self.random.choice(DTYPES)
        self.is_float = self.dtype.startswith("f")
        self.lines = []
        self.counters = ["i"]
        self.temporaries = []
        self.inner_loops = 0

    def pick(self, *choices):
        choice = self.random.choice(choices)
        return choice() if callable(choice) else choice

    def index(self):
        counter = self.random.choice(self.counters)
        if self.random.random() < 0.6:
            return counter
        return self.pick(
            f"{counter} + 1",
            f"{counter} - 1",
            f"{counter} + m",
            f"{counter} - 9",
            f"n - 1 - {counter}",
            f"2 * {counter}",
            f"2 * {counter} + 1",
            f"3 * {counter} + 1",
            f"k[{counter}]",
            f"i + {counter}",
            f"({counter} + 3) % n",
            "m",
            "-1",
        )

    def value(self, depth=2):
        if depth == 0 or self.random.random() < 0.3:
            return self.pick(
                lambda: f"{self.pick('a', 'a', 'b', 'b', 'out')}[{self.index()}]",
                lambda: f"a[{self.index()}]",
                lambda: self.pick("c", *self.temporaries),
                lambda: self.pick("c", "T(3)", f"T({self.random.choice(self.counters)} & 63)"),
            )
        left, right = self.value(depth - 1), self.value(depth - 1)
        return self.pick(
            f"({left} + {right})",
            f"({left} - {right})",
            f"({left} * {right})",
            f"{self.pick('min', 'max')}({left}, {right})",
            f"abs({left})",
            lambda: f"({left} if {self.condition(0)} else {right})",
            f"({left} / {right})" if self.is_float else f"({left} {self.pick(*'&|^')} {right})",
            f"(-{left})" if self.is_float else f"({left} {self.pick('>> 2', '// 3', '% 7')})",
        )

    def condition(self, depth=1):
        return self.pick(
            lambda: f"{self.value(depth)} {self.pick('<', '>', '<=', '!=')} {self.value(depth)}",
            lambda: f"a[i] {self.pick('<', '>=')} c",
            lambda: self.pick("i > 0", "i % 3 == 1", "i < n - 1", "m > 0", "i == 37"),
            lambda: f"({self.condition(0)} {self.pick('and', 'or')} b[i] > c)",
        )

    def write(self, depth, line):
        self.lines.append("    " * depth + line)

    def block(self, depth):
        known = len(self.temporaries)
        for _ in range(self.random.randint(1, 3 if depth == 2 else 2)):
            self.statement(depth)
        del self.temporaries[known:]

    def statement(self, depth):
        simple = [self.store, self.store, self.carry, self.carry, self.temporary]
        nested = [self.branch, self.branch, self.inner_loop, self.leave] if depth < 4 else []
        self.random.choice(simple + nested)(depth)

    def store(self, depth):
        index = self.pick("i", "i", self.index)
        self.write(depth, f"out[{index}] {self.pick('=', '=', '+=')} {self.value()}")

    def temporary(self, depth):
        name = self.pick(f"t{len(self.lines)}", *self.temporaries)
        self.write(depth, f"{name} = {self.value()}")
        self.temporaries.append(name)

    def carry(self, depth):
        order = self.pick("<", ">", "<=", ">=")
        self.write(
            depth,
            self.pick(
                lambda: f"total {self.pick('+=', '+=', '-=', '*=')} {self.value(1)}",
                lambda: f"best = {self.pick('min', 'max')}(best, {self.value(1)})",
                lambda: f"best = {self.pick('min', 'max')}({self.value(1)}, best)",
                f"if b[i] {order} best: best, where = b[i], i",
                lambda: f"if {self.condition()}: where = i",
                "count += 1",
                lambda: f"count += {self.condition(0)} and 2 or 0",
                lambda: f"last = {self.value(1)}",
            ),
        )

    def branch(self, depth):
        self.write(depth, f"if {self.condition()}:")
        self.block(depth + 1)
        if self.random.random() < 0.5:
            self.write(depth, "else:")
            self.block(depth + 1)

    def leave(self, depth):
        exit_ = self.pick("continue", "continue", "break", "return total, best, -5, count, last")
        self.write(depth, f"if {self.condition()}: {exit_}")

    def inner_loop(self, depth):
        self.inner_loops += 1
        counter, name = f"j{self.inner_loops}", f"t{len(self.lines)}"
        self.write(depth, f"{name} = {self.value(1)}")
        self.temporaries.append(name)
        if self.random.random() < 0.5:
            self.write(
                depth, f"for {counter} in range({self.pick('3', 'm', 'i % 5', 'k[i] & 7')}):"
            )
        else:
            self.write(depth, f"{counter} = 0")
            self.write(depth, f"while {counter} < 6 and {self.pick('True', f'{name} < c')}:")
            self.write(depth + 1, f"{counter} += 1")
        self.counters.append(counter)
        self.write(depth + 1, f"{name} = {name} * {name} + {self.value(1)}")
        if self.random.random() < 0.6:
            self.pick(lambda: self.leave(depth + 1), lambda: self.block(depth + 1))
        self.counters.pop()
        self.write(depth, f"out[i] = {name}")

    def kernel(self):
        self.write(0, f"import numpy as np\nT = np.{self.dtype}")
        self.write(0, "def kernel(a, b, out, k, c, n, m):")
        self.write(1, "total, best, where, count, last = T(1), c, -1, 0, c")
        bounds = self.pick("n", "n", "n", "1, n - 1", "m, n", "n - 1, -1, -1", "0, n, 2")
        self.write(1, f"for i in range({bounds}):")
        self.block(2)
        if self.random.random() < 0.25:
            nest = self.lines.index(f"    for i in range({bounds}):")
            self.lines[nest:] = ["    " + line for line in self.lines[nest:]]
            self.lines.insert(nest, "    for m in range(m, m + 2):")
        self.write(1, "return total, best, where, count, last")
        return "\n".join(self.lines) + "\n"


def make_arguments(seed, dtype):
    """The memory that the call may change, and its arguments."""
    generator = np.random.default_rng(seed)
    n = int(generator.choice([0, 1, 7, 8, 33, 64, 101, 150]))
    size = int(generator.choice([n, n + 12, 3 * n + 12]))
    memory = generator.integers(0, 40, 8 * size + 80).astype(dtype)
    if dtype.startswith("f"):
        memory = memory / 8 - 2
        memory[generator.random(memory.size) < 0.01] = np.nan
    a, b = memory[:size], memory[size : 2 * size]
    start = int(generator.choice([5 * size, 5 * size, 5 * size, 0, 1, 11, size + 3]))
    if seed % 7 == 0:
        b = memory[size : 3 * size : 2][::-1]
    k = generator.integers(-2, max(size, 1), size)
    m = int(generator.integers(-1, 4))
    return memory, (a, b, memory[start : start + size], k, memory[-1], n, m)


def outcome(function, seed, dtype):
    memory, arguments = make_arguments(seed, dtype)
    try:
        result = [repr(math.nan if item != item else float(item)) for item in function(*arguments)]
    except (IndexError, ZeroDivisionError) as error:
        result = type(error)
    return result, [repr(item) for item in memory.tolist()]


def check(seed):
    writer = Writer(seed)
    source = writer.kernel()
    scope = {}
    exec(source, scope)
    kernel = jibe.compile(source).kernel
    for data in range(8 * seed, 8 * seed + 8):
        with warnings.catch_warnings(action="ignore"):
            expected = outcome(scope["kernel"], data, writer.dtype)
        for target in TARGETS:
            with jibe.switch_target(target):
                found = outcome(kernel, data, writer.dtype)
            assert found == expected, f"seed {seed}, data {data}, {target}:\n{source}"


if __name__ == "__main__":
    first, count = map(int, sys.argv[1:])
    for each in range(first, first + count):
        try:
            check(each)
        except Exception as failure:
            print(each, type(failure).__name__, failure, flush=True)
