"""Writes jit/runtime/text/unicode_tables.inc from what this Python says of each character.

python3.11 scripts/unicode_tables.py > jit/runtime/text/unicode_tables.inc
"""

import sys
import textwrap
import unicodedata
from collections.abc import Callable, Iterable

CHARACTERS = [chr(code) for code in range(sys.maxunicode + 1)]


def is_case_ignorable(character: str) -> bool:
    """Python has no such test, but looks past these characters to see whether a sigma is last."""
    return f"AΣ{character}".lower()[1] == "ς" and f"AΣ{character}A".lower()[1] != "ς"


# In the order of `character_flags` in unicode.h.
PROPERTIES: list[Callable[[str], bool]] = [
    str.isalpha,
    str.isdecimal,
    str.isdigit,
    str.isnumeric,
    str.isspace,
    str.isprintable,
    str.islower,
    str.isupper,
    lambda character: character.istitle() and not character.isupper(),
    is_case_ignorable,
    str.isidentifier,
    lambda character: f"a{character}".isidentifier(),
]


def write_array(declaration: str, items: Iterable[object]) -> None:
    body = textwrap.fill(" ".join(f"{item}," for item in items), 100)
    print(f"{declaration} = {{\n{body}\n}};")


def write_flags() -> None:
    flags = [sum(has(c) << bit for bit, has in enumerate(PROPERTIES)) for c in CHARACTERS]
    starts = [code for code, each in enumerate(flags) if code == 0 or each != flags[code - 1]]
    write_array("const uint16_t latin1_flags[256]", flags[:256])
    write_array("static const uint32_t run_starts[]", starts)
    write_array("static const uint16_t run_flags[]", (flags[code] for code in starts))


def write_case(name: str) -> str:
    """Returns the initialiser of the case's table."""
    runs: list[list[int]] = []
    expansions = []
    for code, mapped in enumerate(map(getattr(str, name), CHARACTERS)):
        distance = ord(mapped[0]) - code
        if len(mapped) > 1:
            expansions.append(f"{{{code},{{{','.join(str(ord(c)) for c in mapped)}}}}}")
        elif distance:
            first, last, step, previous = runs[-1] if runs else (0, 0, 0, 0)
            if distance == previous and code - last in ((1, 2) if first == last else (step,)):
                runs[-1] = [first, code, code - last, distance]
            else:
                runs.append([code, code, 1, distance])
    write_array(
        f"static const case_run {name}_runs[]", (f"{{{','.join(map(str, run))}}}" for run in runs)
    )
    write_array(f"static const case_expansion {name}_expansions[]", expansions)
    return f"{{{name}_runs,{len(runs)},{name}_expansions,{len(expansions)}}}"


if __name__ == "__main__":
    version = unicodedata.unidata_version
    print(f"/* Made by scripts/unicode_tables.py from the Unicode Character Database {version}. */")
    write_flags()
    tables = [write_case(name) for name in ("lower", "upper", "title", "casefold")]
    write_array("static const case_table case_tables[]", tables)
