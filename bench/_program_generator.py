"""Generates a program of many 30-line functions that share their callees."""

import random

LAYERS = 12
ROOTS = 4
LINES = 30
ENTRY_POINTS = ("first_entry", "second_entry")


def layer_widths(count):
    """Each layer is twice as wide as the one above, until that would pass `count` in all."""
    widths = [0] * LAYERS
    while sum(widths) < count:
        for layer in range(LAYERS):
            if widths[layer] < ROOTS << layer and sum(widths) < count:
                widths[layer] += 1
    return widths


def _factor(rng):
    return rng.randrange(1, 32) / 64


def _arithmetic(rng):
    return rng.choice(
        [
            f"a = a * {_factor(rng)} + b * {_factor(rng)} + {_factor(rng)}",
            f"b = (b - c) * {_factor(rng)} + a / {rng.randrange(3, 9)}.0",
            f"c = c * {_factor(rng)} + x[(k + {rng.randrange(16)}) % len(x)]",
            f"a = a * {_factor(rng)} - x[{rng.randrange(16)}] * scale",
            f"k = (k * {rng.randrange(3, 9)} + {rng.randrange(16)}) % 16",
            f"y[k] += c * {_factor(rng)}",
        ]
    )


def _call(rng, callee, budget):
    scale = _factor(rng) if rng.random() < 0.3 else "scale"
    position = rng.randrange(16) if rng.random() < 0.2 else "k"
    return f"{callee}(x, y, a, {scale}, {position}, {budget})"


def _calls(rng, callees):
    """Only the first call is always made. The others spend `budget`, which keeps a run short."""
    always, *others = callees
    statements = [[f"b = b * 0.5 + {_call(rng, always, 'budget')}"]]
    for callee in others:
        header = rng.choice(["if budget > 0:", "for _ in range(min(budget, 2)):"])
        statements.append([header, f"    c = c * 0.5 + {_call(rng, callee, 'budget - 1')}"])
    return statements


def _function(name, callees, is_edited):
    rng = random.Random(name)
    statements = [
        ["for i in range(k % 4 + 1):", f"    c += x[i + {rng.randrange(12)}] * {_factor(rng)}"],
        [f"if a > b + {_factor(rng)}:", "    a -= b * 0.25", "else:", "    b -= a * 0.125"],
        *(_calls(rng, callees) if callees else []),
    ]
    first = [f"b = a * {_factor(rng)} + scale", "c = x[k] * scale"]
    last = ["y[k] += a", "return (a + b + c) * 0.125"]
    spare_lines = LINES - 1 - sum(map(len, [first, last, *statements]))
    statements += [[_arithmetic(rng)] for _ in range(spare_lines)]
    rng.shuffle(statements)
    edit = ["y[0] += 1.0"] if is_edited else []
    body = [*first, *edit, *(line for statement in statements for line in statement), *last]
    return [f"def {name}(x, y, a, scale, k, budget):", *(f"    {line}" for line in body)]


def _callees(layer, index, widths):
    """Between them, the first two callees of a layer's functions are all of the next layer."""
    if layer + 1 == LAYERS:
        return []
    rng = random.Random(f"{layer} {index}")
    width = widths[layer + 1]
    chosen = [index, index + widths[layer], rng.randrange(width)][: rng.choice((2, 3))]
    if width <= widths[layer]:
        chosen[1] = rng.randrange(width)
    return [f"f{layer + 1}_{each % width}" for each in chosen]


def _entry_point(name, roots):
    calls = [f"    a = a * 0.5 + f0_{root}(x, y, a, scale, k, budget)" for root in roots]
    return [f"def {name}(x, y, a, scale, k, budget):", *calls, "    return a"]


def source_of(count, decorator=None, is_edited=False):
    """The edit adds a line to one function of the middle layer, which every run reaches."""
    widths = layer_widths(count)
    functions = [
        _function(
            f"f{layer}_{index}",
            _callees(layer, index, widths),
            is_edited and (layer, index) == (LAYERS // 2, 0),
        )
        for layer, width in enumerate(widths)
        for index in range(width)
    ]
    roots = range(widths[0])
    functions += map(_entry_point, ENTRY_POINTS, (roots, reversed(roots)))
    above = [decorator] if decorator else []
    return "\n\n".join("\n".join([*above, *lines, ""]) for lines in functions)
