"""Seeded programs of array statements, compared with NumPy.

They aim at laziness and ownership: arrays that alias, change after something has read them, go
round loops, and come back from calls. `python test_random_arrays.py FIRST COUNT` runs more seeds.
"""

import random
import sys

import numpy as np
import pytest

import jibe

NAMES = "abcd"
HELPERS = """
import numpy as np
def either(p, q, flag):
    if flag > 0:
        return p
    return q + 1
def bump(p):
    p[0] += 1
    return p * 2
def repeat(p, times):
    return p if times <= 0 else repeat(p[::-1] + 1, times - 1)
"""


class Writer:
    """Every variable is a square int64 matrix, so any may meet any other."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.lines = []

    def pick(self, *choices):
        choice = self.random.choice(choices)
        return choice() if callable(choice) else choice

    def view(self):
        return self.pick(*NAMES) + self.pick("", "", "", ".T", "[::-1]", "[:, ::-1]")

    def value(self, depth=2):
        if depth == 0:
            return self.view()
        left, right = self.value(depth - 1), self.value(self.random.randrange(depth))
        return self.pick(
            self.view,
            f"({left} {self.pick(*'+-*^')} {right})",
            f"({left} + {right}[{self.pick('0', '-1', ':, :1', '1, 0')}])",
            f"({left} // 3).T",
            f"({left} - {right}.sum({self.pick('', 'axis=0', 'axis=1, keepdims=True')}))",
            f"np.maximum({left}, {right})",
            f"{left}.copy()",
            f"either({left}, {right}, n)",
            f"({left} if n > 1 else {right})",
            self.pick(f"bump({left})", f"repeat({left}, n)"),
        )

    def statement(self, depth):
        name, other = self.pick(*NAMES), self.pick(*NAMES)
        if depth < 3 and self.random.random() < 0.25:
            head = self.pick("for _ in range(n):", "for _ in range(3):", f"if {name}[0, 1] & 1:")
            self.lines.append("    " * depth + head)
            for _ in range(self.random.randint(1, 3)):
                self.statement(depth + 1)
            if head.startswith("for") and self.random.random() < 0.3:
                exit_ = self.pick("break", "continue", "return a, b, c, d")
                self.lines.append("    " * (depth + 1) + f"if {other}[1, 0] & 2: {exit_}")
                self.statement(depth + 1)
            return
        line = self.pick(
            f"{name} = {self.value()}",
            f"{name} = {self.value()}",
            f"{name}, {other} = {other}, {self.value(1)}",
            f"{name} {self.pick('+=', '^=')} {self.value(1)}",
            f"{name}[1:] = {self.value()}[:-1]",
            f"{name}[:, 0] = {self.value(1)}[1]",
            f"{name}[0, 1] = {self.value(1)}[1, 1] + 1",
        )
        self.lines.append("    " * depth + line)

    def source(self):
        for _ in range(self.random.randint(2, 7)):
            self.statement(1)
        body = "\n".join(self.lines)
        return f"{HELPERS}def f(a, b, n):\n    c, d = a + b, b * 3\n{body}\n    return a, b, c, d\n"


def outcome(function, size, n, shares):
    a = np.arange(size * size).reshape(size, size) * 7 % 11
    b = a if shares else a.T * 5 % 13
    results = function(a, b, n)
    sharing = [np.shares_memory(p, q) for p in (a, b, *results) for q in results]
    return [array.tolist() for array in (a, b, *results)], sharing


def check(seed):
    source = Writer(seed).source()
    scope = {}
    exec(source, scope)
    kernel = jibe.compile(source).f
    for case in [(2, 0, False), (5, 1, False), (9, 3, False), (4, 2, seed % 2 == 0)]:
        assert outcome(kernel, *case) == outcome(scope["f"], *case), f"{seed}, {case}:\n{source}"


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("first", range(0, 60, 20))
def test_random_array_programs_agree_with_numpy(first):
    for seed in range(first, first + 20):
        check(seed)


if __name__ == "__main__":
    first, count = map(int, sys.argv[1:])
    for each in range(first, first + count):
        try:
            check(each)
        except Exception as failure:
            print(each, type(failure).__name__, failure, flush=True)
