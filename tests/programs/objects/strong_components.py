"""Tarjan's strongly connected components, by a recursive nested function."""

from jibe import njit


@njit
def components(count, edges):
    successors = [[] for _ in range(count)]
    for source, target in edges:
        successors[source].append(int(target))
    index, lowest, stack, on_stack, found = {}, {}, [], set(), []

    def connect(node):
        index[node] = lowest[node] = len(index)
        stack.append(node)
        on_stack.add(node)
        for other in successors[node]:
            if other not in index:
                connect(other)
                lowest[node] = min(lowest[node], lowest[other])
            elif other in on_stack:
                lowest[node] = min(lowest[node], index[other])
        if lowest[node] == index[node]:
            members = stack[stack.index(node) :]
            del stack[-len(members) :]
            on_stack.difference_update(members)
            found.append(sorted(members))

    for node in range(count):
        if node not in index:
            connect(node)
    return found


def main(rng):
    return components(30, rng.integers(0, 30, (45, 2)))
