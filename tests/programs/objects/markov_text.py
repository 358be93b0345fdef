"""Text from a chain of word pairs, drawn with Python's `random`."""

import random

from jibe import njit


@njit
def babble(text, seed, length):
    words = text.split()
    following = {}
    for first, second, third in zip(words, words[1:], words[2:], strict=False):
        following.setdefault((first, second), []).append(third)
    random.seed(seed)
    state = random.choice(list(following))
    said = list(state)
    while len(said) < length and state in following:
        said.append(random.choice(following[state]))
        state = state[1], said[-1]
    return " ".join(said).title()


def main(rng):
    return babble(" ".join(rng.choice("one fish two red blue".split(), 200)), 7, 30)
