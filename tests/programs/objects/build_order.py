"""A topological order of named tasks, and the longest chain of them."""

from collections import defaultdict, deque

from jibe import njit


@njit
def schedule(needs):
    waiting = {task: len(earlier) for task, earlier in needs.items()}
    unlocks = defaultdict(list)
    for task, earlier in needs.items():
        for other in earlier:
            unlocks[other].append(task)
    ready = deque(sorted(task for task, count in waiting.items() if count == 0))
    order, depth = [], dict.fromkeys(needs, 1)
    while ready:
        task = ready.popleft()
        order.append(task)
        for later in unlocks[task]:
            depth[later] = max(depth[later], depth[task] + 1)
            waiting[later] -= 1
            if not waiting[later]:
                ready.append(later)
    if len(order) < len(needs):
        raise ValueError(f"{len(needs) - len(order)} tasks wait for one another")
    return order, max(depth, key=depth.get)


def main(rng):
    needs = {f"t{i}": [f"t{j}" for j in range(i) if rng.random() < 0.2] for i in range(25)}
    try:
        schedule({"a": ["b"], "b": ["a"]})
    except ValueError as error:
        return schedule(needs), str(error)
