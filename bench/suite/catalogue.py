"""Finds the cases: every one declared in a file of fields/, or those of held_out.py."""

import importlib
import pkgutil

from . import fields
from .case import Case


def load_cases(held_out):
    files = [f"fields.{file.name}" for file in pkgutil.iter_modules(fields.__path__)]
    return {
        case.name: case
        for file in (["held_out"] if held_out else files)
        for case in vars(importlib.import_module(f"{__package__}.{file}")).values()
        if isinstance(case, Case)
    }
