"""`+` and its kin are the operators of `np.add` and its kin."""

import numpy as np
import pytest

import jibe

SPELLINGS = {
    "add": "a + b",
    "subtract": "a - b",
    "multiply": "a * b",
    "divide": "a / b",
    "floor_divide": "a // b",
    "remainder": "a % b",
    "power": "a ** b",
    "left_shift": "a << b",
    "right_shift": "a >> b",
    "bitwise_and": "a & b",
    "bitwise_or": "a | b",
    "bitwise_xor": "a ^ b",
    "equal": "a == b",
    "not_equal": "a != b",
    "less": "a < b",
    "less_equal": "a <= b",
    "greater": "a > b",
    "greater_equal": "a >= b",
    "negative": "-a",
    "positive": "+a",
    "invert": "~a",
    "absolute": "abs(a)",
}
A, B = np.array([6, 7]), np.array([2, 3])


@pytest.fixture
def target(unique):
    jibe.register_target(unique)
    return unique


@pytest.mark.parametrize("name", SPELLINGS)
def test_syntax_follows_an_overload_for_numbers(name, target):
    function = getattr(np, name)
    given = (A, B)[: function.nin]
    parameters = ", ".join(["a: int", "b: int"][: function.nin])
    made = jibe.compile(f"def mine({parameters}): return 99\ndef f(a, b): return {SPELLINGS[name]}")
    with jibe.switch_target(target):
        assert np.array_equal(made.f(A, B), function(*given))
        with jibe.register_overload(function, made.mine, target=target):
            assert made.f(A, B).tolist() == [99, 99]
            assert getattr(jibe.ops.std, name)(*given).tolist() == [99, 99]
            assert made.f(A[0], 2) == 99
            with jibe.switch_target("cpu"):
                assert np.array_equal(made.f(A, B), function(*given))
        assert np.array_equal(made.f(A, B), function(*given))


def test_an_overload_for_arrays_takes_them_whole_and_may_use_its_own_syntax(target):
    def reversed_sum(a: np.ndarray, b):
        return (a + b)[::-1]

    @jibe.jit
    def kernel(a, b):
        c = a + b
        c += 10
        return c, a[0] + b[0]

    with jibe.register_overload(np.add, jibe.jit(reversed_sum), target=target):
        with jibe.switch_target(target):
            summed, first = kernel(A, np.array([0, 100]))
    assert (summed.tolist(), first) == ([16, 117], 6)


def test_indices_and_the_library_keep_the_standard_sum(target):
    def saturating(a, b):
        return np.minimum(a + b, 1)

    @jibe.jit
    def kernel(a, i, x):
        return a[i + 1], np.sum(a), x + 5.0

    with jibe.register_overload(np.add, jibe.jit(saturating), target=target):
        with jibe.switch_target(target):
            assert kernel(np.array([1, 2, 3]), 1, 2.0) == (3, 6, 1.0)


def test_an_observer_sees_operators_on_arrays():
    class Names(jibe.Mode):
        seen = []

        def dispatch(self, op, args, kwargs):
            return op(*args, **kwargs)

        def enter_nested(self, op, args, kwargs, where):
            self.seen.append(op)

    @jibe.jit
    def kernel(a, b):
        c = -a * b
        c += len(a) + 1
        return c @ b

    with Names():
        assert kernel(A, B) == -72
    std = jibe.ops.std
    assert Names.seen == [std.negative, std.multiply, std.add, std.matmul]


def names_of_one_function():
    for alias in dir(np):
        name = getattr(getattr(np, alias), "__name__", alias)
        if callable(getattr(np, alias)) and name != alias and jibe.is_registered(f"numpy::{name}"):
            yield alias, name


@pytest.mark.parametrize(("alias", "name"), list(names_of_one_function()))
def test_an_alias_is_the_same_operator(alias, name):
    operator = getattr(jibe.ops.std, name)
    assert getattr(jibe.ops.numpy, alias) is getattr(jibe.ops.std, alias) is operator
    assert alias in dir(jibe.ops.numpy) and alias in dir(jibe.ops.std)


def test_an_overload_of_an_alias_in_a_file_serves_every_spelling(target):
    made = jibe.compile(
        "import numpy as np\n"
        "from jibe import overload\n"
        f"@overload(np.mod, target='{target}')\n"
        "def mine(a: float, b: float): return 99.0\n"
        "def f(a, b): return a % b, np.remainder(a, b), np.mod(a, b), np.mod(np.ones(2), b)[0]\n",
        trusted=True,
    )
    with jibe.switch_target(target):
        assert made.f(7.0, 4.0) == (99, 99, 99, 99)
    assert made.f(7.0, 4.0) == (3, 3, 3, 1)


@pytest.mark.parametrize(
    ("function", "built_in", "syntax"),
    [
        (np.power, "pow(a, b)", "a**b"),
        (np.floor_divide, "divmod(a, b)[0]", "a // b"),
        (np.remainder, "divmod(a, b)[1]", "a % b"),
        (np.add, "sum((a, b))", "0 + a + b"),
        (np.add, "sum(np.array([a, b]))", "0 + a + b"),
    ],
)
def test_built_ins_follow_the_overloads_of_syntax(function, built_in, syntax, target):
    made = jibe.compile(
        "import numpy as np\n"
        "def mine(a, b): return 10 * a - b\n"
        f"def f(a, b): return {built_in}\n"
        f"def g(a, b): return {syntax}\n"
    )
    for given in (7.0, 2.0), (A[0], B[0]), *([] if "np." in built_in else [(A, B)]):
        with jibe.switch_target(target):
            standard = made.f(*given)
            with jibe.register_overload(function, made.mine, target=target):
                assert np.array_equal(made.f(*given), made.g(*given))
                assert not np.array_equal(made.f(*given), standard)


def test_built_ins_stay_standard_for_indices_constants_and_their_own_overload(target):
    made = jibe.compile(
        "EIGHT = pow(2.0, 3)\n"
        "def mine(a, b): return pow(a, b) + 1\n"
        "def f(i, x): return pow(i, 3), pow(i, 3, 5), EIGHT, pow(x, 3)\n"
    )
    with jibe.register_overload(np.power, made.mine, target=target), jibe.switch_target(target):
        assert made.f(2, 2.0) == (8, 3, 8.0, 9.0)
        assert jibe.ops.builtins.pow(2.0, 3) == 9.0


@pytest.mark.parametrize("function", [np.divide, np.floor_divide, np.remainder])
def test_library_functions_keep_the_standard_division(function, target):
    made = jibe.compile(
        "import numpy as np\n"
        "def mine(a, b): return 0\n"
        "def f(a, x): return np.gcd(a[0], 4), np.lcm(a[0], 4), np.mean(a), len(np.arange(x))\n"
    )
    with jibe.register_overload(function, made.mine, target=target), jibe.switch_target(target):
        assert made.f(A, 2.5) == (2, 12, 6.5, 3)
