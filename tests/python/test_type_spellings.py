"""A type that Jibe prints reads back as the same type, wherever a spelling is taken."""

import array
import collections
import random

import numpy as np
import pytest

import jibe

Point = collections.namedtuple("Point", "x y")
CLASSES = [
    Point,
    collections.namedtuple("Single", "größe"),
    collections.namedtuple("Empty", ""),
    collections.namedtuple("f64", ""),
    collections.namedtuple("Tuple", "const"),
]
DTYPES = [np.dtype(name) for name in "b1 i1 i2 i4 i8 u1 u2 u4 u8 f4 f8 c8 c16".split()]
CHARACTERS = ["a", " ", "'", '"', "\\", "\n", "\x01", "\x85", "é", "\u2028", "😀", ",", ")", "->"]


@jibe.jit
def spelled_by_name(x):
    return x + 1


def same(x):
    return x


def random_array(draw):
    rank = draw.randrange(5)
    made = np.zeros((4,) * rank, draw.choice(DTYPES), draw.choice("CF"))
    made = made[::2] if rank and draw.random() < 0.3 else made
    made.flags.writeable = draw.random() < 0.7
    return made


def random_value(draw, depth=2):
    def items(count):
        return [random_value(draw, depth - 1) for _ in range(count)]

    leaves = [
        lambda: draw.choice([None, 1, 1.0, 1j]),
        lambda: draw.choice(DTYPES).type(1),
        lambda: draw.choice(DTYPES),
        lambda: random_array(draw),
        lambda: "".join(draw.choices(CHARACTERS, k=draw.randrange(4))),
        lambda: draw.choice([b"ab", bytearray(2), memoryview(b"ab"), array.array("b", [1])]),
        lambda: draw.choice([spelled_by_name, jibe.ops.std.exp]),
    ]
    if depth == 0 or draw.random() < 0.5:
        return draw.choice(leaves)()
    if draw.random() < 0.5:
        return tuple(items(draw.randrange(4)))
    chosen = draw.choice(CLASSES)
    return chosen(*items(len(chosen._fields)))


def chooser(annotation):
    """An operator that gives 1 for what the annotation accepts, and 0.0 for the rest."""

    def fallback(x):
        return 0.0

    def annotated(x):
        return 1

    annotated.__annotations__ = {"x": annotation}
    operator = jibe.jit(fallback)
    jibe.overload(operator)(annotated)
    return operator


@pytest.mark.parametrize("seed", range(8))
def test_a_printed_type_reads_back(seed):
    draw = random.Random(seed)
    for _ in range(20):
        value, kernel = random_value(draw), jibe.jit(same)
        kernel(value)
        [spelling] = kernel.signatures
        result = kernel.result_type()
        assert kernel.result_type(spelling) == result
        assert kernel.result_type(result) == result

        declared = jibe.jit(f"{spelling}({spelling})")(same)
        declared(value)
        assert declared.result_type() == result

        operator = chooser(spelling)
        assert operator(value) == 1, spelling
        assert operator((None,) * 5) == 0, spelling


def test_one_byte_integers_are_printed_by_names_that_mean_one_thing():
    assert jibe.jit(same).result_type((np.int8(1), np.zeros(1, np.uint8))) == "(int8, uint8[::1])"
    assert jibe.jit(same).result_type("(i8, u8, b8, bool)") == "(int8, uint8, b8, bool)"
    assert jibe.jit("(i8, u8, b8, bool),")(same).result_type((1, 1, 1, 1)) == "(i64, u64, b8, b8)"


def test_keywords_read_back():
    kernel = jibe.jit(lambda x, y=1, z=2: z)
    kernel(1, z=np.float32(1))
    assert kernel.signatures == ["int, z=f32"]
    assert kernel.result_type("int, z=f32") == "f32"


def test_python_numbers_in_a_signature_stay_python_numbers():
    assert type(jibe.jit("float(int)")(same)(np.int8(3))) is float
    halves = jibe.vectorize(["float(int)"])(lambda x: x / 2)(np.arange(3, dtype=np.int32))
    assert (halves.dtype, halves.tolist()) == (np.float64, [0, 0.5, 1])


@pytest.mark.parametrize(
    ("signature", "argument"),
    [("Point(x=f64, y=f64)", (1, 2)), ("'a'", "b"), ("dtype(f32)", np.dtype("f8")),
     ("memoryview uint8[:]", np.zeros(1, np.uint8)), ("f64[:] on cuda", np.zeros(1))],
)  # fmt: skip
def test_a_signature_refuses_another_type(signature, argument):
    with pytest.raises(TypeError, match="no signature"):
        jibe.jit(signature)(same)(argument)


def test_a_signature_casts_the_items_of_a_named_tuple():
    result = jibe.jit("Point(x=f32, y=int8)")(same)(Point(1, 2))
    assert (type(result), *map(type, result)) == (Point, np.float32, np.int8)


def test_an_operator_that_cannot_be_told_by_name_is_refused():
    def twin(x):
        return x

    twins = [jibe.jit(twin), jibe.jit(twin)]
    with pytest.raises(LookupError, match="several operators"):
        jibe.jit(same).result_type(jibe.jit(same).result_type(twins[0]))
    with pytest.raises(LookupError, match="no operator is called 'nowhere::f'"):
        jibe.jit(same).result_type("<operator nowhere::f>")


def test_compiling_for_a_device_is_refused():
    with pytest.raises(jibe.TypingError, match="cannot use an array that is on a device: "):
        jibe.jit(same).result_type("f64[::1] on cuda")


@pytest.mark.parametrize(
    "spelling",
    [
        "({x: f64, y: f32}[::1], {x: f64, y: f32})",
        "const record {at: f16[2,3], name: U4, when: datetime64[s]}[:,:]",
        "(timedelta64, datetime64[ns][::1,:], dtype(f16), f16[()])",
    ],
)
def test_compiling_for_encoded_elements(spelling):
    assert str(jibe.jit(same).result_type(spelling)) == spelling


@pytest.mark.parametrize("annotation", ["f64[:] on cuda", "{x: f64}[:]"])
def test_an_overload_for_a_device_or_a_record_leaves_other_arrays_alone(annotation):
    assert chooser(annotation)(np.zeros(1)) == 0.0
