"""Finding a function's `def`, in the form that the library's parser is given."""

import __future__

import ast
import collections
import copy
import dataclasses
import functools
import inspect
import itertools
import linecache
import os
import re
import sys
import threading
import time
import typing
import warnings
from collections.abc import Iterator
from types import CodeType, FunctionType

import numpy as np

from ._errors import TypingError
from ._extent import Extent, extent_of_node, scan_def
from .types import Type

_Node = ast.FunctionDef | ast.Lambda


@dataclasses.dataclass(frozen=True)
class Definition:
    """A `def` with no decorators, whose body has the lines and columns that it has in its file."""

    name: str
    file: str
    line: int
    text: str


def defaults_of(function: FunctionType) -> dict[str, object]:
    code = function.__code__
    positional = reversed(code.co_varnames[: code.co_argcount])
    given = zip(positional, reversed(function.__defaults__ or ()), strict=False)
    return dict(given) | (function.__kwdefaults__ or {})


def default_global(parameter: str) -> str:
    """The global that stands for a default, since its expression was evaluated long ago."""
    return f"__default_{parameter}__"


def nested_code(code: CodeType) -> Iterator[CodeType]:
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield constant
            yield from nested_code(constant)


def global_names(code: CodeType) -> set[str]:
    """The globals and attributes that a function names, with the functions nested in it."""
    return {name for part in (code, *nested_code(code)) for name in part.co_names}


@functools.cache
def _process_start_time() -> float:
    try:
        with open("/proc/self/stat", "rb") as status:
            ticks = int(status.read().rpartition(b")")[2].split()[19])
    except OSError:
        return 0.0
    age = time.clock_gettime(time.CLOCK_BOOTTIME) - ticks / os.sysconf("SC_CLK_TCK")
    return time.time() - age


# A forked child has its parent's modules, so it goes by its parent's start.
os.register_at_fork(before=_process_start_time)


def _was_edited(file: str) -> bool:
    try:
        return os.stat(file).st_mtime >= _process_start_time()
    except OSError:  # a notebook's cell, or a file in an archive
        return False


# Threads whose `catch_warnings` blocks overlapped would leave every warning off for good.
_silencing = threading.RLock()
os.register_at_fork(
    before=_silencing.acquire, after_in_parent=_silencing.release, after_in_child=_silencing.release
)


def _without_positions(code: CodeType) -> CodeType:
    constants = (_without_positions(c) if isinstance(c, CodeType) else c for c in code.co_consts)
    return code.replace(co_firstlineno=1, co_linetable=b"", co_consts=tuple(constants))


class _File:
    """Each view of the text is worked out once, and only if it is needed."""

    def __init__(self, name: str, pieces: list[str]) -> None:
        self.name = name
        self._pieces = pieces

    # `linecache` gives the same list until it reads the file again.
    def __hash__(self) -> int:
        return id(self._pieces)

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, _File) and other._pieces is self._pieces and other.name == self.name
        )

    @functools.cached_property
    def text(self) -> str:
        return "".join(self._pieces) + "\n"

    @functools.cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    @functools.cached_property
    def _line_offsets(self) -> list[int]:
        return list(itertools.accumulate((len(line) + 1 for line in self.lines[:-1]), initial=0))

    @functools.cached_property
    def tree(self) -> ast.Module:
        return typing.cast(ast.Module, self._compile(ast.PyCF_ONLY_AST))

    @functools.cached_property
    def _functions(self) -> dict[int, list[_Node]]:
        by_first_line: dict[int, list[_Node]] = {}
        for node in ast.walk(self.tree):
            if isinstance(node, _Node):
                first = [*getattr(node, "decorator_list", ()), node][0]
                by_first_line.setdefault(first.lineno, []).append(node)
        return by_first_line

    def _compile(self, flags: int) -> typing.Any:
        with _silencing, warnings.catch_warnings(action="ignore"):  # Python has given them once.
            return compile(self.text, self.name, "exec", flags, dont_inherit=True)

    @functools.cached_property
    def _code(self) -> set[CodeType]:
        return set(nested_code(self._compile(0)))

    def defines(self, code: CodeType, must_compare_code: bool) -> bool:
        """False if the file has been edited, so that it no longer says what Python is running."""
        return not (must_compare_code or _was_edited(self.name)) or code in self._code

    def find(self, code: CodeType) -> Extent | None:
        if 0 < code.co_firstlineno <= len(self._line_offsets):
            offset = self._line_offsets[code.co_firstlineno - 1]
            if code.co_name != "<lambda>" and (extent := scan_def(self.text, offset, code)):
                return extent
        node = self._find_node(code)
        return extent_of_node(node) if node else None

    def _find_node(self, code: CodeType) -> _Node | None:
        nodes = self._functions.get(code.co_firstlineno, [])
        nodes = [node for node in nodes if getattr(node, "name", "<lambda>") == code.co_name]
        if len(nodes) > 1:
            nodes = [node for node in nodes if isinstance(node, ast.Lambda) and _holds(node, code)]
        return nodes[-1] if nodes else None  # The walk met the innermost last.

    def _find_equivalent(self, code: CodeType) -> _Node | None:
        wanted = _without_positions(code)
        namesakes = (each for each in self._code if each.co_name == code.co_name)
        matches = [each for each in namesakes if _without_positions(each) == wanted]
        first = min(matches, key=lambda each: each.co_firstlineno, default=None)
        return self._find_node(first) if first else None

    def find_moved(self, code: CodeType) -> _Node | None:
        """The function that compiles to this code, whatever lines the code claims."""
        if node := self._find_equivalent(code):
            return node
        # IPython's autoreload compiles an edited `def` alone, which can give other instructions.
        for statement in self.tree.body:
            nodes = [node for node in ast.walk(statement) if isinstance(node, _Node)]
            if any(getattr(node, "name", "<lambda>") == code.co_name for node in nodes):
                alone = _File(self.name, [ast.unparse(statement)])
                if node := alone._find_equivalent(code):
                    copies = [each for each in ast.walk(alone.tree) if isinstance(each, _Node)]
                    return nodes[copies.index(node)]
        return None


def _holds(node: ast.Lambda, code: CodeType) -> bool:
    """Whether the code comes from the lambda's body, which tells apart those that share a line."""
    body = node.body
    start, end = (body.lineno, body.col_offset), (body.end_lineno or 0, body.end_col_offset or 0)
    return any(
        start <= (line or 0, column or 0) and (last_line or 0, last_column) <= end
        for line, last_line, column, last_column in code.co_positions()
        if last_column
    )


@functools.lru_cache(maxsize=16)
def _remembered(file: _File) -> _File:
    return file


def _is_being_patched_in(function: FunctionType) -> bool:
    """IPython's autoreload first runs a new `def` in a copy of its module's globals, where a kernel
    would miss later changes. If that fails, it runs the whole module again."""
    names = function.__globals__
    module = sys.modules.get(names.get("__name__", ""))
    is_copy = (
        "IPython.extensions.autoreload" in sys.modules and module and vars(module) is not names
    )
    return bool(is_copy) and _was_edited(names.get("__file__") or "")


def _locate(function: FunctionType, must_compare_code: bool) -> tuple[_File, Extent]:
    code = function.__code__
    lines: list[str] = []
    for reread in (False, True):
        if reread:
            linecache.checkcache(code.co_filename)
        lines = linecache.getlines(code.co_filename, function.__globals__)
        try:
            file = _remembered(_File(code.co_filename, lines))
            if (extent := file.find(code)) and file.defines(code, must_compare_code):
                return file, extent
            if reread and (node := file.find_moved(code)):
                return file, extent_of_node(node)
        except SyntaxError:
            continue
    if (lines and _was_edited(code.co_filename)) or _is_being_patched_in(function):
        raise TypingError(
            f"{code.co_filename} no longer holds the source of {function.__qualname__}, at line "
            f"{code.co_firstlineno}; reload the module, or pass the text to jibe.compile"
        )
    from ._bytecode import UnrecoverableError, recover_source  # Few programs need it.

    try:
        file = _File(f"<{code.co_name}, decompiled>", [recover_source(code)])
    except UnrecoverableError as error:
        raise TypingError(
            f"Python has no source for {function.__qualname__}, which was defined in "
            f"{code.co_filename}, and its bytecode will not do, as {error}; put it in a file, or "
            "pass its text to jibe.compile"
        ) from None
    return file, extent_of_node(typing.cast(ast.FunctionDef, file.tree.body[0]))


def _spell_annotation(annotation: object, function: FunctionType) -> str | None:
    if isinstance(annotation, str):
        text = str(annotation)
        try:
            annotation = eval(text, function.__globals__)
        except Exception:  # Then it is a spelling for the parser, such as "f64[:]".
            return text
        # Some spellings are expressions too: "(int, float)", "'text'", "None".
        is_data = isinstance(annotation, tuple | dict | np.dtype | None) or text[0] in "'\""
        if is_data and not function.__code__.co_flags & __future__.annotations.compiler_flag:
            return text
    if typing.get_origin(annotation) in (list, dict, set, collections.deque):
        return re.sub(r"\b(numpy|collections)\.", "", str(annotation))
    annotation = typing.get_origin(annotation) or annotation
    if isinstance(annotation, str | Type):
        return str(annotation)
    if annotation is np.bool:
        return "b8"
    if getattr(annotation, "__module__", "").partition(".")[0] in ("builtins", "numpy"):
        return getattr(annotation, "__name__", None)
    return None


def _spell_annotations(function: FunctionType) -> dict[str, str | None]:
    try:
        annotations = function.__annotations__
    except NameError:  # Since Python 3.14 they are evaluated here.
        return {}
    annotations = {name: value for name, value in annotations.items() if name != "return"}
    return {name: _spell_annotation(value, function) for name, value in annotations.items()}


def _write_parameters(
    written: ast.arguments, defaults: dict[str, object], annotations: dict[str, str | None]
) -> str:
    """Defaults and annotations are written from their values, which Python has worked out."""

    def parameter(name: str) -> ast.arg:
        spelling = annotations.get(name)
        return ast.arg(name, ast.Constant(spelling) if spelling else None)

    def default(name: str) -> ast.expr:
        value: typing.Any = defaults[name]
        if value is None or type(value) in (bool, int, float):
            return ast.Constant(value)
        return ast.Name(default_global(name), ast.Load())

    made = copy.copy(written)
    made.posonlyargs = [parameter(each.arg) for each in written.posonlyargs]
    made.args = [parameter(each.arg) for each in written.args]
    made.kwonlyargs = [parameter(each.arg) for each in written.kwonlyargs]
    made.vararg = written.vararg and parameter(written.vararg.arg)
    made.defaults = [default(p.arg) for p in made.posonlyargs + made.args if p.arg in defaults]
    made.kw_defaults = [default(p.arg) if p.arg in defaults else None for p in made.kwonlyargs]
    return ast.unparse(made)


def _with_private_names(definition: Definition, code: CodeType) -> Definition:
    """Inside a class, Python reads `__name` as `_Class__name`, which the text does not show."""
    outer_names = global_names(code) | set(code.co_freevars)
    private = [name for name in outer_names if re.fullmatch(r"_[^_]\w*__\w*[^_]_?", name)]
    for name in private:
        written = re.escape(name[name.index("__", 1) :])
        text = re.sub(rf"(?<=\w\.){written}\b", name, definition.text)
        definition = dataclasses.replace(definition, text=text)
        if name not in ast.unparse(_File(definition.file, [definition.text]).tree):
            raise TypingError(
                f"{code.co_qualname} uses a private name of its class; write it in full, as {name}"
            )
    return definition


def definition_of(function: FunctionType, earlier_code: CodeType | None = None) -> Definition:
    code = function.__code__
    if code.co_flags & (inspect.CO_COROUTINE | inspect.CO_ASYNC_GENERATOR):
        raise TypingError(f"{function.__qualname__} is `async`, which a kernel cannot be")
    # Other code from the same place may have been altered with `replace`, and so have no source.
    must_compare_code = earlier_code is not None and _place_of(earlier_code) == _place_of(code)
    file, extent = _locate(function, must_compare_code)
    annotations = _spell_annotations(function)
    parameters = _write_parameters(extent.parameters, defaults_of(function), annotations)
    return _with_private_names(_write_definition(file, extent, parameters), code)


def with_defaults(definition: Definition, defaults: dict[str, object]) -> Definition:
    """Needs no file, which an unpickled function lacks."""
    file = _File(definition.file, ["\n" * (definition.line - 1), definition.text])
    (node,) = file.tree.body
    assert isinstance(node, ast.FunctionDef)
    annotations = {
        each.arg: ast.literal_eval(each.annotation)
        for each in ast.walk(node.args)
        if isinstance(each, ast.arg) and each.annotation
    }
    parameters = _write_parameters(node.args, defaults, annotations)
    return _write_definition(file, extent_of_node(node), parameters)


def _place_of(code: CodeType) -> tuple[str, int, str]:
    return code.co_filename, code.co_firstlineno, code.co_name


def _write_definition(file: _File, extent: Extent, parameters: str) -> Definition:
    lines = [line.encode() for line in file.lines[extent.body_line - 1 : extent.last_line]]
    lines[-1] = lines[-1][: extent.end_column]
    written = b"\n".join(lines)
    before_body, body = written[: extent.body_column], written[extent.body_column :].decode()
    gap = "\n" * (extent.body_line - extent.line)

    name = extent.name or "_lambda"
    header = f"def {name}({parameters}"
    if not extent.name:
        text = f"{header}): return ({gap}{body})"
    elif before_body.strip():
        text = f"{header}{gap}): {body}"
    else:
        text = f"{header}):{gap}{written.decode()}"
    return Definition(name, file.name, extent.line, text + "\n")
