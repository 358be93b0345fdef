"""Jibe compiles numeric Python functions to machine code, and dispatches calls to them by
operator, argument types and target."""

from . import _install

_install.load_extension()

from . import _core, _hooks, types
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
from ._kernel import Kernel, jit, njit, prange, vectorize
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

__all__ = [
    "CallSite",
    "FakeArray",
    "FakeMode",
    "Kernel",
    "KernelInfo",
    "Mode",
    "Module",
    "Operator",
    "PassThroughMode",
    "ProfileMode",
    "Registration",
    "Retarget",
    "TargetError",
    "TargetInfo",
    "TraceMode",
    "TypingError",
    "active_mode",
    "check_fake",
    "compile",
    "current_target",
    "default_target",
    "enable_mode",
    "find_rule",
    "get_include",
    "get_library_dir",
    "get_num_threads",
    "import_module",
    "is_registered",
    "jit",
    "list_targets",
    "load_library",
    "njit",
    "no_dispatch",
    "ops",
    "overload",
    "prange",
    "push_mode",
    "register",
    "register_fake",
    "register_overload",
    "register_rule",
    "register_target",
    "set_default_target",
    "set_num_threads",
    "switch_target",
    "target_info",
    "types",
    "unload",
    "vectorize",
]
__all__ += types.__all__

__version__: str = _core.VERSION

_core.set_hooks(_hooks)
