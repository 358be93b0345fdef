"""Loading and compiling a program of many functions. Time and memory should grow linearly."""

import argparse
import ctypes
import importlib
import json
import os
import py_compile
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from _program_generator import ENTRY_POINTS, LAYERS, source_of

import jibe

SIZES = (200, 500, 1_000, 2_000)
FORMS = ("decorated", "text")
TARGET_SIZE, MOST_SECONDS, MOST_MIB = 2_000, 10, 500
MOST_GROWTH = 1.5  # in cost per function, from the smallest program to the largest
MOST_FOR_SECOND_ENTRY = 0.2  # as a share of the first


class CacheStats(ctypes.Structure):
    _fields_ = (("hits", ctypes.c_uint64), ("misses", ctypes.c_uint64))


def cache_misses():
    library = ctypes.CDLL(os.path.join(jibe.get_library_dir(), "libjibe.so.0"))
    library.jibe_cache_get_stats.restype = CacheStats
    return library.jibe_cache_get_stats().misses


def peak_mib():
    """Unlike getrusage, this leaves out what the parent process held."""
    status = Path("/proc/self/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) / 1024


def run(entry_point):
    """What it returns, and then what it stores."""
    stored = np.zeros(16)
    return [float(entry_point(np.linspace(0.0, 1.0, 16), stored, 0.5, 0.25, 3, 3)), *stored]


def timed(function, *args):
    start = time.perf_counter()
    result = function(*args)
    return time.perf_counter() - start, result


def load(form, path):
    if form == "text":
        return jibe.compile(path.read_text(), file=str(path))
    sys.path.insert(0, str(path.parent))
    return importlib.import_module(path.stem)


def measure_here(form, path, *entry_points):
    figures = {"calls": [], "results": []}
    figures["load"], program = timed(load, form, Path(path))
    for name in entry_points:
        seconds, result = timed(run, getattr(program, name))
        figures["calls"].append(seconds)
        figures["results"].append(result)
        figures.setdefault("mib", peak_mib())
    print(json.dumps(figures | {"misses": cache_misses()}))


class Program:
    """A generated file, with the results that CPython gives for it."""

    def __init__(self, path, form, size, is_edited=False):
        self.path, self.form = path, form
        plain = source_of(size, None, is_edited)
        if form == "text":
            path.write_text(plain)
        else:
            path.write_text("import jibe\n\n\n" + source_of(size, "@jibe.jit", is_edited))
            py_compile.compile(path, doraise=True)  # so that the import only decorates
        functions = {}
        exec(plain, functions)
        self.expected = {name: run(functions[name]) for name in ENTRY_POINTS}

    def measure(self, entry_points, cache=None):
        """In a fresh process."""
        environment = {key: value for key, value in os.environ.items() if key != "JIBE_CACHE_DIR"}
        if cache:
            environment["JIBE_CACHE_DIR"] = str(cache)
        command = [sys.executable, __file__, "--measure", self.form, self.path, *entry_points]
        child = subprocess.run(command, env=environment, stdout=subprocess.PIPE, check=True)
        figures = json.loads(child.stdout)
        expected = [self.expected[name] for name in entry_points]
        if figures["results"] != expected:
            raise SystemExit(f"wrong result: {figures['results']}, not {expected}")
        return figures


def measure_and_print(form, size, with_edit):
    with tempfile.TemporaryDirectory() as folder:
        path, cache = Path(folder, "program.py"), Path(folder, "cache")
        program = Program(path, form, size)
        figures = program.measure(ENTRY_POINTS)
        first, second = figures["calls"]
        row = f"{form:10} {size:9} {figures['load']:8.3f} {first:9.2f} {figures['mib']:9.0f}"
        row += f" {second:9.3f}"
        if with_edit:
            cold = program.measure(ENTRY_POINTS[:1], cache)
            edited = Program(path, form, size, is_edited=True).measure(ENTRY_POINTS[:1], cache)
            row += f" {edited['calls'][0]:9.2f}   {edited['misses']} of {cold['misses']}"
    print(row, flush=True)
    return figures


def print_target(label, value, unit, most):
    verdict = "met" if value <= most else "MISSED"
    print(f"  {label:44} {value:8.2f} {unit:3}  target <= {most} {verdict}")


def print_targets(by_size):
    if figures := by_size.get(TARGET_SIZE):
        print_target(f"first call of {TARGET_SIZE}", figures["calls"][0], "s", MOST_SECONDS)
        print_target(f"peak memory of {TARGET_SIZE}", figures["mib"], "MiB", MOST_MIB)
        share = figures["calls"][1] / figures["calls"][0]
        print_target("second entry point against the first", share, "x", MOST_FOR_SECOND_ENTRY)
    smallest, largest = min(by_size), max(by_size)
    costs = {
        "load time": lambda size: by_size[size]["load"],
        "first call": lambda size: by_size[size]["calls"][0],
        "peak memory": lambda size: by_size[size]["mib"],
    }
    for name, cost in costs.items() if smallest < largest else ():
        growth = cost(largest) / largest / (cost(smallest) / smallest)
        print_target(f"growth in {name} per function", growth, "x", MOST_GROWTH)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", nargs="+", type=int, default=SIZES, help="numbers of functions")
    parser.add_argument("--forms", nargs="+", choices=FORMS, default=FORMS)
    parser.add_argument("--no-edit", action="store_true", help="leave the disk cache's runs out")
    parser.add_argument("--print", action="store_true", help="print the first program, and stop")
    parser.add_argument("--measure", nargs="+", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if min(options.sizes) < LAYERS:
        parser.error(f"a program needs a function for each of its {LAYERS} layers")
    if options.measure:
        return measure_here(*options.measure)
    if options.print:
        return print(source_of(options.sizes[0]), end="")
    print(
        f"{'form':10} {'functions':>9} {'load s':>8} {'first s':>9} {'peak MiB':>9} {'second s':>9}"
        + ("" if options.no_edit else f" {'edited s':>9}   cache misses")
    )
    for form in options.forms:
        sizes = sorted(options.sizes)
        print_targets({size: measure_and_print(form, size, not options.no_edit) for size in sizes})


if __name__ == "__main__":
    main()
