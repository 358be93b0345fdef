"""Refusing a fake, a host function or a rule whose parameters cannot take its operator's calls."""

import inspect
from collections.abc import Callable, Iterable
from inspect import Parameter, Signature
from typing import Any

from ._operator import Operator, read_signature

_POSITIONAL = (Parameter.POSITIONAL_ONLY, Parameter.POSITIONAL_OR_KEYWORD)
_VARIADIC = (Parameter.VAR_POSITIONAL, Parameter.VAR_KEYWORD)
_RULE = read_signature("(mode_or_class, op, args, kwargs)")


def label_of(function: object) -> str:
    if not callable(function):
        raise TypeError(f"expected something to call, not {function!r}")
    return str(getattr(function, "__qualname__", None) or repr(function))


def _signature_of(function: Callable[..., Any]) -> Signature:
    try:  # A decorator's wrapper may take other parameters than the function that it wraps.
        return inspect.signature(function, follow_wrapped=isinstance(function, Operator))
    except (TypeError, ValueError):  # as for many built-ins
        return read_signature(None)


def _positional_names(signature: Signature) -> list[str]:
    return [each.name for each in signature.parameters.values() if each.kind in _POSITIONAL]


def _find_mismatch(given: Signature, wanted: Signature) -> str | None:
    parameters = wanted.parameters.values()
    required = [each for each in parameters if each.default is Parameter.empty]
    is_open_ended = any(each.kind in _VARIADIC for each in parameters)
    try:
        (given.bind_partial if is_open_ended else given.bind)(
            *(None for each in required if each.kind in _POSITIONAL),
            **{each.name: None for each in required if each.kind is Parameter.KEYWORD_ONLY},
        )
    except TypeError as error:
        return str(error)
    given_names, wanted_names = _positional_names(given), _positional_names(wanted)
    if set(given_names) <= set(wanted_names):
        for name, wanted_name in zip(given_names, wanted_names, strict=False):
            if name != wanted_name:
                return f"{name!r} would be given the argument for {wanted_name!r}"
    return None


def _check_fits(
    role: str, function: Callable[..., Any], operator: Operator, forms: Iterable[Signature]
) -> None:
    """It is enough to fit one of the forms, or for none to be known."""
    given = _signature_of(function)
    mismatches = [(form, _find_mismatch(given, form)) for form in forms]
    if mismatches and all(mismatch for _, mismatch in mismatches):
        form, mismatch = mismatches[0]
        raise TypeError(
            f"the {role} {label_of(function)}{given} of {operator.name!r} "
            f"does not fit the parameters {form}: {mismatch}"
        )


def _kernel_forms(operator: Operator) -> list[Signature]:
    operator._current_sources()
    kernels = [operator, *(each.kernel for each in operator._registered_overloads())]
    written = (kernel._describe()[0] for kernel in kernels)
    return [read_signature(parameters) for parameters in written if parameters]


def check_fake_fits(
    operator: Operator, fake: Callable[..., Any], *coming: Callable[..., Any]
) -> None:
    """`coming` are implementations that are about to be registered."""
    functions = map(_signature_of, [*operator._host_functions, *coming])
    _check_fits("fake", fake, operator, [*_kernel_forms(operator), *functions])


def check_waiting_fake_fits(operator: Operator, *coming: Callable[..., Any]) -> None:
    """For a fake that was registered before its operator was defined."""
    if operator._fakes:
        check_fake_fits(operator, operator._fakes[-1], *coming)


def check_host_function_fits(operator: Operator, function: Callable[..., Any]) -> None:
    if operator._describe()[0]:
        _check_fits("host function", function, operator, _kernel_forms(operator))
    check_waiting_fake_fits(operator, function)


def check_definition_fits(operator: Operator) -> None:
    """For a `def` that came after the operator's fake or host functions."""
    for function in operator._host_functions:
        check_host_function_fits(operator, function)
    check_waiting_fake_fits(operator)


def check_rule_fits(operator: Operator, rule: Callable[..., Any]) -> None:
    _check_fits("rule", rule, operator, [_RULE])
