"""Where a function lies in its file.

Python's tree of a whole file is slow to build and takes 200 times the memory of its text. So a
`def` is found by its logical lines, and the tree serves only for lambdas and odd layouts.
"""

import ast
import inspect
import re
from collections.abc import Iterator
from types import CodeType
from typing import NamedTuple


class Extent(NamedTuple):
    """Lines count from 1, and columns count bytes from 0, as in `ast`."""

    name: str | None  # None for a lambda
    parameters: ast.arguments  # only their names matter
    line: int
    body_line: int
    body_column: int
    last_line: int
    end_column: int | None = None  # of a lambda's body


def extent_of_node(node: ast.FunctionDef | ast.Lambda) -> Extent:
    if isinstance(node, ast.Lambda):
        body = node.body
        place = body.lineno, body.col_offset, body.end_lineno or 0, body.end_col_offset
        return Extent(None, node.args, node.lineno, *place)
    first = node.body[0]
    return Extent(
        node.name, node.args, node.lineno, first.lineno, first.col_offset, node.end_lineno or 0
    )


class _LogicalLine(NamedTuple):
    indent: int
    start: int  # this and the rest are offsets in the text
    colon: int  # the first outside brackets, or 0
    end: int


class _ScanError(Exception):
    """Only Python's parser can tell where the line ends."""


_LINE_START = re.compile(r"(?:[ \t\f]*(?:#.*)?\n)*(?:[ \t]*\f)*([ \t]*)")
_NEXT_TOKEN = re.compile(
    r"""
    [^][(){}:\n'"\#\\]*+
    (?: ([([{]) | ([])}]) | (\n) | (:)
      | '''(?:[^'\\]|\\[\s\S]|'(?!''))*+''' | \"""(?:[^"\\]|\\[\s\S]|"(?!""))*+\"""
      | '(?:[^'\\\n]|\\[\s\S])*+' | "(?:[^"\\\n]|\\[\s\S])*+"
      | \#.* | \\\n )
    """,
    re.VERBOSE,
)
_OPEN, _CLOSE, _NEWLINE, _COLON = range(1, 5)
_INLINE_BODY = re.compile(r"[ \t]*(?=[^\s#])")


def _logical_lines(text: str, position: int) -> Iterator[_LogicalLine]:
    """The text must end with a newline."""
    while (begun := _LINE_START.match(text, position)) and begun.end() < len(text):
        start = position = begun.end()
        if text[start] == "\\":
            raise _ScanError
        depth = colon = 0
        while True:
            if not (token := _NEXT_TOKEN.match(text, position)):
                raise _ScanError
            position, kind = token.end(), token.lastindex
            if kind == _OPEN:
                depth += 1
            elif kind == _CLOSE:
                depth -= 1
            elif depth == 0 and kind == _NEWLINE:
                break
            elif depth == 0 and kind == _COLON:
                colon = colon or position - 1
        yield _LogicalLine(len(begun[1]), start, colon, position - 1)


def parameters_of(code: CodeType) -> ast.arguments:
    names = map(ast.arg, code.co_varnames)
    positional = [next(names) for _ in range(code.co_argcount)]
    keyword_only = [next(names) for _ in range(code.co_kwonlyargcount)]
    return ast.arguments(
        posonlyargs=positional[: code.co_posonlyargcount],
        args=positional[code.co_posonlyargcount :],
        kwonlyargs=keyword_only,
        vararg=next(names) if code.co_flags & inspect.CO_VARARGS else None,
        kwarg=next(names) if code.co_flags & inspect.CO_VARKEYWORDS else None,
        defaults=[],
        kw_defaults=[None] * len(keyword_only),
    )


def _scan_def(text: str, offset: int, code: CodeType) -> Extent | None:
    lines = _logical_lines(text, offset)
    header = next((line for line in lines if text[line.start] != "@"), None)
    if not header or not header.colon:
        return None
    written = text[header.start : header.colon]
    if re.split(r"[ \t([]+", written, maxsplit=2)[:2] != ["def", code.co_name]:
        return None
    if "lambda" in written:  # Its colon may have been taken for the header's.
        return None
    inline = _INLINE_BODY.match(text, header.colon + 1)
    start, end = inline.end() if inline else 0, header.end
    for line in () if inline else lines:
        if line.indent <= header.indent:
            break
        start, end = start or line.start, line.end
    if not start or text[start] == "\\":
        return None
    line_number, body_line, last_line = (
        code.co_firstlineno + text.count("\n", offset, each) for each in (header.start, start, end)
    )
    column = len(text[text.rfind("\n", 0, start) + 1 : start].encode())
    return Extent(code.co_name, parameters_of(code), line_number, body_line, column, last_line)


def scan_def(text: str, offset: int, code: CodeType) -> Extent | None:
    """The code's `def`, whose first line starts at `offset`; or None if that needs the tree."""
    if any(name[0] == "_" and "__" in name for name in code.co_varnames):
        return None  # Inside a class, the code's name for a parameter may not be the written one.
    try:
        return _scan_def(text, offset, code)
    except _ScanError:
        return None
