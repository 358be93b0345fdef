"""Array expressions are fused, and stay right whatever happens between making and using them."""

import itertools

import numpy as np
import pytest
from beside_numpy import assert_same, layouts, sample

import jibe

std = jibe.ops.std


def typed_ir(function, *args):
    return jibe.jit(function).typed_ir(*args)


def allocations(function, *args):
    return typed_ir(function, *args).count("jibe_rt_allocate")


def agrees(function, *args):
    """The kernel returns what Python does, and leaves the same in its arguments."""
    ours, theirs = ([np.copy(arg) if np.ndim(arg) else arg for arg in args] for _ in range(2))
    assert_same(jibe.jit(function)(*ours), function(*theirs), ulps=64)
    for pair in zip(ours, theirs, strict=True):
        assert_same(*pair, ulps=64)


def sigmoid(x):
    return 1 / (1 + np.exp(-x))


def through_names_and_calls(a, b):
    gap = a - b
    weighted = sigmoid(gap) * gap
    return np.sum(np.where(gap > 0, weighted, 0.0) ** 2)


def sliced_after_computing(a, b):
    product = a * b
    return np.abs(product[1:] - product[:-1]).max()


def broadcast(a, b):
    return np.mean(a[0][:, None] * b[1][None, :] + a[2, 3])


def transposed(a, b):
    return np.count_nonzero((a + 1).T < np.clip(b, -1, 1).T)


def spread(a, b):
    return (a * 2 + b).std()


def located(a, b):
    return np.argmin(np.hypot(a, b))


def close(a, b):
    return np.allclose(a, b) or np.any(np.diff(a) > b[:, 1:])


def complex_wave(a, b):
    return np.abs(np.exp(1j * a) * b).sum()


@pytest.mark.parametrize(
    "function",
    [
        through_names_and_calls,
        sliced_after_computing,
        broadcast,
        transposed,
        spread,
        located,
        close,
        complex_wave,
    ],
)
def test_an_expression_that_ends_in_a_reduction_allocates_nothing(function):
    a, b = sample("f8", (5, 37)), sample("f8", (5, 37), 1)
    assert allocations(function, a, b) == 0
    for array in layouts(a):
        assert_same(jibe.jit(function)(array, b), function(array, b), ulps=64)


def test_only_the_result_is_allocated():
    def expression(a, b):
        return np.sqrt(a * a + b * b) * np.tanh(a[::-1]) - b[0]

    def distances(a, b):
        return ((a[:, None] - b[None]) ** 2).sum(axis=2)

    def centres(a, b):
        return np.mean(a * b, axis=0)

    a, b = sample("f8", (5, 37)), sample("f8", (5, 37), 1)
    for function in [expression, distances, centres]:
        assert allocations(function, a, b) == 1
        agrees(function, a, b)


def test_a_temporary_in_a_loop_reuses_its_buffer():
    def smooth(a, steps):
        total = 0.0
        for _ in range(steps):
            total += np.cumsum(a * total + 1)[-1] * 1e-3
        return total

    agrees(smooth, np.linspace(0, 1, 9), 5)


def written_after(a, b):
    doubled = a * 2
    a[:] = 0
    return doubled + b


def written_through_a_view(a, b):
    total = a + b
    view = b[::2]
    view += 1
    return total.sum(), total


def result_written(a, b):
    first = a + b
    second = first * 2
    first[0] = 100
    return first, second


def view_of_result_written(a, b):
    first = a + b
    tail = first[1:]
    later = tail * 3
    tail += 1
    return first + 0, later


def written_in_a_branch(a, b):
    scaled = a * 3
    if b[0] > 0:
        a[1] = 50
    return scaled.sum()


def chosen_in_a_branch(a, b):
    result = a + 1 if b[0] > 0 else b * 2
    a[0] = b[0] = 9
    return result


def written_later_in_a_loop(a, b):
    before = a + 1
    total = 0.0
    for i in range(len(a)):
        total += before.sum()
        a[i] = total
    return total


def carried_round_a_loop(a, b):
    old, new = a + 0, b + 0
    for _ in range(5):
        old, new = new, old * 0.5 + new
        b[0] += 1
    return old, new


def kept_from_an_earlier_iteration(a, b):
    kept = a * 0
    for i in range(4):
        current = a + i
        current[0] = i
        if i == 1:
            kept = current
    return kept


def clear(a):
    a[:] = 0
    return 1.0


def written_by_a_callee(a, b):
    return (a + b) * clear(a) + a


def written_by_out(a, b):
    waves = np.sin(a)
    np.add(a, b, out=a)
    return waves * a


def swapped(a, b):
    a[:], b[:] = b + 0, a + 0
    return a - b


def scalar_changed(a, b):
    factor = a[0]
    scaled = b * factor
    factor = a[0] = factor + 5
    return scaled + factor


def reduced_in_place(a, b):
    a -= a.mean()
    a /= np.abs(a * b).max() + 1
    b[:] = np.cumsum(b[::-1] + a)
    return a.var()


@pytest.mark.parametrize(
    "function",
    [
        written_after,
        written_through_a_view,
        result_written,
        view_of_result_written,
        written_in_a_branch,
        chosen_in_a_branch,
        written_later_in_a_loop,
        carried_round_a_loop,
        kept_from_an_earlier_iteration,
        written_by_a_callee,
        written_by_out,
        swapped,
        scalar_changed,
        reduced_in_place,
    ],
)
def test_a_lazy_array_holds_the_values_of_its_time(function):
    a, b = sample("f8", 21), np.linspace(1, 2, 21)
    agrees(function, a, b)
    agrees(function, a, -b)
    ours, theirs = b.copy(), b.copy()
    assert_same(jibe.jit(function)(ours, ours), function(theirs, theirs), ulps=64)
    assert_same(ours, theirs, ulps=64)


def assign(target, source):
    target[...] = source


def add_in_place(target, source):
    target += source * 2


def with_out(target, source):
    np.subtract(source, target[::-1], out=target)


@pytest.mark.parametrize("function", [assign, add_in_place, with_out])
def test_overlapping_views_give_numpys_answer(function):
    views = [
        lambda a: a[:6, :6],
        lambda a: a[1:7, 2:8],
        lambda a: a[:6, :6].T,
        lambda a: a[::2, ::-2],
        lambda a: a[6:, 6:],
        lambda a: a.reshape(-1)[3:39].reshape(6, 6),
    ]
    kernel = jibe.jit(function)
    for target, source in itertools.product(
        views, [*views, lambda a: a[2, :6], lambda a: a[:6, 1:2]]
    ):
        ours, theirs = (np.arange(144).reshape(12, 12) for _ in range(2))
        kernel(target(ours), source(ours))
        function(target(theirs), source(theirs))
        assert_same(ours, theirs)


def test_fakes_are_derived():
    def layer(x, bias):
        scores = np.exp(x - x.max(axis=1, keepdims=True)) + bias
        return scores / scores.sum(axis=1)[:, None], np.argmax(scores, 0), scores.var()

    x, bias = sample("f4", (3, 5)), sample("f4", 5)
    calls = [(jibe.jit(layer), (x, bias)), (std.where, (x > 0, x, 1)), (std.clip, (x, 0, 1))]
    calls += [(getattr(std, name), (x,)) for name in "exp isnan sum any cumsum diff round".split()]
    for name in "sum mean std min argmax all count_nonzero cumprod diff".split():
        calls += [(getattr(std, name), (array, 1)) for array in (x, x.T)]
    for operator, args in calls:
        assert not jibe.check_fake(operator, *args)


def test_the_fake_mode_covers_factories():
    with jibe.FakeMode():
        huge = std.ones((10**6, 10**6), np.float32)
        result = std.sum(std.exp(huge), axis=0, keepdims=True)
        with pytest.raises(ValueError, match="broadcast"):
            std.add(huge, std.zeros(3))
        with pytest.raises(ValueError, match="axis 2"):
            std.sum(huge, 2)
        with pytest.raises(ValueError, match="zero-size"):
            std.max(std.zeros(0))
    assert isinstance(result, jibe.FakeArray)
    assert (result.shape, result.dtype) == ((1, 10**6), np.float32)


def test_a_shape_that_depends_on_values_says_so():
    @jibe.jit
    def head(a):
        return a[: np.argmax(a)]

    with jibe.FakeMode(), pytest.raises(jibe.TypingError, match="depend on the values"):
        head(std.ones(4))
