"""Sudoku by backtracking, on the cell with the fewest candidates."""

import numpy as np

from jibe import njit


def candidates(board, row, column):
    top, left = row - row % 3, column - column % 3
    used = set(board[row]) | set(board[:, column]) | set(board[top : top + 3, left : left + 3].flat)
    return [digit for digit in range(1, 10) if digit not in used]


@njit
def solve(board):
    options = [
        (candidates(board, row, column), row, column)
        for row in range(9)
        for column in range(9)
        if not board[row, column]
    ]
    if not options:
        return True
    digits, row, column = min(options, key=lambda option: len(option[0]))
    for digit in digits:
        board[row, column] = digit
        if solve(board):
            return True
    board[row, column] = 0
    return False


def main(rng):
    rows, columns = np.indices((9, 9))
    board = rng.permutation(9)[(3 * rows + rows // 3 + columns) % 9] + 1
    board[rng.random((9, 9)) < 0.5] = 0
    return solve(board), board
