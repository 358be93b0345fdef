"""Flow past a cylinder on a D2Q9 lattice."""

import numpy as np

from jibe import njit

CX = np.array([0, 1, 0, -1, 0, 1, -1, -1, 1])
CY = np.array([0, 0, 1, 0, -1, 1, 1, -1, -1])
WEIGHTS = np.array([16, 4, 4, 4, 4, 1, 1, 1, 1]) / 36


@njit
def simulate(f, steps, tau):
    ny, nx, _ = f.shape
    y, x = np.indices((ny, nx))
    solid = (x - nx // 4) ** 2 + (y - ny // 2) ** 2 < (ny // 4) ** 2
    for _ in range(steps):
        for k in range(9):
            f[:, :, k] = np.roll(f[:, :, k], (CY[k], CX[k]), axis=(0, 1))
        bounced = f[solid, :][:, [0, 3, 4, 1, 2, 7, 8, 5, 6]]
        density = f.sum(axis=2)
        ux = np.sum(f * CX, 2) / density
        uy = np.sum(f * CY, 2) / density
        cu = 3 * (ux[..., None] * CX + uy[..., None] * CY)
        speed = (ux**2 + uy**2)[..., np.newaxis]
        balance = density[..., None] * WEIGHTS * (1 + cu + cu**2 / 2 - 1.5 * speed)
        f += (balance - f) / tau
        f[solid, :] = bounced
    return np.gradient(uy, axis=1) - np.gradient(ux, axis=0), f


def main(rng):
    return simulate(WEIGHTS * (1 + 0.1 * CX + 0.01 * rng.random((12, 20, 9))), 10, 0.8)
