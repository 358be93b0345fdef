"""An inverted index, and documents ranked by TF-IDF."""

import heapq
import math

from jibe import njit

STOP_WORDS = {"the", "a", "of"}


def terms(text):
    words = (word.strip(".,!").lower() for word in text.split())
    return [word for word in words if word and word not in STOP_WORDS]


@njit
def build_index(documents):
    index = {}
    for number, document in enumerate(documents):
        for term in terms(document):
            postings = index.setdefault(term, {})
            postings[number] = postings.get(number, 0) + 1
    return index


@njit
def search(index, document_count, query, most=3):
    scores = {}
    for term in terms(query):
        if term not in index:
            continue
        rarity = math.log(document_count / len(index[term]))
        for number, count in index[term].items():
            scores[number] = scores.get(number, 0.0) + count * rarity
    return heapq.nlargest(most, scores.items(), key=lambda entry: (round(entry[1], 9), -entry[0]))


def main(rng):
    words = "The a of Cat, dog. bird fish tree river stone cloud! rain".split()
    index = build_index([" ".join(rng.choice(words, 8)) for _ in range(15)])
    return index, search(index, 15, "the cat of the river"), search(index, 15, "unheard")
