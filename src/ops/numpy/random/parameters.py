"""Checking the parameters of a distribution, and drawing once for each set of them."""

import numpy as np

from jibe import primitives as p
from ops.numpy.elementwise.operands import _operand
from ops.numpy.random.generators import _generator, _is_integral


def _holds_anywhere(condition):
    return np.any(condition) if p.kind(condition) == "array" else condition


def _holds_everywhere(condition):
    return np.all(condition) if p.kind(condition) == "array" else condition


def _parameter_as(given, dtype):
    if p.kind(given) == "scalar":
        return p.cast(given, dtype)
    return p.cast(given[()], dtype) if given.ndim == 0 else np.asarray(given, dtype)


def _real_parameter(given):
    given = _operand(given)
    if np.result_type(given).kind == "c":
        p.refuse("the parameters of a distribution must be real, not {}", given)
    return _parameter_as(given, np.float64)


def _positive_parameter(given, name):
    given = _real_parameter(given)
    if _holds_anywhere(given <= 0):
        p.fail(ValueError, name + " must be positive")
    return given


def _nonnegative_parameter(given, name):
    given = _real_parameter(given)
    if _holds_anywhere(given < 0):
        p.fail(ValueError, name + " cannot be negative")
    return given


def _probability_parameter(given):
    given = _real_parameter(given)
    if not _holds_everywhere((given >= 0) & (given <= 1)):
        raise ValueError("a probability must be between 0 and 1")
    return given


def _count_parameter(given, name):
    given = _operand(given)
    if p.kind(given) == "array" and not _is_integral(given):
        p.refuse(name + " must hold integers, not {}", given)
    given = _parameter_as(int(given) if p.kind(given) == "scalar" else given, np.int64)
    if _holds_anywhere(given < 0):
        p.fail(ValueError, name + " cannot be negative")
    return given


def _size_of_draws(size, *parameters):
    """With no size, there is one draw for each set of parameters."""
    for each in parameters:
        if size is None and p.kind(each) == "array":
            return p.common_shape(*parameters)
    return size


def _draw_each(sample, result, size, seed, *parameters):
    """Calls `sample(generator, *parameters)` for each element. `result` is int or float."""
    generator, shape = _generator(seed), _size_of_draws(size, *parameters)
    if shape is None:
        return result(sample(generator, *parameters))
    drawn = p.allocate(shape, np.dtype(result))
    flat, columns = drawn.reshape(drawn.size), ()
    for each in parameters:
        if p.kind(each) == "array":
            columns += (p.store(np.broadcast_to(each, drawn.shape).ravel()),)
        else:
            columns += (each,)
    for i in range(len(flat)):
        row = ()
        for column in columns:
            row += (column[i] if p.kind(column) == "array" else column,)
        flat[i] = sample(generator, *row)
    return drawn
