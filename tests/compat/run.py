"""Runs packages that are built on Numba, under Numba and under Jibe, and prints a table."""

import argparse
import importlib.metadata
import json
import os
import pickle
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from jobs import PACKAGES

HERE = Path(__file__).resolve().parent
RESULTS = HERE.parents[1] / "build/compat/results"


def launch(arguments, log, **variables):
    """Each process has empty caches, and a directory of its own for what tests leave behind."""
    with tempfile.TemporaryDirectory() as scratch, open(log, "w") as output:
        path = os.pathsep.join(filter(None, [str(HERE), os.environ.get("PYTHONPATH")]))
        variables |= {"NUMBA_CACHE_DIR": scratch, "XDG_CACHE_HOME": scratch, "PYTHONPATH": path}
        command = [sys.executable, *arguments]
        options = {"cwd": scratch, "stdout": output, "stderr": output}
        return subprocess.run(command, env=os.environ | variables, **options).returncode


def kept_at(name, jit, suffix):
    """Numba is slow, so its outcomes are kept for as long as the versions stay the same."""
    versions = map(importlib.metadata.version, ["umap-learn" if name == "umap" else name, "numba"])
    return RESULTS / f"{name}-{'-'.join(versions)}-{jit}.{suffix}"


def run_job(name, jit, is_fresh):
    kept = kept_at(name, jit, "pickle")
    if jit == "jibe" or is_fresh or not kept.exists():
        log = kept_at(name, jit, "log")
        if status := launch([HERE / "worker.py", jit, name, kept], log):
            kept.unlink(missing_ok=True)
            return {"results": {}, "errors": {"import": f"status {status}; see {log}"}}
    return pickle.loads(kept.read_bytes())


def run_tests(name, is_fresh):
    """How many pass under Numba, and the outcomes under Jibe of those that do."""
    theirs, ours = kept_at(name, "numba", "json"), kept_at(name, "jibe", "json")
    pytest = ["-m", "pytest", "-q", "-p", "sampling", "-p", "no:cacheprovider", "--tb=short"]
    pytest += ["-o", "addopts="]  # The packages lie below this project's settings.
    pytest += ["--continue-on-collection-errors", "--pyargs", *PACKAGES[name].tests]
    if is_fresh or not theirs.exists():
        launch(pytest, kept_at(name, "numba", "tests.log"), COMPAT_OUTCOMES=theirs)
    ours.write_text("{}")
    log = kept_at(name, "jibe", "tests.log")
    launch(["-m", "jibe.numba", *pytest], log, COMPAT_OUTCOMES=ours, COMPAT_SAMPLE=theirs)
    return (list(json.loads(each.read_text()).values()).count("passed") for each in (ours, theirs))


def agree(found, expected, tolerance):
    if isinstance(expected, tuple | list):
        pairs = zip(found, expected, strict=False)
        return len(found) == len(expected) and all(agree(*each, tolerance) for each in pairs)
    if type(found) is not type(expected):
        return False
    found, expected = np.asarray(found), np.asarray(expected)
    if (found.dtype, found.shape) != (expected.dtype, expected.shape):
        return False
    if expected.dtype.kind not in "fc":
        return np.array_equal(found, expected)
    scale = np.abs(expected[np.isfinite(expected)]).max(initial=0)
    return np.allclose(found, expected, rtol=0, atol=tolerance * scale, equal_nan=True)


def faults_of(name, ours, theirs):
    faults = dict(ours["errors"])
    faults |= {step: f"under Numba: {error}" for step, error in theirs["errors"].items()}
    for step, found in ours["results"].items():
        if step not in faults and not agree(
            found, theirs["results"].get(step), PACKAGES[name].tolerance
        ):
            faults[step] = "WRONG: the result differs from Numba's"
    return faults


def times_of(run, steps):
    """The cold time, with the imports, and the warm time."""
    first, warm = map(sum, zip(*map(run["steps"].get, steps), strict=True))
    return run["import"] + first, warm


def main():
    parser = argparse.ArgumentParser(prog="scripts/compat", description=__doc__)
    parser.add_argument("packages", nargs="*", metavar="PACKAGE", help=", ".join(PACKAGES))
    parser.add_argument("--no-tests", action="store_true", help="run the jobs alone")
    parser.add_argument("--fresh", action="store_true", help="run under Numba again too")
    options = parser.parse_args()
    if unknown := set(options.packages) - set(PACKAGES):
        parser.error(f"there is no job for {', '.join(unknown)}")
    RESULTS.mkdir(parents=True, exist_ok=True)

    print("| package | steps | tests | cold, Numba | cold, Jibe | warm, Numba | warm, Jibe |")
    print("|---" * 7 + "|")
    reports, ratios = [], []
    for name in options.packages or PACKAGES:
        theirs, ours = (run_job(name, jit, options.fresh) for jit in ("numba", "jibe"))
        faults = faults_of(name, ours, theirs)
        reports += [f"\n== {name}, {step}\n{fault.strip()}" for step, fault in faults.items()]
        tests, times = "", [""] * 4
        if PACKAGES[name].tests and not options.no_tests:
            tests = "{} of {}".format(*run_tests(name, options.fresh))
        if agreed := ours["results"].keys() - faults.keys():
            cold, warm = zip(*(times_of(run, agreed) for run in (theirs, ours)), strict=True)
            times = [f"{each:.1f} s" for each in cold] + [f"{1e3 * each:.0f} ms" for each in warm]
            ratios.append([cold[1] / cold[0], warm[1] / warm[0]])
        steps = f"{len(agreed)} of {len(theirs['results'])}"
        print("|", " | ".join([name, steps, tests, *times]), "|", flush=True)
    if ratios:
        cold, warm = map(statistics.geometric_mean, zip(*ratios, strict=True))
        print(f"\nJibe's time over Numba's, in geometric mean: {cold:.2f} cold, {warm:.2f} warm")
    print(*reports, sep="\n", file=sys.stderr)
    return bool(reports)


if __name__ == "__main__":
    sys.exit(main())
