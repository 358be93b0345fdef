import importlib
import itertools
import os
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

import jibe

os.environ.setdefault("JIBE_VERIFY", "1")

_serial = itertools.count()


@pytest.fixture
def unique():
    """A namespace or target name that no other test uses."""
    return f"test{next(_serial)}"


@pytest.fixture
def write_module(tmp_path, monkeypatch):
    """Writes source to a file on the import path, and imports it."""
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    names = []

    def write(source, name=None, encoding="utf-8"):
        names.append(name or f"written{next(_serial)}")
        (tmp_path / f"{names[-1]}.py").write_bytes(textwrap.dedent(source).encode(encoding))
        importlib.invalidate_caches()
        return importlib.import_module(names[-1])

    yield write
    for name in names:
        sys.modules.pop(name, None)


@pytest.fixture
def run_script(tmp_path):
    """Runs source as the main module of a new interpreter, which must succeed."""

    def run(source, *args, python=sys.executable, timeout=120, **environment):
        script = tmp_path / "script.py"
        script.write_text(textwrap.dedent(source))
        done = subprocess.run(
            [python, script, *args],
            cwd=tmp_path,
            env=os.environ | environment,
            capture_output=True,
            text=True,
            timeout=timeout,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done

    return run


@pytest.fixture
def run_command(tmp_path):
    """Runs the package's `jibe` program. Gives its output and errors, which must be UTF-8."""

    def run(*words, status=0, **environment):
        done = subprocess.run(
            [Path(jibe.__file__).parent / "bin" / "jibe", *words],
            cwd=tmp_path,
            env=os.environ | environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )
        assert done.returncode == status, done.stdout
        return done.stdout.decode()

    return run
