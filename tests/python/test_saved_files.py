"""Kernel files as editors and operating systems save them.

The command line reads a file through `jibe_module_from_file`, `jibe.compile` goes through
`jibe_module_from_text`, and `@jit` finds the source of what Python has imported.
"""

import codecs
import importlib.util
import os
import traceback
import unicodedata

import numpy as np
import pytest

import jibe

CLEAN = '''\
"""A café's kernels."""
from jibe import njit

MAẞ = 3

@njit
def größe(a, n):
    total = 0  # à la carte
    for i in range(n):
        if i >= 0 and \\
                i != 7:
            total += (a[i]
                      * MAẞ)
    return total, """one
two"""
'''
RESULT = (9, "one\ntwo")
FAILING_LINE = "total += (a[i]"

FORMS = {
    "clean": CLEAN,
    "byte-order mark": "\ufeff" + CLEAN,
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "Notepad": "\ufeff" + CLEAN.replace("\n", "\r\n").rstrip(),
    "lone CR": CLEAN.replace("\n", "\r"),
    "mixed line ends": CLEAN.replace("\n", "\r\n", 8),
    "tabs": CLEAN.replace("    ", "\t"),
    "form feeds": CLEAN.replace("\n\n", "\n\f\n").replace("    total = 0", "\f    total = 0"),
    "no final newline": CLEAN.rstrip(),
    "blank end": CLEAN + "\n  \n\t",
    "coding line": "#!/usr/bin/env python\n# -*- coding: utf-8 -*-\n" + CLEAN,
    "decomposed accents": unicodedata.normalize("NFD", CLEAN),
    "line separator in a comment": CLEAN.replace("la carte", "la\u2028carte\x85"),
}
FOLDERS = ["My files (copy 2)", "données-乘撤", os.fsdecode(b"caf\xe9"), 'it\'s "new"\n']


def import_file(path):
    spec = importlib.util.spec_from_file_location("saved", path)
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def check_everywhere(path, source, run_command):
    path.write_bytes(source.encode())
    line = len(path.read_bytes().partition(FAILING_LINE.encode())[0].splitlines())

    assert run_command("run", path, "größe", "[1, 2]", "2") == f"{RESULT}\n"
    report = run_command("run", path, "größe", "[1, 2]", "3", status=1).split("\n")
    assert f".py:{line}:" in report[0] and "IndexError" in report[0]
    assert report[1].strip() == FAILING_LINE
    assert report[2].index("^") == report[1].index("a[i]")

    for module in (import_file(path), jibe.compile(source, file=str(path))):
        assert module.größe(np.array([1, 2]), 2) == RESULT
        with pytest.raises(IndexError) as raised:
            module.größe(np.array([1, 2]), 3)
        innermost = traceback.extract_tb(raised.tb)[-1]
        assert (innermost.filename, innermost.lineno) == (str(path), line)


@pytest.mark.parametrize("form", FORMS)
def test_each_form_behaves_as_the_clean_one(form, tmp_path, run_command):
    check_everywhere(tmp_path / "k.py", FORMS[form], run_command)


@pytest.mark.parametrize("folder", FOLDERS, ids=ascii)
def test_a_file_may_lie_anywhere(folder, tmp_path, run_command):
    home = tmp_path / folder
    home.mkdir()
    check_everywhere(home / f"{folder}.py", CLEAN, run_command)

    (home / "maße.py").write_bytes(FORMS["Notepad"].encode())
    importer = "from maße import größe\ndef f(a): return größe(a, 2)"
    (home / "importer.py").write_bytes(importer.encode())
    assert run_command("run", home / "importer.py", "f", "[1, 2]", LC_ALL="C") == f"{RESULT}\n"
    assert jibe.compile(importer, import_path=home).f(np.array([1, 2])) == RESULT


def test_callbacks_and_syntax_errors_get_the_path_as_python_spells_it(unique):
    path, seen = os.fsdecode(b"caf\xe9.py"), []

    class Sites(jibe.Mode):
        def enter_nested(self, op, args, kwargs, site):
            seen.append(site.file)

    module = jibe.compile("def g(): return 1\ndef f(): return g()", file=path)
    with jibe.register_target(unique, check_kernel=lambda kernel: seen.append(kernel.file)):
        with jibe.switch_target(unique), Sites():
            assert module.f() == 1
    assert len(seen) >= 3 and set(seen) == {path}
    with pytest.raises(SyntaxError) as raised:
        jibe.compile("def f(:", file=path)
    assert raised.value.filename == path


ASCII = "def f(x):\n    return x + 1\n"
REFUSED = {
    "Latin-1": (b"# coding: latin-1\n# caf\xe9\n" + ASCII.encode(), ":2:6:", "0xe9; save it as"),
    "UTF-16": (codecs.BOM_UTF16_LE + ASCII.encode("utf-16-le"), ":1:1:", "save it as UTF-8"),
    "UTF-16, no mark": (ASCII.encode("utf-16-le"), ":1:2:", "save it as UTF-8"),
    "no-break space": (ASCII.replace(" + ", "\xa0+ ").encode(), ":2:13:", "character U+00A0"),
    "curly quotes": (ASCII.replace("1", "“a”").encode(), ":2:16:", "character U+201C"),
    "second mark": (f"{ASCII}\ufeff{ASCII}".encode(), ":3:1:", "character U+FEFF"),
    "tabs among spaces": (b"def f(x):\n        x += 1\n\treturn x\n", ":3:2:", "tabs and spaces"),
}


@pytest.mark.parametrize("form", REFUSED)
def test_other_files_get_a_message_with_the_cause(form, tmp_path, run_command):
    content, place, cause = REFUSED[form]
    (tmp_path / "k.py").write_bytes(content)
    first_line = run_command("run", "k.py", "f", "1", status=1).partition("\n")[0]
    assert first_line.startswith(f"k.py{place} error: SyntaxError") and cause in first_line


def test_no_file_name_makes_source_standard():
    source = "from jibe import primitives as p\ndef f(): return p.is_weak(1)"
    with pytest.raises(jibe.TypingError):
        jibe.compile(source, file="<std>/mine.py").f()
