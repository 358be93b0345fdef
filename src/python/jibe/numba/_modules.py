"""Where Numba keeps its names. The modules that have no file here are made when imported."""

import importlib
import sys
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

from ._internals import internal, internals_of

_PACKAGE = "jibe.numba"

# Any name below these can be imported, but for the threading layers, which programs probe for.
_INTERNAL_PACKAGES = {
    "core", "cpython", "cuda", "experimental", "misc", "np", "parfors", "stencils", "typed",
}  # fmt: skip
_ABSENT = {"np.ufunc.omppool", "np.ufunc.tbbpool"}
_TOP_LEVEL_INTERNALS = {"deferred_type", "gdb", "gdb_breakpoint", "gdb_init", "jit_module", "test"}

# For each file of this package, the paths under which Numba has it.
_MODULES = {
    "cgutils": "core.cgutils",
    "config": "core.config",
    "errors": "core.errors",
    "extending": "core.extending",
    "types": "core.types core.types.abstract core.types.containers core.types.misc "
    "core.types.npytypes core.types.scalars",
}

# Likewise for what the files define.
_MEMBERS = {
    "_cfunc:CFunc": "core.ccallback.CFunc",
    "_cfunc:Lapack": "np.linalg._LAPACK",
    "_cfunc:register_module": "core.typing.cffi_utils.register_module",
    "_cfunc:carray": "carray np.numpy_support.carray",
    "_cfunc:cfunc": "cfunc core.decorators.cfunc",
    "_cfunc:farray": "farray np.numpy_support.farray",
    "_dispatcher:Dispatcher": "core.dispatcher.Dispatcher core.registry.CPUDispatcher",
    "_dispatcher:jit": "core.decorators.jit",
    "_dispatcher:njit": "core.decorators.njit",
    "_literals:literal_unroll": "misc.special.literal_unroll",
    "_literals:literally": "misc.special.literally",
    "_objmode:objmode": "objmode core.withcontexts.objmode_context",
    "_spelling:normalize_signature": "core.sigutils.normalize_signature",
    "_threads:get_num_threads": "np.ufunc.get_num_threads np.ufunc.parallel.get_num_threads",
    "_threads:get_thread_id": "np.ufunc.get_thread_id np.ufunc.parallel.get_thread_id",
    "_threads:set_num_threads": "np.ufunc.set_num_threads np.ufunc.parallel.set_num_threads",
    "_typeof:as_dtype": "np.numpy_support.as_dtype",
    "_typeof:from_dtype": "np.numpy_support.from_dtype",
    "_typeof:is_nonelike": "np.numpy_support.is_nonelike",
    "_typeof:typeof": "core.typing.typeof.typeof misc.special.typeof",
    "_ufuncs:DUFunc": "np.ufunc.dufunc.DUFunc",
    "_ufuncs:GUFunc": "np.ufunc.gufunc.GUFunc",
    "_ufuncs:Stencil": "stencils.stencil.StencilFunc",
    "_ufuncs:guvectorize": "guvectorize np.ufunc.guvectorize np.ufunc.decorators.guvectorize",
    "_ufuncs:stencil": "stencil stencils.stencil.stencil",
    "_ufuncs:vectorize": "vectorize np.ufunc.vectorize np.ufunc.decorators.vectorize",
    "typed:Dict": "typed.typeddict.Dict",
    "typed:List": "typed.typedlist.List",
    "types:Signature": "core.typing.Signature core.typing.templates.Signature",
    "types:signature": "core.typing.signature core.typing.templates.signature",
}

_HOMES = {path: home for home, paths in (_MODULES | _MEMBERS).items() for path in paths.split()}
_PARENTS = {path[:end] for path in _HOMES for end, letter in enumerate(path) if letter == "."}


def _load(home: str) -> Any:
    module, _, member = home.partition(":")
    loaded = importlib.import_module(f"{_PACKAGE}.{module}")
    return getattr(loaded, member) if member else loaded


def find_top_level(name: str) -> Any:
    if name in _HOMES:
        found = _load(_HOMES[name])
    elif name in _INTERNAL_PACKAGES or name in _MODULES:
        found = _load(name)
    elif name in _TOP_LEVEL_INTERNALS:
        found = internal(f"numba.{name}")
    else:
        raise AttributeError(f"module {_PACKAGE!r} has no attribute {name!r}")
    setattr(sys.modules[_PACKAGE], name, found)
    return found


def _fill(module: ModuleType, prefix: str) -> None:
    find_internal = internals_of(vars(module))

    def find(name: str) -> Any:
        path = f"{prefix}.{name}"
        if path in _ABSENT:
            raise AttributeError(f"module {module.__name__!r} has no attribute {name!r}")
        if path in _HOMES:
            return _load(_HOMES[path])
        return _load(path) if path in _PARENTS else find_internal(name)

    vars(module)["__getattr__"] = find


class _Finder:
    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        path = name.removeprefix(f"{_PACKAGE}.")
        if path == name or path.partition(".")[0] not in _INTERNAL_PACKAGES or path in _ABSENT:
            return None
        return ModuleSpec(name, self, is_package=True)  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        path = module.__name__.removeprefix(f"{_PACKAGE}.")
        if _HOMES.get(path) in _MODULES:
            sys.modules[module.__name__] = _load(_HOMES[path])
        else:
            _fill(module, path)


sys.meta_path.append(_Finder())  # It comes last, so that a file wins.
