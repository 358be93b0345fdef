"""OpenBLAS inside a host: loading, threads, fork, exit and limits."""

import subprocess

import pytest


@pytest.mark.parametrize(
    ("file", "package", "call"),
    [("libopenblas.so.0", "libopenblas0", "dot(a, a)"), ("liblapacke.so.3", "liblapacke", "qr(a)")],
)
def test_a_library_that_does_not_load_is_named(run_script, tmp_path, file, package, call):
    (tmp_path / file).write_text("not a library")
    script = f"""
        import numpy as np
        import pytest
        import jibe

        a = np.eye(50)
        with pytest.raises(ImportError, match="Debian package {package} "):
            jibe.ops.std.{call}
        assert jibe.ops.std.det(a[:3, :3]) == 1
    """
    run_script(script, LD_LIBRARY_PATH=str(tmp_path))


def test_another_blas_in_the_process_gets_no_calls(run_script, tmp_path):
    (tmp_path / "rival.c").write_text("void dgemm_(void) { __builtin_trap(); }")
    subprocess.run(
        ["cc", "-shared", "-fPIC", "rival.c", "-o", "rival.so"], cwd=tmp_path, check=True
    )
    run_script("""
        import ctypes
        import numpy as np
        import jibe

        ctypes.CDLL("./rival.so", ctypes.RTLD_GLOBAL)
        a = np.random.default_rng(0).random((200, 200))
        assert np.allclose(np.matmul(*jibe.ops.std.qr(a)), a)
    """)


def test_threads_with_small_stacks(run_script):
    run_script("""
        import threading
        from concurrent.futures import ThreadPoolExecutor
        import numpy as np
        import jibe

        std = jibe.ops.std
        a = np.random.default_rng(0).random((200, 200))

        def work(_):
            std.det(a[:64, :64] * 1j)
            factor = std.cholesky(std.matmul(a, a.T))
            return std.matmul(std.inv(factor), factor)

        threading.stack_size(256 << 10)
        with ThreadPoolExecutor(3) as pool:
            assert np.allclose(list(pool.map(work, range(3))), np.eye(200))
    """)


def test_fork_while_other_threads_are_inside(run_script):
    run_script("""
        import os, threading
        import numpy as np
        import jibe

        std = jibe.ops.std
        a = np.random.default_rng(0).random((300, 300))
        started = threading.Barrier(3)

        def is_right():
            return np.abs(std.matmul(std.inv(a), a) - np.eye(300)).max() < 1e-6

        def keep_busy():
            is_right()
            started.wait()
            while is_right():
                pass
            os._exit(1)

        for _ in range(2):
            threading.Thread(target=keep_busy, daemon=True).start()
        started.wait()
        for _ in range(5):
            if not (child := os.fork()):
                os._exit(not is_right())
            assert os.waitpid(child, 0)[1] == 0
    """)


def test_exit_while_other_threads_are_inside(run_script):
    done = run_script("""
        import ctypes, threading
        import numpy as np
        import jibe

        a, started = np.ones((1200, 1200)), threading.Barrier(4)

        def keep_busy():
            started.wait()
            while True:
                jibe.ops.std.matmul(a, a)

        jibe.ops.std.matmul(a[:50, :50].copy(), a[:50, :50].copy())
        for _ in range(3):
            threading.Thread(target=keep_busy, daemon=True).start()
        started.wait()
        ctypes.CDLL(None).usleep(50_000)
        ctypes.CDLL(None).exit(0)
    """)
    assert done.stderr == ""


def test_more_callers_than_it_has_buffers(run_script):
    done = run_script("""
        import threading
        from concurrent.futures import ThreadPoolExecutor
        import numpy as np
        import jibe

        a, count = np.ones((150, 150)), 700
        together = threading.Barrier(count)

        def work(_):
            together.wait()
            return jibe.ops.std.matmul(a, a + 1)[0, 0]

        jibe.ops.std.matmul(a, a)
        with ThreadPoolExecutor(count) as pool:
            assert set(pool.map(work, range(count))) == {300}
    """)
    assert done.stdout + done.stderr == ""


def test_too_little_address_space_is_an_error(run_script):
    run_script("""
        import resource
        import numpy as np
        import pytest
        import jibe

        def leave(mebibytes):
            used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
            resource.setrlimit(resource.RLIMIT_AS, (used + (mebibytes << 20), -1))

        a = np.ones((300, 300))
        jibe.ops.std.matmul(a[:2, :2].copy(), a[:2, :2].copy())
        for _ in "before loading", "after":
            leave(100)
            with pytest.raises(MemoryError, match="OpenBLAS needs"):
                jibe.ops.std.matmul(a, a)
            leave(100_000)
            assert jibe.ops.std.matmul(a, a)[0, 0] == 300
    """)
