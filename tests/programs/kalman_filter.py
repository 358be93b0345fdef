"""Tracking a moving point through noisy and missing measurements."""

import numpy as np

from jibe import njit


@njit
def track(measurements, dt, noise):
    move = np.kron(np.array([[1, dt], [0, 1]]), np.eye(2))
    observe = np.eye(2, 4)
    state, covariance = np.zeros(4), np.diag([1.0, 1.0, 10.0, 10.0])
    path = np.zeros((len(measurements), 4))
    likelihood = 0.0
    for t, z in enumerate(measurements):
        state = move @ state
        covariance = move @ covariance @ move.T + 0.01 * np.identity(4)
        if not np.isnan(z).any():
            surprise = z - observe @ state
            spread = observe @ covariance @ observe.T + noise * np.eye(2)
            gain = covariance @ observe.T @ np.linalg.inv(spread)
            state += gain @ surprise
            covariance = (np.eye(4) - gain @ observe) @ covariance
            likelihood -= surprise @ np.linalg.solve(spread, surprise) / 2
            likelihood -= np.log(np.linalg.det(spread)) / 2
        path[t] = state
    return path, likelihood


def main(rng):
    measurements = rng.normal(size=(30, 2)).cumsum(axis=0)
    measurements[4::7] = np.nan
    return track(measurements, 0.1, 0.5)
