"""Judging many seeds, counting what was tried, and describing each failure."""

import collections

from . import arguments
from .cases import make_case
from .shrink import shrink
from .tree import render


def describe(case):
    lines = [render(case.tree)]
    lines += [f"# read from globals: {', '.join(case.captured)}"] * bool(case.captured)
    lines += [f"# data is a {case.buffer}"] * bool(case.buffer)
    for call in case.calls:
        lines.append(f"# on {', '.join(case.targets)}, with threads {call.threads}")
        lines += [f"# {field}" for field, held in call._asdict().items() if held is True]
        given, _ = arguments.make(call, case.parameters)
        for parameter, value in zip(case.parameters, given, strict=True):
            placement = call.placements.get(parameter.template)
            lines.append(f"{parameter.template} = {value!r}" + f"  # {placement}" * bool(placement))
    return "\n".join(lines)


def report(seed, case, verdict, judge):
    # Each step that kept a hang would take as long again.
    if verdict.fault != "hang":
        case = shrink(case, lambda smaller: judge(smaller).fault == verdict.fault)
        verdict = verdict._replace(detail=judge(case).detail)
    return f"seed {seed}: {verdict.fault}\n{verdict.detail}\n{describe(case)}\n"


class Campaign:
    def __init__(self, judge, shrinks=True):
        self.judge, self.shrinks = judge, shrinks
        self.counts = collections.Counter()
        self.sources = set()

    def failures(self, seeds):
        """Runs the seeds, and yields a report of each that fails. A refusal is a failure."""
        for seed in seeds:
            case = make_case(seed)
            self.sources.add(hash(render(case.tree)))
            verdict = self.judge(case)
            self.counts.update(verdict.counts)
            self.counts["kernels"] += 1
            self.counts["kernels that are distinct"] = len(self.sources)
            self.counts["kernels refused"] += str(verdict.fault).startswith("refused")
            self.counts["kernels that fail"] += verdict.fault is not None
            if verdict.fault and self.shrinks:
                yield report(seed, case, verdict, self.judge)
            elif verdict.fault:
                yield f"seed {seed}: {verdict.fault}: {verdict.detail.splitlines()[0]}"

    def summary(self):
        return "\n".join(f"{count:9} {name}" for name, count in sorted(self.counts.items()))
