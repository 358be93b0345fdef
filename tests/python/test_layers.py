"""Folders depend one way: by what their files include, and by what their objects call."""

import re
from pathlib import Path

from manual import ROOT, run

EVALUATION = ["", "/expressions", "/statements", "/calls", "/classes", "/library"]

# Each may use those before it. The folders of one entry may use each other too.
LAYERS = [
    "include/jibe",
    "jit/support",
    "jit/runtime/values jit/runtime/containers",
    *(f"jit/runtime/{name}" for name in "threads helpers text numerics".split()),
    "jit/runtime/numerics/fft",
    *(f"jit/{name}" for name in "runtime types kernel syntax ir".split()),
    *(f"jit/specialise/{x}" for x in "core scalars arrays merging boundary".split()),
    " ".join(f"jit/specialise/evaluation{x}" for x in EVALUATION),
    "jit/specialise",
    " ".join(f"jit/passes{x}" for x in ("", "/planning", "/loops", "/vectorise", "/lowering")),
    *(f"jit/{name}" for name in "llvm/provider llvm/lower llvm cache".split()),
    "jit",
    "targets targets/x86_64",
    "src/core",
    "src/registry src/modules",
    *(f"src/{x}" for x in "retarget dispatch/compiling dispatch modes formulas export ops".split()),
]
FLOORS = {folder: floor for floor, layer in enumerate(LAYERS) for folder in layer.split()}
FOLDERS = list(FLOORS)
FRONT_ENDS = ["src/cli", "src/python", "targets/custom_cpu"]
OBJECTS = ROOT / "build/CMakeFiles/jibe_objects.dir"


def floor_of(path):
    return FLOORS[str(Path(path).parent)]


def sources(folder, pattern="*.[ch]"):
    return [path.relative_to(ROOT) for path in (ROOT / folder).glob(pattern)]


def includes(source):
    names = re.findall(r'^#include [<"](.+)[>"]', (ROOT / source).read_text(), re.M)
    return [f"include/{name}" if name.startswith("jibe/") else name for name in names]


def symbols(*options):
    """Pairs of a source file and a name in its object."""
    objects = [f"{source}.o" for folder in FOLDERS for source in sources(folder, "*.c")]
    built = [name for name in objects if (OBJECTS / name).exists()]
    listing = run(["nm", "--print-file-name", "--portability", *options, *built], OBJECTS)
    return re.findall(r"^(.+)\.o: (\S+)", listing, re.M)


def test_every_folder_has_a_floor():
    found = {str(s.parent) for top in ("jit", "src", "targets") for s in sources(top, "**/*.[ch]")}
    assert {folder for folder in found if not folder.startswith(tuple(FRONT_ENDS))} <= set(FOLDERS)


def test_no_file_includes_one_from_above():
    uses = [
        (source, name)
        for folder in FOLDERS
        for source in sources(folder)
        for name in includes(source)
        if (ROOT / name).is_file()
    ]
    assert len(uses) > 500
    assert [(source, name) for source, name in uses if floor_of(name) > floor_of(source)] == []


def test_no_object_calls_one_from_above():
    homes = {name: source for source, name in symbols("--defined-only", "--extern-only")}
    uses = [(source, name) for source, name in symbols("--undefined-only") if name in homes]
    assert len(uses) > 1000
    assert [(s, name) for s, name in uses if floor_of(homes[name]) > floor_of(s)] == []


def test_front_ends_use_the_public_header_alone():
    names = {n for f in FRONT_ENDS for source in sources(f, "**/*.[ch]") for n in includes(source)}
    assert {floor_of(name) for name in names if (ROOT / name).is_file()} == {0}


def users_of(prefix):
    return {
        folder
        for folder in FOLDERS
        for source in sources(folder)
        if any(name.startswith(prefix) for name in includes(source))
    }


def test_only_the_back_end_uses_llvm():
    assert users_of("llvm-c/") == {"jit/llvm/provider"}
    assert users_of("jit/llvm/provider/") == {"jit/llvm", "jit/llvm/lower", "jit/llvm/provider"}


def test_the_rest_reaches_the_back_end_through_its_table():
    homes = {name: source for source, name in symbols("--defined-only", "--extern-only")}
    used = {
        name
        for source, name in symbols("--undefined-only")
        if homes.get(name, "").startswith("jit/llvm/") and not source.startswith("jit/llvm/")
    }
    assert used == {"cpu_backend"}


def test_the_provider_lists_only_functions_that_are_called():
    listed = re.findall(r"^LLVM\w+", (ROOT / "jit/llvm/provider/functions.txt").read_text(), re.M)
    text = "".join((ROOT / source).read_text() for source in sources("jit/llvm", "**/*.[ch]"))
    assert set(listed) - set(re.findall(r"LLVM\w+", text)) == set()
