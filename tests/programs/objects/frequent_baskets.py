"""Apriori's frequent sets of items, and the rules that follow from them."""

from itertools import combinations

from jibe import njit


@njit
def frequent_sets(baskets, least):
    support = {}
    level = [frozenset([item]) for item in sorted({item for each in baskets for item in each})]
    while level:
        counts = {items: sum(items <= basket for basket in baskets) for items in level}
        kept = [items for items, count in counts.items() if count >= least]
        support.update((items, counts[items]) for items in kept)
        level = list({a | b: None for a, b in combinations(kept, 2) if len(a | b) == len(a) + 1})
    rules = []
    for items, count in support.items():
        for item in sorted(items) if len(items) > 1 else []:
            rest = items - {item}
            rules.append((round(count / support[rest], 3), " & ".join(sorted(rest)), item))
    return sorted(rules, reverse=True)[:8], len(support)


def main(rng):
    goods = "bread milk eggs jam tea rice".split()
    return frequent_sets([{item for item in goods if rng.random() < 0.65} for _ in range(30)], 8)
