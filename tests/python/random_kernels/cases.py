"""From a seed to a case: a kernel, the calls to make, and the targets to make them on."""

from random import Random
from typing import NamedTuple

from . import arguments
from .captured import BUFFERS
from .containers import ContainerWriter
from .kernels import Writer
from .tree import BOOL, INT, Node

TARGETS = ["cpu", "x86-64-v2", "x86-64-v3", "x86-64-v4"]
CALLS = 6
CONTAINERS_EVERY = 5  # The seeds 4, 9, 14 and so on are kernels on containers and strings.
CAPTURING_SHARE = 0.06  # Each of their calls compiles afresh.

# For the styles that use threads: lengths that are enough for them, and how often one is tried.
LONG_CALLS = {"prange": ([4_099, 8_191, 20_011], 0.35), "arrays": ([400_009], 0.05)}
THREAD_COUNTS = [2, 2, 3, 4]


class Case(NamedTuple):
    tree: Node
    calls: tuple[arguments.Call, ...]
    targets: tuple[str, ...]
    captured: tuple[str, ...] = ()  # parameters whose arguments are read from globals
    buffer: str | None = None  # which of BUFFERS comes before the other arguments

    @property
    def has_helpers(self):
        return len(self.tree.children) > 1

    @property
    def parameters(self):
        return self.tree.children[-1].children[0].children

    @property
    def checks_bounds(self):
        return "boundscheck=False" not in self.tree.children[-1].template


def make_case(seed):
    random = Random(seed)
    has_containers = seed % CONTAINERS_EVERY == CONTAINERS_EVERY - 1
    writer = (ContainerWriter if has_containers else Writer)(random)
    case = Case(writer.tree(), (), tuple(random.sample(TARGETS, 1 if has_containers else 2)))
    layouts = arguments.draw_layouts(random, case.parameters)
    calls = [arguments.draw_call(random, case.parameters, layouts) for _ in range(CALLS)]
    lengths, share = LONG_CALLS.get(writer.style, ([], 0))
    if random.random() < share:
        calls[-1] = arguments.draw_call(random, case.parameters, layouts, 0.6)._replace(
            lengths={"n": random.choice(lengths), "m": 2, "p": 1},
            threads=(1, random.choice(THREAD_COUNTS)),
        )
    if "kernel(data" in case.tree.children[-1].template:
        case = case._replace(buffer=random.choice(list(BUFFERS)))
    if random.random() < CAPTURING_SHARE and not has_containers:
        # A captured int is exact past 64 bits, and a captured flag would decide a type.
        names = [each.template for each in case.parameters if each.type not in (INT, BOOL)]
        case = case._replace(captured=tuple(name for name in names if random.random() < 0.6))
    return case._replace(calls=tuple(calls))
