"""Stand-ins for Numba's internals, which a package can import and register with but not use."""

from collections.abc import Callable
from typing import Any

from .._errors import TypingError

# These tell Numba's compiler about a type or a function. No kernel here can then use that type or
# function, so the registration has nothing to apply to.
_DECORATORS = {"infer", "infer_getattr"}
_REGISTRARS = {
    "box", "infer_global", "lower_builtin", "lower_cast", "lower_constant", "lower_getattr",
    "lower_getattr_generic", "lower_setattr", "lower_setattr_generic", "make_attribute_wrapper",
    "reflect", "register", "register_default", "register_model", "register_pass",
    "register_rewrite", "type_callable", "unbox",
}  # fmt: skip


def unsupported_error(name: str) -> TypingError:
    return TypingError(f"Jibe does not have {name}, which is among Numba's internals")


class Internal(type):
    """Each stand-in is a class, so that it can be derived from and given to `isinstance`."""

    _path: str

    def __getattr__(cls, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        setattr(cls, name, member := internal(f"{cls._path}.{name}"))
        return member

    def __call__(cls, *args: Any, **kwargs: Any) -> Any:
        name = cls._path.rpartition(".")[2]
        if name in _DECORATORS:
            return args[0]
        if name in _REGISTRARS:
            return lambda registered: registered
        raise unsupported_error(cls._path)

    def __bool__(cls) -> bool:
        raise unsupported_error(cls._path)

    def __repr__(cls) -> str:
        return f"<unsupported {cls._path}>"


def internal(path: str) -> Any:
    return Internal(path.rpartition(".")[2], (), {"_path": path})


def internals_of(module: dict[str, Any]) -> Callable[[str], Any]:
    """A `__getattr__` for the module with these globals, which makes a stand-in of any name."""

    def find(name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(f"module {module['__name__']!r} has no attribute {name!r}")
        path = f"{module['__name__'].removeprefix('jibe.')}.{name}"
        return module.setdefault(name, internal(path))

    return find
