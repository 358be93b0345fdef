"""Conway's game of life on a bounded board."""

import numpy as np

from jibe import njit


@njit
def play(board, generations):
    population = np.zeros(generations, dtype=int)
    for g in range(generations):
        z = np.pad(board.astype(np.uint8), 1)
        rows = z[:-2] + z[1:-1] + z[2:]
        around = rows[:, :-2] + rows[:, 1:-1] + rows[:, 2:] - board
        board = (around == 3) | (board & (around == 2))
        population[g] = np.count_nonzero(board)
    return board, population


def main(rng):
    return play(rng.random((21, 70)) < 0.4, 15)
