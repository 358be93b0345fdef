"""Jibe compiles numeric Python functions to machine code, and dispatches calls to them by
operator, argument types and target."""

import importlib as _importlib
import typing as _typing

from . import _install

_install.load_extension()

from . import _core, _hooks, types
from ._containers import Deque, Dict, List, Set
from ._core import (
    FakeArray,
    Retarget,
    current_target,
    get_num_threads,
    set_num_threads,
    switch_target,
)
from ._errors import TargetError, TypingError
from ._install import get_include, get_library_dir
from ._kernel import Kernel, jit, njit, prange
from ._modes import (
    CallSite,
    FakeMode,
    Mode,
    PassThroughMode,
    ProfileMode,
    TraceMode,
    active_mode,
    enable_mode,
    no_dispatch,
    push_mode,
)
from ._module import Module, compile, unload
from ._operator import Operator
from ._ops import is_registered, ops
from ._registry import (
    Registration,
    check_fake,
    find_rule,
    import_module,
    load_library,
    overload,
    register,
    register_fake,
    register_overload,
    register_rule,
)
from ._targets import (
    KernelInfo,
    TargetInfo,
    default_target,
    list_targets,
    register_target,
    set_default_target,
    target_info,
)
from .types import *  # noqa: F403

if _typing.TYPE_CHECKING:
    from ._extending.argument_types import ArgumentType, Pointer, voidptr
    from ._extending.c_functions import (
        CFunction,
        c_function,
        cfunc,
        cython_function_address,
        register_llvm,
    )
    from ._extending.choosers import register_chooser
    from ._extending.gufuncs import GeneralizedUfunc, guvectorize
    from ._extending.object_blocks import objmode
    from ._extending.pointers import address_of, carray, farray, pointer
    from ._extending.stencils import Stencil, stencil
    from ._extending.ufuncs import Ufunc, vectorize

# These files are imported on first use, which keeps importing the package quick.
_EXTENDING = {
    "argument_types": "ArgumentType Pointer voidptr",
    "c_functions": "CFunction c_function cfunc cython_function_address register_llvm",
    "choosers": "register_chooser",
    "gufuncs": "GeneralizedUfunc guvectorize",
    "object_blocks": "objmode",
    "pointers": "address_of carray farray pointer",
    "stencils": "Stencil stencil",
    "ufuncs": "Ufunc vectorize",
}

__all__ = [
    "ArgumentType",
    "CFunction",
    "CallSite",
    "Deque",
    "Dict",
    "FakeArray",
    "FakeMode",
    "GeneralizedUfunc",
    "Kernel",
    "KernelInfo",
    "List",
    "Mode",
    "Module",
    "Operator",
    "PassThroughMode",
    "Pointer",
    "ProfileMode",
    "Registration",
    "Retarget",
    "Set",
    "Stencil",
    "TargetError",
    "TargetInfo",
    "TraceMode",
    "TypingError",
    "Ufunc",
    "active_mode",
    "address_of",
    "c_function",
    "carray",
    "cfunc",
    "check_fake",
    "compile",
    "current_target",
    "cython_function_address",
    "default_target",
    "enable_mode",
    "farray",
    "find_rule",
    "get_include",
    "get_library_dir",
    "get_num_threads",
    "guvectorize",
    "import_module",
    "is_registered",
    "jit",
    "list_targets",
    "load_library",
    "njit",
    "no_dispatch",
    "objmode",
    "ops",
    "overload",
    "pointer",
    "prange",
    "push_mode",
    "register",
    "register_chooser",
    "register_fake",
    "register_llvm",
    "register_overload",
    "register_rule",
    "register_target",
    "set_default_target",
    "set_num_threads",
    "stencil",
    "switch_target",
    "target_info",
    "types",
    "unload",
    "vectorize",
    "voidptr",
]
__all__ += types.__all__

__version__: str = _core.VERSION

_core.set_hooks(_hooks)


def _import_member(name: str) -> object:
    for file, members in _EXTENDING.items():
        if name in members.split():
            module = _importlib.import_module(f"{__name__}._extending.{file}")
            return globals().setdefault(name, getattr(module, name))
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})


if not _typing.TYPE_CHECKING:
    __getattr__ = _import_member
