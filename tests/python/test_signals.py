"""Ctrl-C and other signals, while a kernel runs. Each test has a process of its own."""

import signal
import subprocess
import sys
import textwrap

import pytest

KERNELS = """
import os, signal, threading, time
import numpy as np
import jibe

@jibe.jit
def spin(state):
    while state[1] == 0:
        state[0] += 1
        state[2:] = np.sort(state[2:])  # a call, so that each turn reads memory again

@jibe.jit(parallel=True)
def spin_in_one_iteration(state):
    state[0] = 1
    total = 0
    for i in jibe.prange(10**6):
        k = 3 if i == 6 * 10**5 else 1
        while k > 1:
            k |= 2
        total += k
    return total

def once_running(action):
    state = np.zeros(4, np.int64)
    def wait():
        while state[0] == 0:
            time.sleep(0.001)
        action()
    threading.Thread(target=wait).start()
    return state

def raises(expected, kernel, number=signal.SIGINT):
    try:
        kernel(once_running(lambda: os.kill(os.getpid(), number)))
    except expected:
        return True

signal.signal(signal.SIGINT, signal.default_int_handler)
"""


@pytest.fixture
def check(run_script):
    return lambda source: run_script(KERNELS + textwrap.dedent(source))


def test_ctrl_c_stops_a_kernel_each_time(check):
    check("""
        for kernel in spin, spin_in_one_iteration, spin:
            assert raises(KeyboardInterrupt, kernel)
        assert jibe.jit(lambda n: n + 1)(1) == 2
    """)


def test_a_handler_raises_its_own_exception(check):
    check("""
        def time_out(*_):
            raise TimeoutError
        signal.signal(signal.SIGUSR1, time_out)
        assert raises(TimeoutError, spin, signal.SIGUSR1)
        assert raises(TimeoutError, spin_in_one_iteration, signal.SIGUSR1)
    """)


def test_a_handler_that_returns_lets_the_kernel_finish(check):
    check("""
        def finish(*_):
            state[1] = jibe.jit(lambda: 7)()
        signal.signal(signal.SIGINT, finish)
        state = once_running(lambda: os.kill(os.getpid(), signal.SIGINT))
        spin(state)
        assert state[1] == 7
    """)


def test_a_kernel_on_another_thread_goes_on(check):
    check("""
        other = np.zeros(4, np.int64)
        worker = threading.Thread(target=spin, args=[other])
        worker.start()
        assert raises(KeyboardInterrupt, spin)
        seen = other[0]
        while other[0] == seen and worker.is_alive():
            time.sleep(0.001)
        assert worker.is_alive()
        other[1] = 1
    """)


def test_both_sides_of_a_fork_can_be_interrupted(check):
    check("""
        assert raises(KeyboardInterrupt, spin)
        child = os.fork()
        stopped = raises(KeyboardInterrupt, spin)
        if child == 0:
            os._exit(0 if stopped else 1)
        assert stopped and os.waitpid(child, 0)[1] == 0
    """)


def test_ctrl_c_ends_the_command_line(tmp_path):
    file = tmp_path / "spin.py"
    file.write_text("def step(n): return n | 1\ndef spin(n):\n    while n:\n        n = step(n)\n")
    with subprocess.Popen(
        [sys.executable, "-m", "jibe", "run", file, "spin", "1", "--trace"],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        assert any(b"step" in line for line in process.stdout)
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == -signal.SIGINT
