"""Runs one package's job, under Numba or under Jibe, and pickles what happened."""

import importlib
import pickle
import sys
import time
import traceback
import warnings

from jobs import PACKAGES


def timed(step):
    start = time.perf_counter()
    return step(), time.perf_counter() - start


def load(jit, name):
    if jit == "jibe":
        importlib.import_module("jibe.numba").install()
    return PACKAGES[name].job()


def run(jit, name, only):
    """It times importing the JIT and the package, and each step's first run and a later one."""
    record = {"results": {}, "errors": {}, "steps": {}}
    try:
        steps, record["import"] = timed(lambda: load(jit, name))
    except Exception:
        record["errors"]["import"] = traceback.format_exc()
        return record
    for label, step in steps.items():
        if only and label not in only:
            continue
        try:
            record["results"][label], first = timed(step)
            warm = min(timed(step)[1] for _ in range(2))
        except Exception:
            record["errors"][label] = traceback.format_exc()
            continue
        record["steps"][label] = first, warm
    return record


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    jit, name, output, *only = sys.argv[1:]
    with open(output, "wb") as file:
        pickle.dump(run(jit, name, only), file)
