"""Cutting a failing case down. Each step keeps every type, and is kept if the fault stays."""

from . import values
from .tree import render, walk


def shrink(case, fails):
    """A case for which `fails` still holds, and no single step from which it does."""
    while True:
        start = case
        for steps in (fewer_runs, simpler_calls, smaller_trees):
            # After a success the steps before it would mostly fail again, so they wait a round.
            position = 0
            while position < len(candidates := list(steps(case))):
                for candidate in candidates[position:]:
                    if fails(candidate):
                        case = candidate
                        break
                    position += 1
        if case is start:
            return case


def fewer_runs(case):
    for name in case.captured:
        yield case._replace(captured=tuple(each for each in case.captured if each != name))
    for field in ("calls", "targets"):
        if len(getattr(case, field)) > 1:
            yield from (case._replace(**{field: (each,)}) for each in getattr(case, field))


def simpler_calls(case):
    if len(case.calls) == 1:
        yield from (case._replace(calls=(call,)) for call in simpler_call(case.calls[0]))


def simpler_call(call):
    if len(call.threads) > 1:
        yield from (call._replace(threads=(count,)) for count in call.threads)
    for field in ("shares_integers", "is_misaligned"):
        yield from [call._replace(**{field: False})] * getattr(call, field)
    for field, simpler in [
        ("lengths", shorter),
        ("placements", plainer_placements),
        ("patterns", plainer_patterns),
        ("scalars", plainer_numbers),
    ]:
        entries = getattr(call, field)
        for name, entry in entries.items():
            yield from (call._replace(**{field: entries | {name: new}}) for new in simpler(entry))


def shorter(length):
    lengths = {1, 2, length // 2, length * 7 // 8, length - 1 if length < 300 else 0}
    return sorted(each for each in lengths if 0 < each < length)


def plainer_placements(placement):
    for field, plain in placement._field_defaults.items():
        if getattr(placement, field) != plain:
            yield placement._replace(**{field: plain})


def plainer_numbers(number):
    if not isinstance(number, int | float | complex):
        return [type(number)()] * bool(number)
    plain = [type(number)(0), type(number)(1)]
    spellings = [repr(each) for each in plain]
    return plain[: spellings.index(repr(number))] if repr(number) in spellings else plain


def plainer_patterns(pattern):
    """Shorter ones, and then those with plainer numbers in the same places."""
    if len(pattern) > 1:
        yield from ([number] for number in dict.fromkeys(pattern))
        yield from (pattern[: len(pattern) // 2], pattern[len(pattern) // 2 :])
    for width in (16, 4):
        for i in range(0, len(pattern), width):
            if any(run := pattern[i : i + width]):
                yield pattern[:i] + [type(each)(0) for each in run] + pattern[i + width :]
    for i, number in enumerate(pattern):
        yield from (pattern[:i] + [new] + pattern[i + 1 :] for new in plainer_numbers(number))


def smaller_trees(case):
    *helpers, kernel = case.tree.children
    trees = [*smaller_nodes(case.tree)]
    # An item leaves every list at once, so that all the `return`s keep one type.
    items = [item for node in walk(kernel) if node.role == "list" for item in node.children]
    trees += [without_item(case.tree, item) for item in dict.fromkeys(items)]
    for i in range(len(helpers)):
        trees.append(case.tree._replace(children=(*helpers[:i], *helpers[i + 1 :], kernel)))
    return (case._replace(tree=tree) for tree in trees)


def without_item(node, item):
    kept = [child for child in node.children if node.role != "list" or child != item]
    return node._replace(children=tuple(without_item(child, item) for child in kept))


def smaller_nodes(node):
    """What could stand in the place of `node`, the boldest first."""
    children = node.children
    if node.role in ("block", "sequence"):
        for i, statement in enumerate(children):
            bodies = [child.children for child in statement.children if child.role == "block"]
            # Outside its function, a `return` would give the kernel another type.
            for body in [()] if statement.role in ("def", "generator") else [(), *bodies]:
                yield node._replace(children=children[:i] + body + children[i + 1 :])
    elif node.type and children:
        inner = [each for each in list(walk(node))[1:] if each.type == node.type]
        constants = [] if node.type.shape else [values.literal(node.type.kind, 1)]
        yield from sorted(dict.fromkeys(inner), key=lambda each: len(render(each)))[:4] + constants
    for i, child in enumerate(children):
        for new in smaller_nodes(child):
            yield node._replace(children=(*children[:i], new, *children[i + 1 :]))
