"""The likeliest states of a hidden Markov model, and the chance of what it shows."""

import numpy as np

from jibe import njit


@njit
def viterbi(start, transition, emission, seen):
    score = np.log(start * emission[:, seen[0]])
    came_from = np.zeros((len(seen), len(start)), dtype=np.intp)
    for t in range(1, len(seen)):
        options = score[:, None] + np.log(transition)
        came_from[t] = options.argmax(axis=0)
        score = options.max(axis=0) + np.log(emission[:, seen[t]])
    path = np.empty(len(seen), dtype=np.intp)
    path[-1] = np.argmax(score)
    for t in range(len(seen) - 1, 0, -1):
        path[t - 1] = came_from[t, path[t]]
    return path


@njit
def log_likelihood(start, transition, emission, seen):
    belief, total = start, 0
    for chances in emission[:, seen].T:
        belief = belief * chances
        total += np.log(belief.sum())
        belief = belief / belief.sum() @ transition
    return total


def main(rng):
    model = rng.dirichlet(np.ones(4)), rng.dirichlet(np.ones(4), 4), rng.dirichlet(np.ones(6), 4)
    seen = rng.integers(0, 6, 40)
    return viterbi(*model, seen), log_likelihood(*model, seen)
