"""Parsing lines of a log, skipping the broken ones, and laying out a table."""

from dataclasses import dataclass, field

import numpy as np

from jibe import njit


@dataclass
class Endpoint:
    times: list = field(default_factory=list)
    failures: int = 0

    def record(self, status, seconds):
        self.times.append(seconds)
        self.failures += status >= 500


@njit
def summarise(log):
    endpoints, broken, seen = {}, [], 0
    for number, line in enumerate(log.splitlines(), 1):
        try:
            method, path, status, took = line.split(",")
            status, seconds = int(status), float(took.removesuffix("ms")) / 1000
        except ValueError:
            broken.append(number)
            continue
        finally:
            seen += 1
        name = f"{method.upper()} {path.partition('?')[0]}"
        if name not in endpoints:
            endpoints[name] = Endpoint()
        endpoints[name].record(status, seconds)
    rows = [
        "%-12s%4d%9.4f" % (name, len(each.times), np.median(np.array(each.times)))  # noqa: UP031
        + f"{each.failures / len(each.times):>7.1%}"
        for name, each in sorted(endpoints.items(), key=lambda entry: entry[0])
    ]
    return "\n".join(rows), broken, seen


def main(rng):
    methods, paths, statuses = ["get", "post"], ["/a?x=1", "/b", "/c,d"], ["200", "503", "2OO"]
    lines = (
        f"{rng.choice(methods)},{rng.choice(paths)},{rng.choice(statuses)},{rng.random():.1f}ms"
        for _ in range(70)
    )
    return summarise("\r\n".join(lines))
