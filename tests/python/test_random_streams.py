"""Seeded random numbers are those of NumPy and of CPython, bit for bit."""

import gc
import random

import numpy as np
import pytest
from shape_cases import assert_same

import jibe

IMPORTS = "import random\nimport numpy as np\n"

# Each call takes the parameters a, b and c. Their values reach every branch of its algorithm.
DISTRIBUTIONS = {
    "standard_normal(": [()],
    "standard_exponential(": [()],
    "standard_cauchy(": [()],
    "random(": [()],
    "uniform(a, b,": [(-2.0, 5.5)],
    "normal(a, b,": [(3.0, 0.7)],
    "exponential(a,": [(2.5,), (0.0,)],
    "standard_gamma(a,": [(0.0,), (0.3,), (0.5,), (1.0,), (1.1,), (40.0,)],
    "gamma(a, b,": [(2.0, 3.0)],
    "beta(a, b,": [(0.5, 0.7), (2.0, 0.5), (1e-3, 2e-3), (1e-110, 2e-110), (3.0, 9.0)],
    "chisquare(a,": [(3.0,)],
    "noncentral_chisquare(a, b,": [(3.0, 2.0), (0.5, 30.0), (2.5, 0.0), (0.5, np.nan)],
    "f(a, b,": [(3.0, 7.0)],
    "noncentral_f(a, b, c,": [(3.0, 7.0, 2.0)],
    "standard_t(a,": [(4.5,)],
    "lognormal(a, b,": [(0.5, 2.0)],
    "pareto(a,": [(2.5,)],
    "weibull(a,": [(1.7,), (0.0,)],
    "power(a,": [(2.5,)],
    "rayleigh(a,": [(2.5,)],
    "laplace(a, b,": [(1.0, 2.5)],
    "gumbel(a, b,": [(1.0, 2.5)],
    "logistic(a, b,": [(1.0, 2.5)],
    "wald(a, b,": [(1.5, 2.5)],
    "vonmises(a, b,": [(1.0, 0.0), (1.0, 1e-6), (-3.0, 2.5), (3.1415, 1e7)],
    "triangular(a, b, c,": [(-1.0, 0.3, 4.0)],
    "poisson(a,": [(0.0,), (3.5,), (10.0,), (900.0,), (1e9,), (1e15,)],
    "binomial(a, b,": [
        (0, 0.5),
        (9, 0.0),
        (9, 1.0),
        (20, 0.3),
        (70, 0.5),
        (999, 0.8),
        (10**9, 0.4),
    ],
    "negative_binomial(a, b,": [(3.5, 0.2), (2.0, 1.0)],
    "geometric(a,": [(0.5,), (0.01,), (1.0,)],
    "zipf(a,": [(1.1,), (3.0,)],
    "logseries(a,": [(0.0,), (0.6,), (0.999,)],
    "multinomial(a, [0.2, 0.0, 0.5, 0.3],": [(3,), (500,)],
    "dirichlet([a, b, c],": [(0.5, 2.0, 3.0), (0.01, 0.05, 0.02)],
}
SOURCES = {
    "legacy": "np.random.seed(seed); r = np.random",
    "pcg": "r = np.random.default_rng(seed)",
}


def agree(start, expression, cases=((),), seeds=(11,)):
    """Also draws once more, to see that as much of the stream was used."""
    source = (
        f"{IMPORTS}def run(seed, a=None, b=None, c=None):\n"
        f"    {start}\n    return {expression}, r.random()"
    )
    names, kernel = {}, jibe.compile(source).run
    exec(source, names)
    for seed in seeds:
        for case in cases:
            assert_same(kernel(seed, *case), names["run"](seed, *case))


@pytest.mark.parametrize("source", SOURCES)
@pytest.mark.parametrize("call", DISTRIBUTIONS)
def test_distributions(source, call):
    agree(SOURCES[source], f"r.{call} 30_000)", DISTRIBUTIONS[call])


def test_hypergeometric():
    cases = [(5, 9, 4), (9, 2, 10), (0, 4, 2), (50, 70, 30), (70, 50, 100), (10**7, 10**6, 10**5)]
    agree(SOURCES["legacy"], "r.hypergeometric(a, b, c, 5000)", cases)


@pytest.mark.parametrize("source", SOURCES)
def test_scalars_and_arrays_of_parameters(source):
    calls = "r.normal(), r.poisson(4), r.exponential(), r.normal(), r.gamma(a, b), r.normal(a, b)"
    agree(
        SOURCES[source], calls + ", r.binomial([3, 99], 0.4, (3, 2))", [(np.ones((2, 1)), (2, 3))]
    )


@pytest.mark.parametrize("source", SOURCES)
def test_seeds(source):
    agree(
        SOURCES[source],
        "0",
        seeds=[
            0,
            2**32 - 1,
            (7,),
            (1, 2, 3),
            np.array([7]),
            np.arange(700)[::-1],
            np.broadcast_to(3, 9),
        ],
    )


def test_wide_seeds():
    agree(SOURCES["pcg"], "0", seeds=[2**32, 2**63 - 1, np.uint64(2**64 - 1), (2**40, 0, 5, 2**33)])
    agree("random.seed(seed); r = random", "0", seeds=[0, -5, 2**32, -(2**63), 2**63 - 1])


@pytest.mark.parametrize("source", SOURCES)
@pytest.mark.parametrize("dtype", ["bool_", "int8", "uint16", "int32", "int64"])
def test_integers(source, dtype):
    call = f"r.{'randint' if source == 'legacy' else 'integers'}(a, b, dtype=np.{dtype}"
    cases = [(0, 1), (0, 2)]
    if dtype != "bool_":
        limits = np.iinfo(dtype)
        cases += [(3, 100), (limits.min, min(limits.max + 1, 2**63 - 1)), (0, limits.max // 3 * 2)]
    cases += [(0, 2**32), (0, 2**32 + 1)] if dtype == "int64" else []
    agree(SOURCES[source], f"{call}), {call}, size=1001), {call})", cases)


def test_what_only_a_generator_has():
    calls = (
        "r.random(3, np.float32), r.random(dtype=np.float32), r.integers(1, 6, 9, endpoint=True)"
    )
    agree(
        SOURCES["pcg"],
        calls + ", r.choice(a), r.choice(50, 9, False, shuffle=False)",
        [(np.eye(4),)],
    )


@pytest.mark.parametrize("source", SOURCES)
def test_shuffles(source):
    start = SOURCES[source] + "; x = a.copy(); r.shuffle(x)"
    agree(start, "x, r.permutation(a), r.permutation(99)", [(np.arange(30.0),), (np.eye(9),)])


@pytest.mark.parametrize("source", SOURCES)
def test_choice(source):
    start, weights = SOURCES[source], np.arange(20) / 190
    agree(start, "r.choice(a), r.choice(a, (2, 3)), r.choice(7)", [(weights,)])
    agree(start, "r.choice(9, 5, a)", [(True,), (False,)])
    agree(start, "r.choice(a, b, False)", [(9, 9), (9, 0), (5000, 900), (20000, 50), (20000, 900)])
    agree(
        start, "r.choice(20, p=a), r.choice(a, 50, p=a), r.choice(20, 15, False, a)", [(weights,)]
    )


PYTHON_CALLS = {
    "uniform(a, b)": [(1.0, 4.5)],
    "triangular(a, b, c)": [(1.0, 4.5, 2.0), (1.0, 4.5, None), (2.0, 2.0, 2.0)],
    "gauss(a, b)": [(1.0, 4.5)],
    "normalvariate(a, b)": [(1.0, 4.5)],
    "lognormvariate(a, b)": [(1.0, 0.5)],
    "expovariate(a)": [(2.5,)],
    "paretovariate(a)": [(2.5,)],
    "weibullvariate(a, b)": [(2.5, 1.5)],
    "gammavariate(a, b)": [(0.4, 2.0), (1.0, 2.0), (3.5, 2.0)],
    "betavariate(a, b)": [(0.4, 2.0)],
    "vonmisesvariate(a, b)": [(1.0, 0.0), (6.0, 2.5)],
    "getrandbits(a)": [(0,), (1,), (32,), (33,), (63,)],
    "randrange(a)": [(1,), (8,), (2**32,), (2**62 + 5,)],
    "randrange(a, b, c)": [(3, 50, 7), (50, -3, -4)],
    "randint(a, b)": [(1, 6)],
    "choice(a)": [(np.arange(9),), ((4, 5, 6),)],
}


@pytest.mark.parametrize("call", PYTHON_CALLS)
def test_pythons_random(call):
    dtype = "int" if call.startswith(("getrand", "rand", "choice")) else "float"
    start = f"r = random; r.seed(seed); x = np.empty(2001, {dtype})\n"
    agree(f"{start}    for i in range(len(x)): x[i] = r.{call}", "x", PYTHON_CALLS[call])


def test_pythons_random_is_apart_from_numpys():
    from random import shuffle

    def run(x):
        random.seed(3)
        np.random.seed(3)
        shuffle(x)
        return x, np.random.random(), random.random()

    assert_same(jibe.jit(run)(np.arange(40)), run(np.arange(40)))


@pytest.mark.parametrize(
    ("call", "kind"),
    [
        ("np.random.seed(2**32)", ValueError),
        ("np.random.gamma(-1)", ValueError),
        ("np.random.binomial(3, np.nan)", ValueError),
        ("np.random.poisson(1e19)", ValueError),
        ("np.random.zipf(1)", ValueError),
        ("np.random.hypergeometric(1, 2, 4)", ValueError),
        ("np.random.beta(np.ones(3), 1, 2)", ValueError),
        ("np.random.choice(0)", ValueError),
        ("np.random.choice(3, 4, False)", ValueError),
        ("np.random.choice(2, p=[0.5, 0.6])", ValueError),
        ("np.random.choice(2, 2, False, [1, 0])", ValueError),
        ("np.random.shuffle(np.broadcast_to(1, 5))", ValueError),
        ("np.random.default_rng(1).uniform(2, 1)", ValueError),
        ("random.randrange(0)", ValueError),
        ("random.choice(np.ones(0))", IndexError),
    ],
)
def test_errors_are_the_libraries(call, kind):
    with pytest.raises(kind):
        eval(call)
    with pytest.raises(kind):
        jibe.compile(f"{IMPORTS}def run(): return {call}").run()


@pytest.mark.parametrize(
    "call",
    ["hypergeometric(5, 5, 3)", "standard_exponential(3, np.float32)", "random(out=np.ones(2))"],
)
def test_methods_with_another_stream_are_refused(call):
    with pytest.raises(jibe.TypingError):
        jibe.compile(f"{IMPORTS}def run(): return np.random.default_rng(1).{call}").run()


@pytest.mark.parametrize(
    "call", ["binomial(2**60, 0.5)", "geometric(1e-17)", "hypergeometric(2**53, 1, 20)"]
)
def test_what_a_float_cannot_count_is_an_error(call):
    with pytest.raises(ValueError, match=r"2\*\*53|too small"):
        jibe.compile(f"{IMPORTS}def run(): return np.random.{call}").run()


def draw_some(generator):
    return generator.integers(10), generator.normal(size=3)


def test_a_generator_from_python_advances():
    ours, theirs, kernel = np.random.default_rng(5), np.random.default_rng(5), jibe.jit(draw_some)
    for _ in range(3):
        assert_same(kernel(ours), draw_some(theirs))
        assert ours.bit_generator.state == theirs.bit_generator.state
        assert ours.integers(99, size=2).tolist() == theirs.integers(99, size=2).tolist()


def test_a_global_generator_advances():
    ours, theirs = np.random.default_rng(5), np.random.default_rng(5)
    kernel = jibe.jit(lambda: ours.random())
    assert [kernel(), ours.random(), kernel()] == theirs.random(3).tolist()


def test_a_returned_state_keeps_its_generator():
    state = jibe.ops.std.default_rng(np.random.default_rng(5))
    gc.collect()
    assert jibe.ops.std.random(seed=state) == np.random.default_rng(5).random()


def test_four_uint64_seeds_are_not_taken_for_a_state():
    kernel = jibe.jit(lambda seeds: np.random.default_rng(seeds).random())
    with pytest.raises(jibe.TypingError, match="could be seeds"):
        kernel(np.uint64([1, 2, 3, 4]))
    assert kernel(np.int64([1, 2, 3, 4])) == np.random.default_rng([1, 2, 3, 4]).random()


def test_other_bit_generators_are_refused():
    with pytest.raises(jibe.TypingError, match="Philox"):
        jibe.jit(draw_some)(np.random.Generator(np.random.Philox(1)))


@pytest.mark.parametrize("word", [0, 2**32 - 1])
def test_any_words_make_a_working_state(word):
    drawn = jibe.ops.std.randint(0, 1000, 50, seed=np.full(12, word, np.uint32))
    assert len(set(drawn)) > 10
    with pytest.raises(ValueError, match="not a generator"):
        jibe.ops.std.rand(seed=np.zeros(11, np.uint32))


def test_an_unseeded_generator_leaves_the_threads_stream_alone():
    agree(SOURCES["legacy"] + "; np.random.default_rng().random()", "0")


def test_the_short_name_gamma_is_not_the_distribution():
    assert jibe.ops.std.gamma is jibe.ops.math.gamma is not jibe.ops.numpy.random.gamma
