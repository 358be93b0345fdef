"""Lists of signatures, and the one that Numba picks from each."""

from .tree import NUMPY_KINDS, Type

REAL_KINDS = [kind for kind in NUMPY_KINDS if Type(kind).sort != "c"]


def spell(kinds):
    return f"({', '.join(str(numba_type(kind)) for kind in kinds)},)".replace("bool", "boolean")


def numba_type(kind):
    import numba  # It is slow to load, and only a few seeds need it.

    return numba.from_dtype(Type(kind).dtype)


def winner(listed, given):
    """The kinds of the signature that takes arguments of the given kinds, or None for a tie."""
    import numba

    cases = [numba.void(*map(numba_type, kinds)) for kinds in listed]
    context = numba.core.registry.cpu_target.typing_context
    try:
        chosen = context.resolve_overload(
            None, cases, [numba_type(kind) for kind in given], {}, allow_ambiguous=False
        )
    except TypeError:
        return None
    return chosen and listed[cases.index(chosen)]
