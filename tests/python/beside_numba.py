"""Comparing many expressions under `jibe.numba` with Numba itself, in few of its slow compiles.

Run as a script, it tries every operator on every pair of types, which takes a minute.
"""

import itertools
import math
import sys
import warnings

import numba
import numpy as np

import jibe.numba

KINDS = "b1 i1 i2 i4 i8 u1 u2 u4 u8 f4 f8 c8 c16".split()
INTEGERS, REALS = KINDS[:9], KINDS[:11]

# Each kind is a parameter for left operands, in capitals one for right operands, and with a
# prefix an array of each. A call takes one of these columns.
LEFT = {"b": [1, 1, 0, 1], "i": [100, -128, 7, -3], "u": [200, 255, 7, 0]}
LEFT |= {"f": [0.1, -300.5, 7.0, 0.0], "c": [0.1 + 2j, -3j, 7, 1 - 1j]}
RIGHT = {"b": [1, 0, 1, 1], "i": [3, -1, 0, -2], "u": [3, 5, 0, 2]}
RIGHT |= {"f": [2.3, -0.75, 0.0, -2.0], "c": [3 - 1j, 0.5j, 2, 2 + 2j]}


def arguments(column):
    made = {}
    for kind, (case, table) in itertools.product(KINDS, [(str.lower, LEFT), (str.upper, RIGHT)]):
        made[f"a{case(kind)}"] = values = np.array(table[kind[0]], kind)
        made[case(kind)] = values[column]
    return made


def outcomes(package, expressions, options):
    """The types, and the values for each column."""
    code = compile(f"({', '.join(expressions)},)", "", "eval")
    names = [name for name in arguments(0) if name in code.co_names]
    source = f"def f({', '.join(names)}): return ({', '.join(expressions)},)"
    exec(source, scope := {"np": np, "math": math})
    kernel = package.njit(scope["f"], **{"error_model": "numpy"} | options)
    values = [kernel(*map(arguments(column).get, names)) for column in range(4)]
    types = kernel.nopython_signatures[0].return_type
    types = [package.types.unliteral(each) for each in types]
    return [(str(getattr(t, "dtype", t)), *found) for t, *found in zip(types, *values, strict=True)]


def outcomes_or_errors(package, expressions, options):
    try:
        return outcomes(package, expressions, options)
    except Exception as error:
        if len(expressions) == 1:
            return [error]
    halves = expressions[: len(expressions) // 2], expressions[len(expressions) // 2 :]
    return [each for half in halves for each in outcomes_or_errors(package, half, options)]


def is_same(found, expected):
    if type(found) is not type(expected) or np.shape(found) != np.shape(expected):
        return False
    if isinstance(expected, str) or np.asarray(expected).dtype.kind not in "fc":
        return np.array_equal(found, expected)
    return np.allclose(found, expected, rtol=2e-6, atol=1e-30, equal_nan=True)


def differences(expressions, **options):
    """Of the expressions that Numba compiles."""
    found = {}
    for start in range(0, len(expressions), 60):
        chunk = expressions[start : start + 60]
        with warnings.catch_warnings(action="ignore"):
            theirs, ours = (outcomes_or_errors(p, chunk, options) for p in (numba, jibe.numba))
        for expression, mine, other in zip(chunk, ours, theirs, strict=True):
            if isinstance(other, Exception):
                continue
            if isinstance(mine, Exception) or not all(map(is_same, mine, other)):
                found[expression] = f"{mine}, not {other}"
    return found


def pairs(template, kinds):
    return [template.format(left, right.upper()) for left in kinds for right in kinds]


def operator_table():
    listed = [each for op in ("+", "-", "*", "==") for each in pairs(f"{{}} {op} {{}}", KINDS)]
    listed += [each for op in ("/", "//", "%", "<") for each in pairs(f"{{}} {op} {{}}", REALS)]
    listed += pairs("{} ^ {}", INTEGERS) + pairs("{} << ({} & 7)", INTEGERS)
    listed += pairs("{} >> ({} & 7)", INTEGERS) + pairs("({} + 1) ** {}", REALS[1:])
    listed += pairs("max({}, {})", REALS[1:]) + pairs("({} if B1 else {})", KINDS)
    unary = "-{} +{} abs({}) int({}) float({}) complex({}) round({}) {}**2 {}**3 ({}+1)**-1 {}+1 "
    unary += "{}*0.5 math.sqrt({}) math.floor({}) np.sqrt({}) np.int16({}) np.float32({})"
    listed += [template.format(kind) for template in unary.split() for kind in REALS[1:]]
    return listed + [f"~{kind}" for kind in INTEGERS]


if __name__ == "__main__":
    expressions = sys.argv[1:] or operator_table()
    found = differences(expressions)
    print(*(f"{expression}: {detail}" for expression, detail in found.items()), sep="\n")
    print(f"{len(found)} of {len(expressions)} differ")
    sys.exit(bool(found))
