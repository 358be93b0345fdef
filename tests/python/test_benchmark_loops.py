"""The loops of the benchmark's kernels stay vectorised. tests/jit/passes has the smaller cases."""

import importlib
import re
from collections import Counter

import numpy as np
import pytest
from manual import ROOT

import jibe

# The line of each vectorised loop, counted from the first of the kernel's body.
VECTORISED = {
    "axpy": [0],
    "dot": [1],
    "matmul": [1, 3],
    "power_iteration": [1, 2, 2],
    "edit_distance": [3],
    "floyd_warshall": [1],
    "fir": [0],
    "sobel": [1],
    "gaussian_blur": [1],
    "greyscale": [],
    "fm_demodulate": [0, 1],
    "black_scholes": [0],
    "ewma_variance": [],
    "moving_average": [1],
    "mandelbrot": [1],
    "newton_fractal": [2],
    "accelerations": [],
    "potential_energy": [],
    "kinetic_energy": [0, 0, 0],
    "gelu": [0],
    "softmax": [2, 5, 8],
    "layer_norm": [1, 1, 2, 2, 3],
    "dense_relu": [0, 0],
    "jacobi": [1],
    "implicit_diffusion": [],
    "heat_3d": [1],
    "wave_2d": [1],
    "burgers": [3],
    "csr_matvec": [],
    "banded_residual": [1],
    "argmax": [2],
    "histogram": [0],
    "correlation": [0, 1, 2, 2, 2],
    "log_likelihood": [0],
    "nearest_centre": [4],
    "game_of_life": [1],
    "lennard_jones": [1],
    "knapsack": [],
    "rotate_image": [3],
    "haversine": [2],
    "logistic_gradient": [0, 1, 1, 1],
    "lstm_cell": [3],
    "upwind_advection": [4],
    "sortino_ratio": [0, 0, 1, 1],
}


@pytest.fixture(scope="module")
def cases():
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(ROOT / "bench")
        catalogue = importlib.import_module("suite.catalogue")
        return catalogue.load_cases(held_out=False) | catalogue.load_cases(held_out=True)


def vectorised_lines(case, parallel):
    arguments = list(case.inputs(np.random.default_rng(0), case.extents[0]))
    arguments += [case.out(*arguments)] if case.out else []
    report = jibe.jit(fastmath=case.fastmath, parallel=parallel)(case.kernel).explain(*arguments)
    code = case.kernel.__code__
    first = min(line for *_, line in code.co_lines() if line and line > code.co_firstlineno)
    return [int(line) - first for line in re.findall(r":(\d+): [a-z ]+: vectorised", report)]


def test_every_kernel_is_listed(cases):
    assert set(cases) == set(VECTORISED)


@pytest.mark.parametrize("target", ["x86-64-v3", "x86-64-v4"])
@pytest.mark.parametrize("name", [name for name, lines in VECTORISED.items() if lines])
def test_its_loops_are_vectorised(cases, name, target):
    for parallel in {False, cases[name].can_be_parallel}:
        with jibe.switch_target(target):
            found = vectorised_lines(cases[name], parallel)
        assert Counter(found) >= Counter(VECTORISED[name])
