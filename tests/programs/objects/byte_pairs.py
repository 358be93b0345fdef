"""Training a byte-pair tokeniser, and encoding with it."""

from collections import Counter

from jibe import njit


def merged(pieces, pair):
    out, i = [], 0
    while i < len(pieces):
        if i + 1 < len(pieces) and (pieces[i], pieces[i + 1]) == pair:
            out.append(pair[0] + pair[1])
            i += 2
        else:
            out.append(pieces[i])
            i += 1
    return out


@njit
def train(text, merge_count):
    words = [(list(word), count) for word, count in Counter(text.lower().split()).items()]
    merges = []
    for _ in range(merge_count):
        pairs = Counter()
        for pieces, count in words:
            for pair in zip(pieces, pieces[1:], strict=False):
                pairs[pair] += count
        if not pairs:
            break
        merges.append(max(pairs, key=lambda pair: (pairs[pair], pair)))
        words = [(merged(pieces, merges[-1]), count) for pieces, count in words]
    return merges


@njit
def encode(word, merges):
    pieces = list(word)
    for pair in merges:
        pieces = merged(pieces, pair)
    return pieces


def main(rng):
    stems, endings = ["Low", "slow", "new", "wid", "größ"], ["", "er", "est", "ly"]
    merges = train(" ".join(rng.choice(stems) + rng.choice(endings) for _ in range(80)), 12)
    return merges, encode("slowest", merges)
