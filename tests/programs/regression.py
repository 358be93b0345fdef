"""Logistic regression by Newton's method, and the area under its ROC curve."""

import numpy as np

from jibe import njit


@njit
def fit(x, y):
    x = np.column_stack([np.ones(len(x)), (x - x.mean(0)) / x.std(0, ddof=1)])
    beta = np.zeros(x.shape[1])
    for _ in range(8):
        chance = 1 / (1 + np.exp(-x @ beta))
        hessian = x.T @ np.diag(chance * (1 - chance)) @ x
        beta += np.linalg.solve(hessian, x.T @ (y - chance))
    hits = y[np.argsort(chance)[::-1]]
    true_rate = np.append(0, np.cumsum(hits)) / hits.sum()
    false_rate = np.append(0, np.cumsum(~hits)) / (~hits).sum()
    return beta, np.sqrt(np.linalg.inv(hessian).diagonal()), np.trapezoid(true_rate, false_rate)


def main(rng):
    x = rng.normal(size=(80, 3))
    return fit(x, x[:, 0] + rng.normal(size=80) > 0)
