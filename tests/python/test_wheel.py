"""The package as users install it: into a fresh environment, away from the checkout."""

import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from manual import ROOT, Reader, blocks_to_run

pytestmark = pytest.mark.wheel


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    # scripts/test names the build folder that it has just used, to save compiling once more.
    build = os.environ.get("JIBE_WHEEL_BUILD_DIR")
    reuse = ["--no-build-isolation", "--config-settings", f"build-dir={build}"] if build else []
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", folder, *reuse, ROOT)
    (built,) = folder.iterdir()
    return built


@pytest.fixture
def git_url(tmp_path):
    """A repository of the files as they are now, committed or not."""
    repository = tmp_path / "repository"
    for name in run("git", "ls-files", "-co", "--exclude-standard", "-z", cwd=ROOT).split("\0"):
        if (ROOT / name).is_file():
            (repository / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, repository / name)
    git = ["git", "-C", repository, "-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
    run(*git, "init")
    run(*git, "add", ".")
    run(*git, "commit", "--no-verify", "--no-gpg-sign", "-m", "Snapshot")
    return f"git+{repository.as_uri()}"


def install(folder, requirement):
    run(sys.executable, "-m", "venv", folder)
    run(folder / "bin/python", "-m", "pip", "install", requirement, cwd=folder)
    return folder / "bin/python"


@pytest.mark.parametrize("origin", ["wheel", "git_url"])
def test_a_fresh_install(request, tmp_path, run_script, origin, monkeypatch):
    monkeypatch.delenv("PYTHONPATH", raising=False)
    python = install(tmp_path / "environment", request.getfixturevalue(origin))

    (tmp_path / "reader").mkdir()
    Reader(tmp_path / "reader", python).run_python(blocks_to_run((ROOT / "README.md").read_text()))
    cases = Path(__file__).with_name("retarget_cases.py").read_text()
    assert run_script(cases, python=python).stdout == "6 cases hold\n"

    maps = "import jibe; jibe.switch_target('custom_cpu'); print(open('/proc/self/maps').read())"
    loaded = {word for word in run_script(maps, python=python).stdout.split() if "/" in word}
    ours = [path for path in loaded if "jibe" in Path(path).name]
    assert len(ours) == 3 and all(path.startswith(str(tmp_path)) for path in ours)

    shutil.copy(ROOT / "examples/retarget.py", tmp_path)
    command = [python.with_name("jibe"), "run", "retarget.py", "foo", "123"]
    assert run(*command, "--target", "custom_cpu", cwd=tmp_path) == "62953\n"
    run(command[0], "build", "retarget.py", "foo(int)", "-o", "libfoo.so", cwd=tmp_path)
    assert "foo_foo" in run("nm", "-D", tmp_path / "libfoo.so")


def test_what_the_wheel_holds(wheel):
    names = zipfile.ZipFile(wheel).namelist()
    assert [name for name in names if "/lib" in name and not name.endswith("/")] == [
        "jibe/lib/jibe_fft.so",
        "jibe/lib/jibe_llvm.so",
        "jibe/lib/jibe_target_custom_cpu.so",
        "jibe/lib/libjibe.so",
        "jibe/lib/libjibe.so.0",
        "jibe/lib/libjibe_runtime.a",
    ]
    headers = {f"jibe/include/jibe/{header.name}" for header in ROOT.glob("include/jibe/*.h")}
    assert {"jibe/bin/jibe", "jibe/py.typed", "jibe/_core.pyi", *headers} <= set(names)


@pytest.mark.parametrize(
    ("user", "name", "absent", "complaint"),
    [
        ("libjibe.so.0", b"jibe_llvm.so", b"jibe_none.so", "cannot load jibe_none.so"),
        (
            "libjibe.so.0",
            b"libtommath.so",
            b"libnothing.so",
            "needs the Debian package libnothing1",
        ),
        ("jibe_llvm.so", b"libzstd.so", b"libnone.so", "needs the Debian package libnone1"),
    ],
)
def test_a_missing_library_is_named(wheel, tmp_path, user, name, absent, complaint):
    zipfile.ZipFile(wheel).extractall(tmp_path)
    library = tmp_path / "jibe/lib" / user
    library.write_bytes(library.read_bytes().replace(name, absent))
    done = subprocess.run([sys.executable, "-c", "import jibe"], cwd=tmp_path, capture_output=True)
    assert f"ImportError: Jibe {complaint}" in done.stderr.decode()
