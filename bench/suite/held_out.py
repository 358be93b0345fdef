"""Ten more kernels, reported apart. They show how Jibe does on code that it was not tuned to."""

import math

import numpy as np
from numba import prange

from .case import LIKE_NUMPY, expression, fitting, grids, interior, jax, like_first, loop, torch

EARTH_RADIUS = 6371.0
CUTOFF_SQUARED = 6.25
ONE = np.float32(1)


def nearest_by_products(points, centres):
    return np.argmin(np.sum(centres * centres, axis=1) - 2.0 * points @ centres.T, axis=1)


@loop(
    (280, 7000, 400_000),
    lambda rng, n: (rng.random((n, 8)), rng.random((12, 8))),
    out=lambda points, centres: np.empty(len(points), np.int64),
    numpy=nearest_by_products,
    torch=lambda points, centres: torch.cdist(points, centres).argmin(1),
    jax=LIKE_NUMPY,
    compute_bound=True,
)
def nearest_centre(points, centres, out):
    for i in prange(len(points)):
        nearest, least = 0, 1e300
        for centre in range(len(centres)):
            distance = 0.0
            for k in range(points.shape[1]):
                distance += (points[i, k] - centres[centre, k]) ** 2
            if distance < least:
                nearest, least = centre, distance
        out[i] = nearest


def life_by_slices(board):
    rows = board[:-2] + board[1:-1] + board[2:]
    alive = board[1:-1, 1:-1]
    neighbours = rows[:, :-2] + rows[:, 1:-1] + rows[:, 2:] - alive
    return (neighbours == 3) | ((neighbours == 2) & (alive == 1))


@loop(
    (110, 512, 4000),
    lambda rng, n: [rng.integers(0, 2, (n, n), np.uint8)],
    out=interior,
    numpy=life_by_slices,
    torch=LIKE_NUMPY,
    jax=LIKE_NUMPY,
)
def game_of_life(board, out):
    for i in prange(1, board.shape[0] - 1):
        for j in range(1, board.shape[1] - 1):
            neighbours = 0
            for di in range(-1, 2):
                for dj in range(-1, 2):
                    if di != 0 or dj != 0:
                        neighbours += board[i + di, j + dj]
            out[i - 1, j - 1] = neighbours == 3 or (neighbours == 2 and board[i, j] == 1)


def jittered_lattice(rng, n):
    sites = np.indices((n, n, n)).reshape(3, -1)
    return (*(1.1 * sites + 0.1 * rng.random(sites.shape)), 1.1 * n)


@loop((4, 8, 15), jittered_lattice, compute_bound=True)
def lennard_jones(x, y, z, box):
    energy = 0.0
    for i in prange(len(x)):
        for j in range(len(x)):
            dx, dy, dz = x[i] - x[j], y[i] - y[j], z[i] - z[j]
            dx -= box * np.rint(dx / box)
            dy -= box * np.rint(dy / box)
            dz -= box * np.rint(dz / box)
            squared = dx * dx + dy * dy + dz * dz
            if i != j and squared < CUTOFF_SQUARED:
                inverse_sixth = 1.0 / squared**3
                energy += 2.0 * inverse_sixth * (inverse_sixth - 1.0)
    return energy


def knapsack_by_slices(weights, values, capacity):
    best = np.zeros(capacity + 1, np.int64)
    for weight, value in zip(weights, values, strict=True):
        best[weight:] = np.maximum(best[weight:], best[:-weight] + value)
    return best[capacity]


@loop(
    (3000, 60_000, 1_500_000),
    lambda rng, n: (rng.integers(1, n // 4, 24), rng.integers(1, 1000, 24), n),
    numpy=knapsack_by_slices,
)
def knapsack(weights, values, capacity):
    best = np.zeros(capacity + 1, np.int64)
    for item in range(len(weights)):
        for room in range(capacity, weights[item] - 1, -1):
            best[room] = max(best[room], best[room - weights[item]] + values[item])
    return best[capacity]


@loop(fitting(16, 2), lambda rng, n: (rng.random((n, n)), 0.3), out=like_first)
def rotate_image(image, angle, out):
    height, width = image.shape
    cosine, sine = math.cos(angle), math.sin(angle)
    for i in prange(height):
        for j in range(width):
            y = cosine * (i - height / 2) - sine * (j - width / 2) + height / 2
            x = sine * (i - height / 2) + cosine * (j - width / 2) + width / 2
            top, left = int(math.floor(y)), int(math.floor(x))
            if 0 <= top < height - 1 and 0 <= left < width - 1:
                down, across = y - top, x - left
                upper = (1 - across) * image[top, left] + across * image[top, left + 1]
                lower = (1 - across) * image[top + 1, left] + across * image[top + 1, left + 1]
                out[i, j] = (1 - down) * upper + down * lower
            else:
                out[i, j] = 0.0


@expression(fitting(40), lambda rng, n: [rng.uniform(-1.5, 1.5, n) for _ in range(4)])
def haversine(latitude, longitude, to_latitude, to_longitude):
    north = np.sin((to_latitude - latitude) / 2) ** 2
    east = np.cos(latitude) * np.cos(to_latitude) * np.sin((to_longitude - longitude) / 2) ** 2
    return 2 * EARTH_RADIUS * np.arcsin(np.sqrt(north + east))


@expression(
    fitting(8 * 21),
    lambda rng, n: (rng.random((n, 20)), np.rint(rng.random(n)), rng.random(20) - 0.3),
    fastmath=False,
)
def logistic_gradient(features, labels, weights):
    predicted = 1.0 / (1.0 + np.exp(-(features @ weights)))
    return features.T @ (predicted - labels) / len(labels) + 0.01 * weights


def lstm_with(sigmoid, tanh, gates, cell):
    admit, keep, emit, new = (gates[:, k * 64 : (k + 1) * 64] for k in range(4))
    return sigmoid(emit) * tanh(sigmoid(keep) * cell + sigmoid(admit) * tanh(new))


@expression(
    fitting(4 * 6 * 64),
    lambda rng, n: [rng.random((n, width), np.float32) * 4 - 2 for width in (256, 64)],
    torch=lambda *state: lstm_with(torch.sigmoid, torch.tanh, *state),
    jax=lambda *state: lstm_with(jax.nn.sigmoid, jax.numpy.tanh, *state),
)
def lstm_cell(gates, cell):
    width = cell.shape[1]
    opened = ONE / (ONE + np.exp(-gates[:, : 3 * width]))
    cell = opened[:, width : 2 * width] * cell + opened[:, :width] * np.tanh(gates[:, 3 * width :])
    return opened[:, 2 * width :] * np.tanh(cell)


@expression(fitting(32, 2), grids(3))
def upwind_advection(density, wind_x, wind_y):
    centre = density[1:-1, 1:-1]
    u, v = wind_x[1:-1, 1:-1] - 0.5, wind_y[1:-1, 1:-1] - 0.5
    slope_x = np.where(u > 0, centre - density[1:-1, :-2], density[1:-1, 2:] - centre)
    slope_y = np.where(v > 0, centre - density[:-2, 1:-1], density[2:, 1:-1] - centre)
    return centre - 0.4 * (u * slope_x + v * slope_y)


@expression(fitting(8), lambda rng, n: [rng.random(n) - 0.45], jax=None, fastmath=False)
def sortino_ratio(returns):
    losses = returns[returns < 0.0]
    return returns.mean() / np.sqrt(np.mean(losses**2))
