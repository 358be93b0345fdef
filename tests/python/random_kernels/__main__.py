import argparse
import importlib
import sys

from .campaign import Campaign, describe
from .cases import make_case
from .worker import Worker


def main():
    parser = argparse.ArgumentParser(
        prog="python -m random_kernels",
        description="Compares random kernels with CPython and NumPy, and shrinks those that fail.",
    )
    parser.add_argument("first", type=int, help="the first seed")
    parser.add_argument("count", type=int, nargs="?", default=1, help="how many seeds")
    parser.add_argument("--show", action="store_true", help="print the cases, and run nothing")
    parser.add_argument("--no-shrink", action="store_true", help="print one line for a failure")
    parser.add_argument("--numba", action="store_true", help="compare jibe.numba with Numba")
    options = parser.parse_args()
    seeds = range(options.first, options.first + options.count)
    if options.show:
        print(*(describe(make_case(seed)) for seed in seeds), sep="\n\n")
        return 0
    oracle = importlib.import_module(".numba_oracle" if options.numba else ".compare", __package__)
    with Worker(oracle.judge) as worker:
        campaign = Campaign(worker, shrinks=not options.no_shrink)
        try:
            for failure in campaign.failures(seeds):
                print(failure, flush=True)
        finally:
            print(campaign.summary())
    return 1 if campaign.counts["kernels that fail"] else 0


if __name__ == "__main__":
    sys.exit(main())
