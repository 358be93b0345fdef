"""Names, paths and messages stay text in all that Jibe writes."""

import ast
import json
import os
import subprocess
import unicodedata

import pytest

import jibe

ODD = "a\"b'c\\ %s%n ??/\nline\r\x1b[2J\x7f\x9b\u202e é"
MESSAGE = ODD + " */ /* \\\n/"
FILE = ODD.replace("/", "") + os.fsdecode(b"\xff.py")
SOURCE = f"""
def inner(a, word):
    {MESSAGE!r}
    for i in range(3):
        assert a[i], {MESSAGE!r}  # \x1b[2J\x9b\u202e
    return word
def outer(a):
    return inner(a, {MESSAGE!r})
"""


def lines_of(output):
    """Fails on a character that would act on a terminal."""
    for character in set(output) - set("\n\t"):
        assert unicodedata.category(character) not in ("Cc", "Cf", "Cs", "Zl", "Zp"), output
    return output.splitlines()


@pytest.fixture
def odd_file(tmp_path):
    (tmp_path / FILE).write_bytes(SOURCE.encode())
    return FILE


def test_a_result_is_a_literal(run_command, odd_file):
    (line,) = lines_of(run_command("run", odd_file, "outer", "[1, 1, 1]"))
    assert ast.literal_eval(line) == MESSAGE


def test_a_diagnostic(run_command, odd_file):
    lines = lines_of(run_command("run", odd_file, "outer", "[1, 0, 1]", status=1))
    assert "\\udcff.py:5:9: error: AssertionError" in lines[0]
    assert lines[-1].startswith("  called from outer at ") and lines[-1].endswith(".py:8:12")


def test_python_gets_the_message_as_it_was_written():
    with pytest.raises(AssertionError) as raised:
        jibe.compile(SOURCE, file=FILE).outer((0, 0, 0))
    assert raised.value.args == (MESSAGE,)
    assert lines_of(raised.value.__notes__[0])


@pytest.mark.parametrize(
    "words, status",
    [
        ([FILE], 2),
        (["run", "--" + FILE], 2),
        (["run", "absent" + FILE, "f"], 1),
        (["run", FILE, FILE], 1),
        (["run", FILE, "outer", FILE], 1),
        (["run", FILE, "outer", FILE + ".npy"], 1),
        (["run", FILE, "outer", "--target", FILE], 1),
        (["show", FILE, "outer", FILE], 1),
        *[(["show", FILE, "outer", "f64[:]", f"--stage={s}"], 0) for s in ("typed", "llvm", "asm")],
        (["cache"], 0),
    ],
    ids=lambda value: ascii(value).replace(ascii(FILE)[1:-1], "ODD"),
)
def test_what_the_command_echoes(words, status, run_command, odd_file):
    assert lines_of(run_command(*words, status=status, JIBE_CACHE_DIR="cache" + FILE))


def test_listings_have_a_line_for_each_entry(run_command, odd_file, tmp_path):
    (tmp_path / "plain.py").write_bytes(SOURCE.encode())
    for command, *rest in [
        ["ops"],
        ["explain", "outer", "f64[:]"],
        ["run", "outer", "[1, 1, 1]", "--trace", "--profile"],
    ]:
        plain, odd = (lines_of(run_command(command, f, *rest)) for f in ("plain.py", odd_file))
        assert len(odd) == len(plain) > 1


def test_printed_ir_parses(run_command, odd_file):
    printed = "\n".join(lines_of(run_command("show", odd_file, "inner", "--stage=ir")))
    assert ast.get_docstring(ast.parse(printed).body[0], clean=False) == MESSAGE


def test_a_saved_profile_is_json(run_command, odd_file, tmp_path):
    run_command("run", odd_file, "outer", "[1, 1, 1]", "--profile-json", "p.json")
    events = json.loads((tmp_path / "p.json").read_bytes())["traceEvents"]
    assert [event["name"].partition("::")[2] for event in events] == ["inner", "outer"]


def test_an_operator_of_any_name_in_traces_and_profiles(unique):
    name, traced = f"{unique}::{MESSAGE}", []
    with jibe.register(name, lambda **keywords: 1):
        with jibe.ProfileMode() as profile, jibe.TraceMode(traced.append):
            getattr(getattr(jibe.ops, unique), MESSAGE)(**{MESSAGE: MESSAGE})
    assert [event["name"] for event in json.loads(profile.chrome_trace())["traceEvents"]] == [name]
    assert len(lines_of(profile.table())) == 2
    assert len(lines_of("\n".join(traced))) == 1


def test_a_header_compiles(run_command, odd_file, tmp_path):
    run_command("build", odd_file, "inner(f64[:], '*/ \x1b\u202e')", "-o", "x.so")
    assert lines_of((tmp_path / "x.h").read_bytes().decode())
    for language in ("c", "c++"):
        options = ["-Wall", "-Wextra", "-Wpedantic", "-Werror", "-trigraphs", "-fsyntax-only"]
        subprocess.run(["cc", "-x", language, *options, tmp_path / "x.h"], check=True)
