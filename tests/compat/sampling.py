"""A pytest plugin that runs a suite in a fixed random order, and records each test's outcome.

COMPAT_SAMPLE names the outcomes of an earlier run, whose tests that passed are then the only ones
to run. Without it, the run ends after ten minutes, so that a longer suite is sampled.
"""

import json
import os
import random
import time

SEED, SECONDS = 0, 600

outcomes = {}
deadline = time.monotonic() + SECONDS


def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: item.nodeid)
    random.Random(SEED).shuffle(items)
    if sample := os.environ.get("COMPAT_SAMPLE"):
        with open(sample) as file:
            earlier = json.load(file)
        items[:] = [item for item in items if earlier.get(item.nodeid) == "passed"]


def pytest_runtest_logreport(report):
    if report.failed:
        crash = getattr(report.longrepr, "reprcrash", None)
        outcomes[report.nodeid] = f"failed: {crash.message if crash else report.longrepr}"
    elif report.when == "call":
        outcomes.setdefault(report.nodeid, report.outcome)


def pytest_runtest_teardown(item):
    if "COMPAT_SAMPLE" not in os.environ and time.monotonic() > deadline:
        item.session.shouldstop = "the sample is complete"


def pytest_sessionfinish():
    with open(os.environ["COMPAT_OUTCOMES"], "w") as file:
        json.dump(outcomes, file, indent=0)
