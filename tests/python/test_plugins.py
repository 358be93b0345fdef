"""Plugins share the package's registry."""

import subprocess
from pathlib import Path

import pytest

import jibe


@pytest.fixture(scope="module")
def plugin(tmp_path_factory):
    library = tmp_path_factory.mktemp("plugin") / "plugin.so"
    source = Path(__file__).with_name("plugin.c")
    flags = [f"-I{jibe.get_include()}", f"-L{jibe.get_library_dir()}", "-ljibe"]
    subprocess.run(["cc", "-shared", "-fPIC", source, "-o", library, *flags], check=True)
    jibe.load_library(library)
    return library


def test_python_and_kernels_call_a_plugins_operator(plugin):
    assert jibe.ops.plugged.cube(2) == 8
    with jibe.switch_target("plugged"):
        assert jibe.jit(lambda x: jibe.ops.plugged.cube(x) + 1)(2.0) == 9


def test_a_kernel_catches_a_native_overloads_error_by_its_class(plugin):
    @jibe.jit
    def catches(x):
        try:
            return jibe.ops.plugged.halve(x), ""
        except IndexError:
            return -2.0, ""
        except ValueError as error:
            return -1.0, str(error)

    @jibe.jit
    def misses(x):
        try:
            return jibe.ops.plugged.halve(x)
        except IndexError:
            return -2.0

    assert [catches(3.0), catches(-3.0)] == [(1.5, ""), (-1.0, "below zero")]
    with pytest.raises(ValueError, match="below zero"):
        misses(-3.0)


def test_loading_again_does_nothing(plugin, tmp_path):
    (tmp_path / "link.so").symlink_to(plugin)
    jibe.load_library(str(tmp_path / "link.so"))
    assert len(jibe.ops.plugged.cube.overloads) == 1


def test_c_calls_back_into_python(plugin, unique):
    op = getattr(jibe.ops, unique).total
    with jibe.register(op, lambda a: a.sum()):
        assert jibe.ops.plugged.lend(op) == 6
    with jibe.register(op, lambda a: a[5]), pytest.raises(IndexError):
        jibe.ops.plugged.lend(op)


def test_a_plugins_object_passes_through_python(plugin):
    assert jibe.ops.plugged.token(jibe.ops.plugged.token()) == 42


def test_what_is_no_plugin(tmp_path):
    for path in (tmp_path / "missing.so", Path(jibe.get_library_dir(), "libjibe.so.0")):
        with pytest.raises((ImportError, OSError), match=path.name):
            jibe.load_library(path)


def test_import_module_imports_python(tmp_path, monkeypatch, unique):
    (tmp_path / f"{unique}.py").write_text(f"import jibe\njibe.register('{unique}::f', lambda: 3)")
    monkeypatch.syspath_prepend(tmp_path)
    assert jibe.import_module(unique).__name__ == unique
    assert getattr(jibe.ops, unique).f() == 3
    with pytest.raises(ImportError, match="nowhere"):
        jibe.import_module("nowhere")


def test_import_module_finds_kernel_files(tmp_path, monkeypatch, unique):
    (tmp_path / f"{unique}.py").write_text("def f(): return 4")
    monkeypatch.setenv("JIBE_PLUGIN_PATH", str(tmp_path))
    jibe.import_module(unique)
    assert getattr(jibe.ops, unique).f() == 4
