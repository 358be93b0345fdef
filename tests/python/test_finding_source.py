"""A `def` is found without parsing its file, and where Python's own tree puts it."""

import argparse
import ast
import dataclasses
import inspect
import os
import tracemalloc
import typing

import pytest

from jibe._definition import nested_code
from jibe._extent import extent_of_node, scan_def

AWKWARD = '''\
def inline(é): x = "é"; return x  # the end
def inline_over_lines(a,
                      b): return (a,
b)
@print
# a comment
@print("(", lambda: 0)
def decorated(a, /, b={1: ")"}, *rest, c: "x:" = 1, **more) -> tuple[1:2]:  # a ( comment

    # another
    return a
# at the margin
    dead = """
def not_one(): # \\"""
# """
    # trailing
def continued(a):
    return a + \\
1
class Outer:
\tdef method(self):
\t\t'one \\
line'
\f\t\treturn [
\t]
\tx = 1
def last(a):
    pass'''


def scanned_and_parsed(text):
    text += "\n"
    offsets = [0, *(at + 1 for at, character in enumerate(text) if character == "\n")]
    nodes = {
        ([*node.decorator_list, node][0].lineno, node.name): node
        for node in ast.walk(ast.parse(text))
        if isinstance(node, ast.FunctionDef)
    }
    for code in nested_code(compile(text, "<test>", "exec")):
        if node := nodes.get((code.co_firstlineno, code.co_name)):
            yield scan_def(text, offsets[code.co_firstlineno - 1], code), node


def comparable(extent):
    given = extent.parameters
    groups = given.posonlyargs, given.args, [given.vararg], given.kwonlyargs, [given.kwarg]
    return extent._replace(parameters=[[each.arg for each in group if each] for group in groups])


def test_awkward_layouts_are_scanned():
    pairs = list(scanned_and_parsed(AWKWARD))
    assert len(pairs) == 6
    for scanned, node in pairs:
        assert comparable(scanned) == comparable(extent_of_node(node))


@pytest.mark.parametrize("module", [argparse, dataclasses, inspect, typing])
def test_scanning_agrees_with_the_tree(module):
    pairs = list(scanned_and_parsed(inspect.getsource(module)))
    assert sum(not scanned for scanned, _ in pairs) < len(pairs) / 10
    for scanned, node in pairs:
        # The tree starts a statement after its decorators.
        if scanned and not getattr(node.body[0], "decorator_list", None):
            assert comparable(scanned) == comparable(extent_of_node(node))


@pytest.mark.parametrize(
    "text",
    [
        "def f(a):\n    a += 1\n    \\\nreturn a",
        "def f(a): \\\n  return a",
        "def f(a) -> lambda: 1:\n    return a",
        "class C:\n    def f(__a):\n        return __a",
    ],
)
def test_what_scanning_cannot_tell_is_left_to_the_tree(text):
    assert [scanned for scanned, _ in scanned_and_parsed(text)] == [None]


def test_decorating_takes_memory_in_proportion_to_the_text(tmp_path):
    body = "    a = a * 0.5 + b * 0.25\n" * 30
    functions = (f"@jibe.jit\ndef f{k}(a, b):\n{body}    return {k}\n" for k in range(200))
    text = "import jibe\n" + "".join(functions)
    path = tmp_path / "many.py"
    path.write_text(text)
    os.utime(path, (0, 0))  # A file that is newer than the process is compiled again, to compare.
    code, variables = compile(text, str(path), "exec"), {}
    tracemalloc.start()
    try:
        exec(code, variables)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 30 * len(text)
    assert variables["f199"](1.0, 2.0) == 199
