"""An attribute that converts what it is given, and that Python reads as a Python number."""

from typing import Any

from ..._extending.generated import Generated
from .._spelling import ANYTHING
from .._typeof import as_plain


def storage_of(field: str) -> str:
    return f"_field_{field}"


class Field(property):
    """Kernels compile `fget` and `fset`."""

    def __init__(self, name: str, spelling: str = ANYTHING) -> None:
        self._storage = storage_of(name)
        signature = f"{ANYTHING}({ANYTHING}, {spelling})"
        super().__init__(
            Generated(name, ["self"], [f"return self.{self._storage}"]),
            Generated(
                name,
                ["self", "value"],
                [f"self.{self._storage} = value"],
                decorator=f"@jibe.jit({signature!r}, rules='numba')",
            ),
        )

    def __get__(self, instance: Any, owner: type | None = None) -> Any:
        return self if instance is None else as_plain(getattr(instance, self._storage))
