"""A wave packet meeting a barrier, by Crank-Nicolson steps."""

import numpy as np

from jibe import njit


@njit
def solve_tridiagonal(off, diagonal, right):
    n = len(right)
    factor = np.empty(n, dtype=np.complex128)
    x = np.empty_like(right)
    factor[0], x[0] = off / diagonal[0], right[0] / diagonal[0]
    for i in range(1, n):
        pivot = diagonal[i] - off * factor[i - 1]
        factor[i] = off / pivot
        x[i] = (right[i] - off * x[i - 1]) / pivot
    for i in range(n - 2, -1, -1):
        x[i] -= factor[i] * x[i + 1]
    return x


@njit
def evolve(n, steps, dt):
    x, dx = np.linspace(-10, 10, n, retstep=True)
    psi = np.exp(-((x + 3) ** 2) + 2j * x)
    psi /= np.sqrt(np.trapezoid(np.abs(psi) ** 2, x))
    off = -0.25j * dt / dx**2
    diagonal = 1 - 2 * off + 0.5j * dt * np.where(abs(x) < 0.5, 3.0, 0.0)
    for _ in range(steps):
        right = diagonal.conj() * psi
        for i in range(n - 1):
            right[i] -= off * psi[i + 1]
            right[i + 1] -= off * psi[i]
        psi = solve_tridiagonal(off, diagonal, right)
    return psi, (psi[x > 0] * psi[x > 0].conjugate()).real.sum() * dx


def main(rng):
    return evolve(120, 40, 0.03)
