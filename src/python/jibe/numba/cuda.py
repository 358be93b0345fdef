"""Numba's CUDA target, as it is on a machine with no GPU."""

from collections.abc import Callable
from types import FunctionType
from typing import Any, NoReturn

from ._internals import internals_of

__path__: list[str] = []  # so that the names below it can be imported
__getattr__ = internals_of(globals())


class CudaSupportError(ImportError): ...


def is_available() -> bool:
    return False


def _refuse(*args: object, **kwargs: object) -> NoReturn:
    raise CudaSupportError("numba.cuda is not available in Jibe")


detect = get_current_device = list_devices = select_device = to_device = _refuse


class _DeviceKernel:
    """Defining one is harmless. Launching it is an error."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.py_func = self.__wrapped__ = function
        self.__name__, self.__doc__ = function.__name__, function.__doc__

    __call__ = __getitem__ = _refuse


def jit(func_or_sig: Any = None, **options: Any) -> Any:
    return _DeviceKernel(func_or_sig) if isinstance(func_or_sig, FunctionType) else _DeviceKernel
