"""Random numbers: their distributions, their seeds, and their threads."""

import os
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from scipy import stats
from shape_cases import Snippet, assert_same

import jibe

std = jibe.ops.std
MANY = 1_000_000


def test_the_generator_is_sfc64():
    ours, theirs = std.check_random_state(7), np.random.SFC64()
    theirs.state |= {"state": {"state": ours.copy()}}
    assert_same(std.random(1000, seed=ours), np.random.Generator(theirs).random(1000))
    assert_same(ours, theirs.state["state"]["state"])


@jibe.jit
def draw_in_every_way(state):
    many = state.standard_normal(100_000)
    return (
        (state.random(), state.rand(2)[1], state.uniform(1, 3), state.randn(), state.normal(1, 2)),
        (many.min(), many.max(), many[-1]),
        (state.randint(1000), state.randint(0, 9, 5, np.uint8)[4]),
        (state.integers(1), state.integers(2**40)),
    )


def test_stored_states_keep_their_streams():
    """The numbers are those that the first release gave."""
    state = np.uint64([12562028744774565465, 17065617640549053102, 11353163794312593389, 19])
    assert_same(std.check_random_state(7), state)
    assert draw_in_every_way(state) == (
        (
            0.49370765527975446,
            0.663319275520906,
            1.2972835334424557,
            -1.944168328029158,
            -0.43286832695605937,
        ),
        (-4.616802470567182, 4.618225739326468, 1.5138134056898456),
        (595, 4),
        (0, 806078629424),
    )
    assert state.tolist() == [
        3663756787267847086,
        12635036377421166044,
        6641014275049427574,
        102105,
    ]


@pytest.mark.parametrize(
    ("name", "arguments", "law"),
    [
        ("random", (), stats.uniform()),
        ("uniform", (-2, 5), stats.uniform(-2, 7)),
        ("standard_normal", (), stats.norm()),
        ("normal", (3, 0.5), stats.norm(3, 0.5)),
        ("exponential", (2,), stats.expon(0, 2)),
    ],
)
def test_distributions(name, arguments, law):
    drawn = getattr(std, name)(*arguments, size=MANY, seed=1)
    counts = np.bincount((law.cdf(drawn) * 1000).astype(int))
    assert len(counts) == 1000 and stats.chisquare(counts).pvalue > 1e-3
    assert abs(np.corrcoef(drawn[1:], drawn[:-1])[0, 1]) < 0.005


def test_the_tails_of_the_normal_distribution():
    edges = np.array([-np.inf, -4.3, -4, -3.65, -3.3, 0, 3.3, 3.65, 4, 4.3, np.inf])
    drawn = std.randn(10 * MANY, seed=2)
    counts = -np.diff([np.count_nonzero(drawn > edge) for edge in edges])
    assert stats.chisquare(counts, np.diff(stats.norm.cdf(edges)) * drawn.size).pvalue > 1e-3


def test_integers_have_no_bias():
    counts = np.bincount(std.randint(-3, 7, MANY, seed=3) + 3)
    assert len(counts) == 10 and stats.chisquare(counts).pvalue > 1e-3
    # Scaling with no rejection would make one remainder twice as likely as the others.
    remainders = std.randint(-(2**63), 2**62, 30_000, seed=4) % 3
    assert stats.chisquare(np.bincount(remainders)).pvalue > 1e-3


@pytest.mark.parametrize(
    ("low", "high", "dtype"), [(-128, 128, "i1"), (0, 2, "?"), (65530, 65536, "u2"), (-5, -4, "i4")]
)
def test_integers_of_each_type(low, high, dtype):
    drawn = std.randint(low, high, 10_000, np.dtype(dtype), seed=5)
    assert (drawn.dtype, drawn.min(), drawn.max()) == (dtype, low, high - 1)


@pytest.mark.parametrize(
    "call",
    [
        "random()",
        "random((2, 0))",
        "rand()",
        "rand(2, 3)",
        "randn(4)",
        "normal(1, 2)",
        "normal(a, 1)",
        "normal(0, [1, 2, 3], (2, 3))",
        "uniform(a[0], 9)",
        "uniform(a[:, None], a + 9)",
        "randint(5)",
        "randint(2, dtype=bool)",
        "randint(1, 5, (2, 2))",
        "randint(5, dtype=np.uint8)",
        "randint(0, 2**63, 2)",
        "randint(0, 2**64, 2, np.uint64)",
        "default_rng(1).integers(5)",
        "default_rng().normal(size=3)",
    ],
)
def test_types_and_shapes(call):
    snippet, a = Snippet(f"np.random.{call}"), np.float32([1, 2, 3])
    actual, expected = snippet.kernel(a), snippet.plain(a)
    assert (type(actual), np.shape(actual)) == (type(expected), np.shape(expected))
    assert np.result_type(actual) == np.result_type(expected)


@pytest.mark.parametrize(
    ("call", "kind", "cause"),
    [
        ("seed(-1)", ValueError, "negative"),
        ("rand(-1)", ValueError, "negative"),
        ("normal(0, -1)", ValueError, "negative"),
        ("normal(np.zeros(3), 1, 2)", ValueError, "broadcast"),
        ("uniform(0, np.inf)", OverflowError, "finite"),
        ("randint(0)", ValueError, "low >= high"),
        ("randint(0, 257, 1, np.uint8)", ValueError, "high is out of bounds"),
        ("randint(-1, 5, 1, np.uint64)", ValueError, "low is out of bounds"),
        ("randint(-129, 5, 1, np.int8)", ValueError, "low is out of bounds"),
    ],
)
def test_errors(call, kind, cause):
    Snippet(f"np.random.{call}").fails(kind, cause)


def test_only_a_generator_is_taken_for_one():
    state = std.check_random_state(1)
    for wrong in state[:3], np.zeros(8, np.uint64)[::2]:
        with pytest.raises(ValueError, match="not a generator"):
            std.rand(seed=wrong)
    for wrong in np.zeros(4), 1.5:
        with pytest.raises(jibe.TypingError, match="generator"):
            std.rand(seed=wrong)
    state.flags.writeable = False
    with pytest.raises(ValueError, match="read-only"):
        std.rand(seed=state)
    assert len(set(std.randint(0, 1000, 50, seed=np.zeros(4, np.uint64)))) > 10


@jibe.jit
def draw_singly(generator, count):
    drawn = np.empty((3, count))
    for i in range(count):
        drawn[0, i] = generator.random()
    for i in range(count):
        drawn[1, i] = generator.normal(1, 2)
    for i in range(count):
        drawn[2, i] = generator.randint(10)
    return drawn


def test_the_host_and_kernels_share_a_stream():
    state = std.check_random_state(9)
    assert np.shares_memory(std.check_random_state(state), state)
    expected = [
        std.random(500, seed=state),
        std.normal(1, 2, 500, seed=state),
        std.randint(10, size=500, seed=state),
    ]
    assert_same(draw_singly(std.check_random_state(9), 500), np.array(expected))


@jibe.jit(parallel=True)
def draw_in_parallel(generator, count):
    drawn = np.empty(count)
    for i in jibe.prange(count):
        drawn[i] = np.random.random(seed=generator)
    return drawn


def test_parallel_loops_repeat_no_draws():
    assert len(np.unique(draw_in_parallel(None, MANY))) == MANY
    assert_same(draw_in_parallel(std.check_random_state(3), MANY), std.random(MANY, seed=3))
    expected = np.random.default_rng(3).random(MANY)
    assert_same(draw_in_parallel(np.random.default_rng(3), MANY), expected)


def test_fake_calls_draw_nothing():
    with jibe.FakeMode():
        assert std.randn(10**6, 10**6).shape == (10**6, 10**6)
        assert std.poisson(3, (10**6, 10**6)).shape == (10**6, 10**6)
        assert std.choice(9, (10**6, 2)).shape == (10**6, 2)
        assert std.dirichlet((1, 2), 10**9).shape == (10**9, 2)
    with pytest.raises(jibe.TypingError, match="depend on the values"):
        Snippet("a[: np.random.randint(5)]").kernel(jibe.FakeArray(9))


def test_a_draw_is_made_once_where_it_is_written():
    code = "x = np.random.rand(9) * 2; y = np.random.rand(); np.sum(x - x), y - np.random.rand()"
    same, other = Snippet(code).kernel()
    assert same == 0 and other != 0


def test_seeds():
    def first_draws(seed):
        std.seed(seed)
        return tuple(std.rand(3))

    assert first_draws(1) == first_draws(np.uint8(1)) == tuple(np.random.RandomState(1).rand(3))
    assert len({first_draws(seed) for seed in (0, 1, None, None)}) == 4


def test_each_thread_has_its_own_generator():
    std.seed(4)
    with ThreadPoolExecutor(1) as first, ThreadPoolExecutor(1) as second:
        assert first.submit(std.rand).result() != second.submit(std.rand).result()
        first.submit(std.seed, 5).result()
    assert std.rand() == np.random.RandomState(4).rand()


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_child_does_not_repeat_its_parent():
    std.rand()
    std.seed(6)
    reading, writing = os.pipe()
    child = os.fork()
    if child == 0:
        os.write(writing, np.float64(std.rand()).tobytes())
        os._exit(0)
    os.close(writing)
    with open(reading, "rb") as pipe:
        (drawn,) = np.frombuffer(pipe.read())
    os.waitpid(child, 0)
    assert drawn != std.rand() == np.random.RandomState(6).rand()
