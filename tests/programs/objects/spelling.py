"""Correcting words by the most frequent known word within an edit."""

from jibe import njit

LETTERS = "aehilnorst"


def edits(word):
    for i in range(len(word) + 1):
        head, tail = word[:i], word[i:]
        if tail:
            yield head + tail[1:]
        if len(tail) > 1:
            yield head + tail[1] + tail[0] + tail[2:]
        yield from (head + letter + tail[skip:] for letter in LETTERS for skip in range(2))


@njit
def correct(sentence, frequency):
    def best(word):
        if word in frequency:
            return word
        known = {edit for edit in edits(word) if edit in frequency}
        return max(sorted(known), key=frequency.get, default=word.upper())

    return " ".join(map(best, sentence.split())).capitalize()


def main(rng):
    words = "the there their then rain train stain shine line lion lone stone note".split()
    frequency = {word: int(rng.integers(1, 99)) for word in words}
    return correct("teh trian ther sine lin xylophone stone", frequency)
