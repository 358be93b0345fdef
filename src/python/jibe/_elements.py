"""NumPy's records, dates, durations and float16, and how the library spells them."""

from typing import Any

import numpy as np

from . import _core


def _spell_field(dtype: np.dtype[Any]) -> str | None:
    if dtype.subdtype:
        item = None if dtype.base.subdtype or 0 in dtype.shape else _spell_field(dtype.base)
        return item and f"{item}[{','.join(map(str, dtype.shape))}]"
    if dtype in _core.DTYPES:
        return "b8" if dtype.kind == "b" else dtype.name
    if dtype.kind in "SUV" and dtype.names is None and dtype.isnative and dtype.itemsize:
        return dtype.str[1:]
    return spell_element(dtype)


def _spell_record(dtype: np.dtype[Any]) -> str | None:
    fields = []
    for name, (field, offset, *title) in (dtype.fields or {}).items():
        spelled = _spell_field(field)
        if title or not spelled:
            return None
        fields.append(f"{name!r}: {spelled} at {offset}")
    layout = f"size={dtype.itemsize}, align={dtype.alignment}"
    return f"{'record ' * (dtype.type is np.record)}{{{', '.join(fields)}; {layout}}}"


def spell_element(dtype: np.dtype[Any]) -> str | None:
    """None for a plain type, and for one that kernels lack."""
    if not dtype.isnative:
        return None
    if dtype.kind in "mM":
        return dtype.name if np.datetime_data(dtype)[1] == 1 else None
    if dtype.names:
        return _spell_record(dtype)
    return "f16" if dtype == np.float16 else None


def dtype_of_element(spelling: str) -> np.dtype[Any]:
    name, size, alignment, fields = _core.describe_element(spelling)
    if not fields:
        return np.dtype("float16" if name == "f16" else name)
    names, items, shapes, offsets = zip(*fields, strict=True)
    items = tuple(dtype_of_element(item) if isinstance(item, str) else item for item in items)
    layout: Any = {
        "names": names,
        "formats": list(zip(items, shapes, strict=True)),
        "offsets": offsets,
        "itemsize": size,
    }
    try:
        dtype = np.dtype(layout, align=alignment > 1)
    except ValueError:  # NumPy calls a record aligned only if each field is.
        dtype = np.dtype(layout)
    return np.dtype((np.record, dtype)) if name else dtype


def as_recarray(array: np.ndarray[Any, Any]) -> np.recarray[Any, Any]:
    return array.view(np.recarray)
