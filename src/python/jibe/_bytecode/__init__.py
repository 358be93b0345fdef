"""Recovering a function's source from its bytecode, for one that `exec` or a prompt made.

The decompiler only proposes. Its text is compiled again, and is used only if it runs the same
instructions along every path, so a mistake or a new version of Python gives a refusal.
"""

import ast
import warnings
from types import CodeType

from .graph import UnrecoverableError, are_equivalent
from .statements import function_of

__all__ = ["UnrecoverableError", "recover_source"]


def _recompile(text: str, like: CodeType) -> CodeType:
    indented = "".join(f" {line}\n" for line in text.split("\n"))
    outer = f"def outer({', '.join(like.co_freevars)}):\n"
    if like.co_name.isidentifier() and like.co_name not in like.co_freevars:
        outer += f" global {like.co_name}\n"
    with warnings.catch_warnings(action="ignore"):
        code = compile(outer + indented, "<recovered>", "exec", dont_inherit=True)
    for _ in range(2):
        code = [each for each in code.co_consts if isinstance(each, CodeType)][-1]
    return code


def recover_source(code: CodeType) -> str:
    """A `def` with no defaults and no annotations. Raises UnrecoverableError, with the reason."""
    try:
        text = ast.unparse(ast.fix_missing_locations(function_of(code)))
        is_right = are_equivalent(code, _recompile(text, code))
    except UnrecoverableError:
        raise
    except (AttributeError, LookupError, RecursionError, SyntaxError, TypeError, ValueError):
        is_right = False  # The bytecode has a shape that the decompiler does not expect.
    if not is_right:
        raise UnrecoverableError("its control flow cannot be written back as source")
    return text
