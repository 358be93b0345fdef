"""Numba's classes with typed fields, on the classes that any kernel can use."""

from .._internals import internals_of
from . import structref
from ._jitclass import jitclass

__all__ = ["jitclass", "structref"]
__getattr__ = internals_of(globals())
