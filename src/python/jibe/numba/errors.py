"""Numba's exceptions and warnings."""

from .._errors import TypingError

__all__ = [
    "ConstantInferenceError", "ForceLiteralArg", "InternalError", "LiteralTypingError",
    "LoweringError", "NumbaAssertionError", "NumbaAttributeError", "NumbaDeprecationWarning",
    "NumbaError", "NumbaExperimentalFeatureWarning", "NumbaIndexError", "NumbaKeyError",
    "NumbaNotImplementedError", "NumbaPendingDeprecationWarning", "NumbaPerformanceWarning",
    "NumbaRuntimeError", "NumbaTypeError", "NumbaTypeSafetyWarning", "NumbaValueError",
    "NumbaWarning", "RequireLiteralValue", "TypingError", "UnsupportedError",
]  # fmt: skip

# Jibe refuses everything with the one class, which must be caught under either name.
NumbaError = TypingError


class ConstantInferenceError(NumbaError): ...


class ForceLiteralArg(NumbaError): ...


class InternalError(NumbaError): ...


class LiteralTypingError(TypingError): ...


class LoweringError(NumbaError): ...


class NumbaAssertionError(TypingError): ...


class NumbaAttributeError(TypingError): ...


class NumbaIndexError(TypingError): ...


class NumbaKeyError(TypingError): ...


class NumbaNotImplementedError(TypingError): ...


class NumbaRuntimeError(NumbaError): ...


class NumbaTypeError(TypingError): ...


class NumbaValueError(TypingError): ...


class RequireLiteralValue(TypingError): ...


class UnsupportedError(NumbaError): ...


class NumbaWarning(Warning): ...


class NumbaDeprecationWarning(NumbaWarning, DeprecationWarning): ...


class NumbaExperimentalFeatureWarning(NumbaWarning): ...


class NumbaPendingDeprecationWarning(NumbaWarning, PendingDeprecationWarning): ...


class NumbaPerformanceWarning(NumbaWarning): ...


class NumbaTypeSafetyWarning(NumbaWarning): ...
