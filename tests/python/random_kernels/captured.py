"""What a kernel reads from outside: global lists, tuples and buffers, and a buffer argument."""

import array

GLOBALS = {
    "ROWS": [0, -1, 0],
    "CORNER": (-1, 0),
    "NESTED": ([-1, 0], (0, -1)),
    "TABLE": [3, -1, 4, 1, 200, 9],
    "BYTES": b"\x12\x34\xff\x00\x80",
    "WORDS": array.array("H", [65535, 1, 40000]),
    "SINGLES": array.array("f", [0.1, -2.5, 3e38]),
}

# Each of these holds Python ints, as does the argument `data`.
SEQUENCES = ["TABLE", "BYTES", "WORDS"]

BUFFERS = {
    "bytearray": lambda: bytearray(b"\xfe\x01\x7f\x80\x00\x09"),
    "array": lambda: array.array("i", [2**31 - 1, -5, 0, 70000]),
    "strided memoryview": lambda: memoryview(array.array("b", range(-128, 127, 23)))[::-2],
}
