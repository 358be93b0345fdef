"""Kernels in other processes."""

import math
import pickle
from math import sqrt

import numpy as np
import pytest
from retarget_cases import fixed

import jibe
from jibe import jit


def round_trip(value):
    return pickle.loads(pickle.dumps(value))


def test_an_importable_kernel_travels_by_name():
    assert round_trip(fixed) is fixed


def test_a_local_kernel_takes_what_it_uses():
    table, unused = np.arange(3.0), (x for x in ())

    def helper(n):
        return 0 if n == 0 else 1 + helper(n - 1)

    @jit("float32(int64, float64)", target="cpu")
    def kernel(i, scale=math.pi):
        """Doc."""
        return table[i] * scale + helper(i) + sqrt(4) + np.zeros(1, jibe.int8)[0] + fixed(i)

    copy = round_trip(round_trip(kernel))
    assert copy is not kernel and unused
    assert copy(2, 2.0) == kernel(2, 2.0) == copy.py_func(2, 2.0) and type(copy(2)) is np.float32
    assert (copy.__qualname__, copy.__doc__, copy.target) == (kernel.__qualname__, "Doc.", "cpu")
    with pytest.raises(IndexError) as raised:
        copy(3)
    assert str(raised.traceback[-1].statement).strip().startswith("return table[i]")


def test_overloads_travel_with_their_operator():
    def choose(x): ...

    jibe.overload(choose, target="cpu")(lambda x: 1)
    jibe.overload(choose, target="fast")(lambda x: 2)
    copy = round_trip(jit(lambda: choose(0)))
    with jibe.switch_target("fast"):
        assert copy() == 2
    assert copy() == 1


def test_compiled_text_travels():
    module = jibe.compile("def f(x): return x * k", globals={"k": 3})
    assert round_trip(module.f)(2) == 6


MAIN = """
    import sys
    import numpy as np
    import jibe

    OFFSET = 0

    def helper(x):
        return x * x + OFFSET

    @jibe.jit
    def total(a):
        s = 0.0
        for x in a:
            s += helper(x)
        return s

    @jibe.jit
    def at(a):
        return a[99]

    chunks = [np.arange(k, k + 3.0) for k in range(4)]
"""


@pytest.mark.parametrize("method", ["fork", "spawn", "forkserver"])
def test_multiprocessing(run_script, method):
    run_script(
        MAIN
        + """
    if __name__ == "__main__":
        import multiprocessing
        OFFSET = 1
        expected = [total(chunk) for chunk in chunks]
        assert expected == [(chunk**2 + 1).sum() for chunk in chunks]
        with multiprocessing.get_context(sys.argv[1]).Pool(2) as pool:
            assert pool.map(total, chunks) == expected
            try:
                pool.map(at, chunks)
            except IndexError as error:
                assert "script.py" in error.__notes__[0]
            else:
                sys.exit("no error came back")
    """,
        method,
    )


def test_dask_workers_compile_for_their_own_targets(run_script):
    run_script(
        MAIN
        + """
    def lanes(): ...
    jibe.overload(lanes, target="cpu")(lambda: 0)
    jibe.overload(lanes, target="x86-64-v2")(lambda: 2)

    if __name__ == "__main__":
        from distributed import Client, LocalCluster
        OFFSET = 1
        with (
            LocalCluster(n_workers=2, threads_per_worker=2, host="127.0.0.1",
                         dashboard_address="127.0.0.1:0") as cluster,
            Client(cluster) as client,
        ):
            assert client.gather(client.map(total, chunks)) == list(map(total, chunks))

            first, second = client.nthreads()
            client.run(jibe.set_default_target, "x86-64-v2", workers=[second])
            where = jibe.jit(lambda: lanes())
            answers = [client.submit(where, workers=[w], pure=False) for w in (first, second)]
            assert client.gather(answers) == [0, 2]
            assert isinstance(client.submit(at, chunks[0]).exception(), IndexError)
    """
    )


def test_an_annotated_kernel_keeps_its_python_function():
    @jit
    def scale(x: float, factor: int = 2) -> float:
        return x * factor

    assert pickle.loads(pickle.dumps(scale)).py_func(1.5) == 3
