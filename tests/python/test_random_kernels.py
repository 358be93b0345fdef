"""A short run of the random kernels, and tests that such a run can fail and say why."""

import math
import os
import signal
import threading

import numpy as np
import pytest
from random_kernels.campaign import Campaign
from random_kernels.cases import make_case
from random_kernels.compare import FEATURES, Outcome, Verdict, difference, judge
from random_kernels.reference import Near
from random_kernels.shrink import shrink
from random_kernels.tree import render, walk
from random_kernels.worker import Worker

import jibe


def test_random_kernels_agree_with_cpython_and_numpy():
    with Worker() as worker:
        campaign = Campaign(worker)
        failure = next(campaign.failures(range(400)), None)
    assert not failure, failure
    counts = campaign.counts
    assert counts["kernels that are distinct"] == 400
    assert 0.05 < counts["calls that raise"] / counts["calls"] < 0.2
    assert counts["kernels that always raise"] < 0.07 * counts["kernels"]
    assert counts["runs"] - counts["runs with 1 thread"] > 10
    assert counts["kernels also run without inlining"] > 130
    for feature in ("captured arguments", "a buffer", *FEATURES):
        assert counts[f"kernels with {feature}"] > 10


def test_a_seed_gives_one_case():
    assert repr(make_case(7)) == repr(make_case(7)) != repr(make_case(8))


def returns(*results, memory=()):
    return Outcome(results, None, [np.array(each) for each in memory])


ONE, SHARED = np.float32(1), np.zeros(3)


@pytest.mark.parametrize(
    ("found", "expected", "fault"),
    [
        (returns(math.nan), returns(-math.nan), None),
        (returns(0.0), returns(-0.0), "wrong result"),
        (returns(1.0), returns(np.float64(1)), "wrong result"),
        (returns(1j), returns(complex(-0.0, 1)), "wrong result"),
        (returns(np.nextafter(ONE, 2)), returns(ONE), "wrong result"),
        (returns(ONE + 4 * 2**-23), returns(Near(np.longdouble(1), ONE.dtype)), None),
        (returns(ONE + 5 * 2**-23), returns(Near(np.longdouble(1), ONE.dtype)), "wrong result"),
        (returns(np.zeros((1, 3))), returns(SHARED), "wrong result"),
        (returns(SHARED, SHARED.copy()), returns(SHARED, SHARED), "wrong sharing"),
        (returns(), Outcome((), IndexError(), []), "a result instead of IndexError"),
        (Outcome((), jibe.TypingError("no"), []), returns(), "refused: no"),
        (
            returns(memory=[[1, 2]])._replace(error=IndexError()),
            returns(memory=[[1, 0]])._replace(error=IndexError()),
            "wrong store",
        ),
    ],
)
def test_the_comparison_is_strict(found, expected, fault):
    assert (difference(found, expected, stores_are_known=True) or [None])[0] == fault


def test_a_wrong_operator_is_found_and_its_case_shrunk(unique):
    jibe.register_target(unique)

    def wrong_isnan(x):
        return np.bool(x == 1)

    def fails(case):
        return (judge(case).fault or "").startswith("wrong")

    cases = (make_case(seed)._replace(targets=("cpu", unique)) for seed in range(5000))
    large = (case for case in cases if "isnan" in (text := render(case.tree)) and len(text) > 500)
    with jibe.register_overload(np.isnan, jibe.jit(wrong_isnan), target=unique):
        small = shrink(next(filter(fails, large)), fails)
        assert fails(small)
    assert not fails(small)
    assert "np.isnan" in render(small.tree)
    assert len(list(walk(small.tree))) < 25
    assert small.targets == (unique,)
    (call,) = small.calls
    assert max(call.lengths.values()) <= 2


def test_shrinking_finds_the_least_length_and_the_number_that_matters():
    def fails(case):
        return any(
            call.lengths["n"] >= 19 and any(5 in pattern for pattern in call.patterns.values())
            for call in case.calls
        )

    small = shrink(next(filter(fails, map(make_case, range(100)))), fails)
    (call,) = small.calls
    assert call.lengths["n"] == 19
    assert [5] in call.patterns.values()
    assert render(small.tree).endswith("def kernel():\n    pass\n    return ()\n")


def dies_without_a_flag(case):
    if "flag" not in render(case.tree):
        os.kill(os.getpid(), signal.SIGKILL)
    return Verdict()


def always_dies(case):
    os.kill(os.getpid(), signal.SIGKILL)


def never_answers(case):
    threading.Event().wait()


def test_a_worker_goes_on_after_a_crash():
    whole = make_case(0)
    bare = shrink(whole, lambda case: True)
    with Worker(dies_without_a_flag) as worker:
        assert [worker(case).fault for case in (whole, bare, whole)] == [None, "crash", None]


@pytest.mark.parametrize(
    ("broken", "patience", "line"),
    [
        (always_dies, 600, "seed 41: crash: SIGKILL"),
        (never_answers, 0.1, "seed 41: hang: no answer in 0.1 s"),
    ],
)
def test_a_crash_or_a_hang_is_reported_with_its_seed(broken, patience, line):
    with Worker(broken, patience) as worker:
        assert list(Campaign(worker, shrinks=False).failures([41])) == [line]
