"""Writes each harness's seeds and dictionary: `python3 seeds.py FOLDER`.

They come from this repository's own kernels and operators, or are made here.
"""

import ast
import itertools
import keyword
import re
import shutil
import struct
import sys
from pathlib import Path

from builder_calls import Untranslatable, translate

ROOT = Path(__file__).resolve().parents[2]
MAX_SEED_BYTES = 4096
DTYPES = "b8 i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 c64 c128".split()
TYPES = [
    *DTYPES,
    *"bool int float complex None (int,f64) f64[:] f64[::1] f32[:,::1] i32[::1,:] u8[()]".split(),
    *["b8[:]", "c128[:]", "i64[:,:,:]", "const f64[:]", "dtype(f32)", "'text'"],
]
EXTREMES = [
    *"0 -1 1e308 5e-324 1e999 1j None () [] ...".split(),
    *(str(2**bits - less) for bits in (8, 16, 31, 48, 63, 64) for less in (0, 1)),
]


def names_in(node):
    return {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}


def names_bound_by(statement):
    if isinstance(statement, ast.FunctionDef):
        overloaded = (each for each in statement.decorator_list if "overload" in ast.unparse(each))
        return {statement.name}.union(*map(names_in, overloaded))
    if isinstance(statement, ast.Import | ast.ImportFrom):
        return {(alias.asname or alias.name).partition(".")[0] for alias in statement.names}
    return set().union(*map(names_in, getattr(statement, "targets", [])))


def cut_out(module, name):
    """The top-level statements that a kernel needs, as a module."""
    wanted = {name}
    while True:
        kept = [each for each in module.body if names_bound_by(each) & wanted]
        needed = wanted.union(*map(names_in, kept))
        if needed == wanted:
            return ast.Module(kept, [])
        wanted = needed


def type_of(value, named):
    """The type of a value in a case of tests/kernels, but for its layout."""
    match value:
        case ast.Constant(str() | None as constant):
            return repr(constant)
        case ast.Constant(number):
            return type(number).__name__
        case ast.Tuple(items):
            return "(" + "".join(type_of(item, named) + "," for item in items) + ")"
        case ast.Name(name):
            return f"dtype({name})" if name in DTYPES else named.get(name, "float")
        case ast.Call(ast.Name("zeros"), [ast.Name(dtype), ast.Tuple(shape)]):
            return array_type(dtype, len(shape))
        case ast.Call(ast.Name(dtype), [content]) if dtype in DTYPES:
            rank = len(re.match(r"\[*", ast.unparse(content))[0])
            return array_type(dtype, rank) if rank else dtype
        case ast.Call(ast.Name("readonly"), [array]):
            return "const " + type_of(array, named)
        case ast.Attribute(array) | ast.Subscript(array):
            return type_of(array, named).replace("::1", ":")
        case ast.UnaryOp(_, number) | ast.BinOp(_, _, number):
            return type_of(number, named)
    return "int"


def array_type(dtype, rank):
    return f"{dtype}[{':,' * (rank - 1)}::1]" if rank else f"{dtype}[()]"


def types_in_cases(source):
    """For each kernel, the argument types of its first case."""
    named, found = {}, {}
    for case in re.findall(r"^#[:!] (.*)", source, re.MULTILINE):
        match ast.parse(case).body[0]:
            case ast.Assign([ast.Name(name)], value):
                named[name] = type_of(value, named)
            case ast.Expr(ast.Compare(ast.Call(ast.Name(name), arguments))):
                found.setdefault(name, [type_of(each, named) for each in arguments])
    return found


def guess_type(kernel, parameter):
    text = ast.unparse(kernel)
    if index := re.search(rf"\b{parameter}\[([^][]*)\]", text):
        return array_type("f64", index[1].count(",") + 1)
    if re.search(rf"(range|zeros|empty)\([^().]*\b{parameter}\b[^.]", text):
        return "int"
    return "f64[:,::1]" if re.search(rf"\b{parameter}(\.| @)|@ {parameter}\b", text) else "float"


def kernels_of(source):
    """Yields a module, the name of a kernel in it, and types for its arguments."""
    module, known = ast.parse(source), types_in_cases(source)
    for kernel in module.body:
        if isinstance(kernel, ast.FunctionDef) and kernel.name != "main":
            guessed = [guess_type(kernel, each.arg) for each in kernel.args.args]
            yield cut_out(module, kernel.name), kernel.name, known.get(kernel.name, guessed)


def sources_of_files():
    for folder in ("tests/kernels", "tests/programs", "tests/shipping", "examples"):
        for path in sorted((ROOT / folder).glob("*.py")):
            yield path.read_text(encoding="utf-8")


def sources_in_python():
    """The kernels that the benchmark and the Python tests define among other code."""
    imports = "import math\nimport numpy as np\nfrom jibe import jit, prange\n"
    for path in sorted([*ROOT.glob("bench/suite/fields/*.py"), *ROOT.glob("tests/python/*.py")]):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.FunctionDef) and not node.name.startswith("test_"):
                node.decorator_list = []
                source = ast.unparse(node)
                if re.search(r"\bnp\.|range\(", source) and not re.search("yield|jibe|rng", source):
                    yield f"{imports}@jit(parallel={'prange' in source})\n{source}"


def strings_in_c():
    """The tests of the parser and of declarations hold many small files, valid or not."""
    declarations = ROOT / "tests/jit/kernel/declarations.c"
    for path in sorted([*ROOT.glob("tests/jit/syntax/*.c"), declarations]):
        for run in re.findall(r'(?:"(?:[^"\\\n]|\\.)*"\s*)+', path.read_text(encoding="utf-8")):
            yield ast.literal_eval(f"({run})")


PREFIXES = {
    "builtins": "",
    "cmath": "cmath.",
    "math": "math.",
    "numpy/linalg": "np.linalg.",
    "numpy/random": "np.random.",
    "std": "jibe.ops.std.",
}


def standard_operators():
    """Yields each one's name in a kernel, and the names of its parameters."""
    for path in sorted((ROOT / "src/ops").rglob("*.py")):
        folder = path.parent.relative_to(ROOT / "src/ops").as_posix()
        space = PREFIXES.get(folder, "np.")
        for kernel in ast.parse(path.read_text(encoding="utf-8")).body:
            if isinstance(kernel, ast.FunctionDef):
                name = kernel.name.removeprefix("_method_")
                spelling = space if name == kernel.name else "a."
                if not name.startswith("_"):
                    required = len(kernel.args.args) - len(kernel.args.defaults)
                    yield spelling + name, [each.arg for each in kernel.args.args], required


def kernels_of_operators():
    options = itertools.cycle(["1", "True", "-1", "a", "(0, 1)", "np.float32", "2"])
    arrays = itertools.cycle(["f64[::1]", "f32[:,::1]", "i32[:]", "f64[:,:]", "c128[::1]"])
    for name, parameters, required in standard_operators():
        root = name.partition(".")[0]
        imports = {name: f"import {name}" for name in ("math", "cmath", "jibe")}
        imports["np"] = "import numpy as np"
        arguments = list("abb"[: required - (root == "a")])
        keywords = [[f"{each}={next(options)}"] for each in parameters[required:]]
        for extra in [[], *keywords[:2]]:
            call = f"{name}({', '.join(arguments + extra)})"
            source = f"{imports.get(root, '')}\ndef f(a, b):\n    r = {call}\n    return r"
            yield ast.parse(source), "f", [next(arrays) if root in ("np", "a") else "float"] * 2


def kernels_of_extremes():
    """Their types and numbers are spliced into other seeds."""
    for spelling, extreme in zip(TYPES, itertools.cycle(EXTREMES)):
        source = f"import numpy as np\ndef f(a, b):\n    a = np.add(b, {extreme})\n    return a"
        yield ast.parse(source), "f", [spelling] * 2


def kernels():
    files = map(kernels_of, itertools.chain(sources_of_files(), sources_in_python()))
    made = kernels_of_operators(), kernels_of_extremes()
    for module, name, types in itertools.chain(*files, *made):
        yield module, f"#> {name}({', '.join(types)})\n"


def source_seeds():
    for module, request in kernels():
        yield f"{ast.unparse(module)}\n{request}".encode()
    for string in dict.fromkeys(strings_in_c()):
        source = string if "\n" in string else f"def f(x):\n    return {string}"
        yield f"{source}\n#> f(f64)\n".encode(errors="replace")


def builder_seeds():
    yield b"def:f parameter:x name:x return end def:g overload:f:cpu parameter:x end\n#> f(int)"
    yield b"def:f boolean:1 option:fastmath name:a.b again:0 binary:0 return end\n#> f()"
    yield b"at:3:2 quote:2:a\rb def:f none if none elif else refused:no raise end end\n#> f()"
    for module, request in kernels():
        try:
            yield (translate(module) + request).encode(errors="replace")
        except Untranslatable:
            continue


def npy_seeds():
    descrs = "|b1 |i1 <i2 >i4 <i8 |u1 >u2 <u4 >u8 <f4 >f8 >c8 <c16".split()
    shapes = {(): 1, (0,): 0, (3,): 3, (2, 3): 6, (2, 0, 2): 0, (1,) * 8: 1}
    forms = itertools.cycle([(1, "<H", False), (2, "<I", True), (3, "<I", False), (1, "<H", True)])
    for (shape, count), descr in itertools.product(shapes.items(), descrs):
        version, length, fortran = next(forms)
        header = f"{ {'descr': descr, 'fortran_order': fortran, 'shape': shape} }\n".encode()
        start = b"\x93NUMPY" + bytes([version, 0]) + struct.pack(length, len(header))
        yield start + header + bytes(range(count * int(descr[2:])))


def cache_seeds():
    """Each kind of damage that cache.c knows, with each form of file."""
    set_form, kinds, forms = 6, 7, 7
    for kind, form in itertools.product(range(kinds), range(forms)):
        entry, place = form % 3, 17 + 300 * form
        yield struct.pack("<BBHB", kind, entry, place, 1) + bytes([set_form, entry, 0, 0, form])


def language_words():
    names = (name for name, _, _ in standard_operators())
    options = "target fastmath boundscheck parallel error_model locals signature".split()
    return [*names, *TYPES, *EXTREMES, *options, "prange", "vectorize", "overload", "namedtuple"]


def source_words():
    symbols = ["**", "//", "<<", "->", ":=", "[::-1]", "[None]", "'''", 'f"{x}"', "\\N{", "0x"]
    return [*language_words(), *keyword.kwlist, *symbols, "\ufeff", "\r\n", "\\\n", "\f", "é"]


def builder_words():
    calls = re.findall(r"^ +X\((\w+),", (ROOT / "tests/fuzz/builder.c").read_text(), re.MULTILINE)
    words = [f" {call}{ending}" for call in calls for ending in (" ", ":1 ", ":x:x ")]
    return [*language_words(), *words, " at:2147483647:2147483647 ", " again:0 again:1 binary:0 "]


HARNESSES = {
    "source": (source_seeds, source_words),
    "builder": (builder_seeds, builder_words),
    "npy": (npy_seeds, lambda: [*"descr shape True False L [( ), '<f8' =".split(), *EXTREMES]),
    "cache": (cache_seeds, lambda: [f"\6\0\0\0{form:c}" for form in range(7)]),
}


def write(folder, seeds, words):
    shutil.rmtree(folder / "seeds", ignore_errors=True)
    (folder / "seeds").mkdir(parents=True)
    for number, seed in enumerate(seeds):
        if len(seed) <= MAX_SEED_BYTES:
            (folder / "seeds" / f"{number:04}").write_bytes(seed)
    escaped = ("".join(f"\\x{byte:02x}" for byte in word.encode()) for word in words)
    (folder / "dictionary").write_text("".join(f'"{word}"\n' for word in escaped))


if __name__ == "__main__":
    for harness, (make_seeds, make_words) in HARNESSES.items():
        write(Path(sys.argv[1]) / harness, make_seeds(), make_words())
