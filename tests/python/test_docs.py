"""The Python examples of the manual run, and print what their comments say."""

import re
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).parents[2]


def examples_in(page):
    """A page's examples as one program, and the lines that it must print."""
    program = "\n".join(
        re.findall(r"^```python\n(.*?)^```", (ROOT / page).read_text(), re.M | re.S)
    )
    printed = re.findall(r"print\(.*\)  # (.*)", program)
    assert printed
    return program, printed


@pytest.mark.parametrize(
    "page",
    [
        "README.md",
        "docs/python.md",
        "docs/arrays.md",
        "docs/from-numba.md",
        "docs/linear-algebra.md",
    ],
)
def test_examples(run_script, page):
    program, printed = examples_in(page)
    assert run_script(program).stdout.splitlines() == printed


def test_the_listed_array_functions_are_numpys_and_are_operators():
    page = (ROOT / "docs/arrays.md").read_text()
    table = page[page.index("| group | functions |") :].split("\n\n")[0]
    listed = set(re.findall(r"`(\w+)`", table))
    source = "".join(path.read_text() for path in (ROOT / "src/ops").glob("*.py"))
    assert len(listed) > 200
    assert listed <= set(re.findall(r"^def (\w+)", source, re.M)) & set(dir(np))
