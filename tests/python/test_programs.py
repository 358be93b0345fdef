"""The programs in tests/programs give the same results compiled as they do in plain Python."""

import numpy as np
import pytest
from test_oracle import TESTS, imported, undecorating_jibe

import jibe

PROGRAMS = sorted((TESTS / "programs").glob("*.py"))
OBJECT_PROGRAMS = sorted((TESTS / "programs/objects").glob("*.py"))


def results(path, package):
    with imported(path, package) as names:
        return names["main"](np.random.default_rng(0))


def assert_close(actual, expected):
    if isinstance(expected, dict):
        assert type(actual) is type(expected)
        actual, expected = list(actual.items()), list(expected.items())
    if isinstance(expected, tuple | list):
        assert isinstance(actual, list) == isinstance(expected, list)
        for pair in zip(actual, expected, strict=True):
            assert_close(*pair)
        return
    expected = np.asarray(expected)
    if expected.dtype.kind not in "fc":
        np.testing.assert_array_equal(actual, expected, strict=True)
        return
    assert np.isfinite(expected).all()
    tolerance = 2e-5 if np.finfo(expected.dtype).bits == 32 else 1e-10
    np.testing.assert_allclose(
        actual, expected, rtol=tolerance, atol=tolerance * abs(expected).max(), strict=True
    )


@pytest.mark.parametrize("target", ["cpu", "x86-64-v2", "x86-64-v3"])
@pytest.mark.parametrize("path", PROGRAMS, ids=lambda path: path.stem)
def test_program(path, target):
    expected = results(path, undecorating_jibe())
    with jibe.switch_target(target):
        assert_close(results(path, jibe), expected)


@pytest.mark.parametrize("path", OBJECT_PROGRAMS, ids=lambda path: path.stem)
def test_program_on_objects(path):
    assert_close(results(path, jibe), results(path, undecorating_jibe()))
