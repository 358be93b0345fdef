"""Judging cases in another process, so that a crash or a hang is one more verdict."""

import multiprocessing
import os
import signal
import traceback
from unittest import mock

from .compare import Verdict, judge

PATIENCE = 120  # seconds, for a case that takes a fraction of one

# The C library then scribbles on new and freed memory, so that reading either changes a result.
SCRIBBLING = {"GLIBC_TUNABLES": "glibc.malloc.perturb=165:glibc.malloc.tcache_count=0"}


def serve(connection, judge):
    connection.send("ready")
    while True:
        try:
            case = connection.recv()
        except EOFError:
            return
        try:
            connection.send(judge(case))
        except Exception as error:
            connection.send(Verdict(f"unexpected {type(error).__name__}", traceback.format_exc()))


class Worker:
    """A judge, for a `with` block. Its process starts when first needed, and after each death."""

    def __init__(self, judge=judge, patience=PATIENCE):
        self.judge, self.patience = judge, patience
        self.process = None

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        if self.process:
            self.stop()

    def start(self):
        context = multiprocessing.get_context("spawn")
        self.connection, other_end = context.Pipe()
        self.process = context.Process(target=serve, args=(other_end, self.judge), daemon=True)
        with mock.patch.dict(os.environ, SCRIBBLING):
            self.process.start()
        other_end.close()
        self.connection.recv()

    def stop(self):
        process, self.process = self.process, None
        process.kill()
        process.join()
        self.connection.close()

    def __call__(self, case):
        if not self.process:
            self.start()
        try:
            self.connection.send(case)
            if self.connection.poll(self.patience):
                return self.connection.recv()
            verdict = Verdict("hang", f"no answer in {self.patience} s")
        except (EOFError, ConnectionError):
            self.process.join()
            status = self.process.exitcode
            cause = signal.Signals(-status).name if status < 0 else f"exit status {status}"
            verdict = Verdict("crash", cause)
        self.stop()
        return verdict
