"""The manual's examples print what it shows, its links resolve, and its lists match the code."""

import re
import textwrap

import numpy as np
import pytest
from manual import ROOT, Reader, broken_links, links_of, pages, run

import jibe


@pytest.mark.parametrize("page", pages())
def test_examples(page, tmp_path):
    Reader(tmp_path).follow((ROOT / page).read_text())


def test_the_man_pages_example(tmp_path):
    page = run(["groff", "-man", "-Tascii", "-P-cbou", "docs/jibe.1"], ROOT)
    example = re.search(r"^EXAMPLE\n(.*?\n)\n", page, re.M | re.S)[1]
    Reader(tmp_path).follow(f"```console\n{textwrap.dedent(example)}```\n")


@pytest.mark.parametrize(
    ("page", "complaint"),
    [
        ("```python\nprint(1)  # 2\n```", "shows:\n *2\n *prints:\n *1"),
        ("```python\nprint(1)\n```", "shows:\n *prints:\n *1"),
        ("\n\n```python\n1 / 0\n```", "line 4"),
        ('```c\n#include <stdio.h>\nint main(void) { puts("1"); /* 2 */ }\n```', "shows:"),
        ("```c\nint main(void) { return 1; }\n```", "failed"),
        ("```c\nmust(fragment);\n```", "error"),
        ("```console\n$ echo 1\n1\n$ echo 2\n3\n```", "echo 2\n *shows:"),
        ("```console\n$ seq 3\n1...\n```", "shows:"),
        ("```console\n$ false\n$ true\n```", "false failed"),
        ("```console\n$ false\n$ echo $?\n0\n```", "shows:"),
        ("```console\nls\n```", "starts with"),
        ("```python\n# unused.py\n```", "nothing uses unused.py"),
        ("```python\n# examples/x.py\n```\n```console\n$ ls x.py\n```", "is in the checkout"),
        ("```sh\nls\n```", "nothing runs"),
        ("- item\n  ~~~\n  ls\n  ~~~", "nothing runs"),
        ("<!-- not run: one -->\n```sh\n```\n```sh\n```", "line 5: nothing runs"),
        ("```python\n", "not closed"),
    ],
)
def test_a_wrong_example_fails(page, complaint, tmp_path):
    with pytest.raises(AssertionError, match=complaint):
        Reader(tmp_path).follow(page)


@pytest.mark.parametrize("page", pages())
def test_links(page):
    assert broken_links(ROOT / page) == []


def test_a_wrong_link_fails(tmp_path):
    page = tmp_path / "page.md"
    page.write_text("# `A.b`, c\n[1](#ab-c) [2](page.md#d) [`3`](gone.md) `a[4](5)`\n")
    assert broken_links(page) == ["page.md#d", "gone.md#"]


@pytest.mark.parametrize("page", pages())
def test_named_source_files_exist(page):
    named = re.findall(r"`([a-z_]+/[a-z0-9_/]*(?:\.(?:c|h|py|sh))?)`", (ROOT / page).read_text())
    for name in named:
        top = name.split("/")[0]
        folders = [
            each for each in (ROOT, ROOT / "tests", ROOT / "include") if (each / top).is_dir()
        ]
        if folders and top != "build":
            assert any((each / name).exists() for each in folders), name


def test_the_readme_lists_every_page():
    assert set(ROOT.glob("docs/*.md")) <= {path for path, _ in links_of(ROOT / "README.md")}


def test_the_c_page_lists_every_header():
    listed = set(re.findall(r"`(\w+\.h)`", (ROOT / "docs/c-api.md").read_text()))
    headers = {path.name for path in ROOT.glob("include/jibe/*.h")}
    assert headers - listed == {"jibe.h", "export.h"}


def test_the_listed_array_functions_are_numpys_and_are_operators():
    page = (ROOT / "docs/arrays.md").read_text()
    table = page[page.index("| group | functions |") :].split("\n\n")[0]
    listed = set(re.findall(r"`(\w+)`", table))
    assert len(listed) > 200
    operators = {*dir(jibe.ops.numpy), *dir(jibe.ops.numpy.linalg), *dir(jibe.ops.numpy.random)}
    assert listed <= operators & set(dir(np))
