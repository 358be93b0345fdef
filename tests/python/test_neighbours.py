"""Jibe beside other packages."""

import importlib.util
from pathlib import Path

import pytest

USE = {
    "jibe": "import jibe\nwith jibe.switch_target('custom_cpu'):\n"
    "    assert jibe.jit(lambda x: math.sin(x) + 2)(0.0) == 2",
    "numba": "import numba; assert numba.njit(lambda x: math.exp(x) + 2)(0.0) == 3",
    # This part of PyTorch loads Triton, which has an LLVM of its own.
    "torch": "import torch._dynamo; assert (torch.ones(64, 64) @ torch.ones(64)).sum() > 0",
}


@pytest.mark.parametrize("step", [1, -1], ids=["jibe first", "jibe last"])
@pytest.mark.parametrize("other", ["numba", "torch"])
def test_imports_and_runs_beside(run_script, other, step):
    if not importlib.util.find_spec(other):
        pytest.skip(f"{other} is not installed")
    run_script("\n".join(["import math", *[USE["jibe"], USE[other]][::step] * 2]))


# How each package's own LLVM gets into the process, and then does some work.
OTHER_LLVMS = {
    "llvmlite": ("llvmlite/binding/libllvmlite*.so", USE["numba"]),
    "triton": (
        "triton/_C/libtriton*.so",
        "from triton._C.libtriton import llvm; llvm.init_targets(); llvm.context()",
    ),
}


@pytest.mark.parametrize("step", [1, -1], ids=["jibe first", "jibe last"])
@pytest.mark.parametrize("other", OTHER_LLVMS)
def test_compiles_beside_an_llvm_whose_symbols_are_global(run_script, other, step):
    if not (spec := importlib.util.find_spec(other)):
        pytest.skip(f"{other} is not installed")
    pattern, use = OTHER_LLVMS[other]
    (library,) = Path(spec.origin).parent.parent.glob(pattern)
    theirs = f"ctypes.CDLL({str(library)!r}, ctypes.RTLD_GLOBAL)\n{use}"
    run_script(
        "\n".join(["import ctypes, math", *[USE["jibe"], theirs][::step] * 2]), JIBE_DEBUG="1"
    )


def test_a_numba_file_ports_by_its_import(run_script):
    source = """
        import numpy as np
        import PACKAGE as nb
        from PACKAGE import njit, prange, types

        @njit(nb.f8(nb.f8[:], nb.i8), fastmath=True, nogil=True, parallel=True)
        def strided_sum(a, step):
            s = 0.0
            for i in prange(len(a) // step):
                s += a[i * step]
            return s

        @nb.jit("int32[:](int64)", nopython=True, locals={"k": types.uint8})
        def ramp(n):
            out = np.zeros(n, nb.int32)
            for i in range(n):
                k = i + 1
                out[i] = k
            return out

        print(strided_sum(np.arange(10.0), 2), repr(ramp(3)))
    """
    ours, theirs = (run_script(source.replace("PACKAGE", name)) for name in ("jibe", "numba"))
    assert ours.stdout == theirs.stdout == "20.0 array([1, 2, 3], dtype=int32)\n"


def test_ipython_cells(run_script, tmp_path):
    done = run_script(
        r"""
        from IPython.core.interactiveshell import InteractiveShell
        shell = InteractiveShell.instance(colors="nocolor")
        def cell(text):
            outcome = shell.run_cell(text, store_history=True)
            outcome.raise_error()
            return outcome.result

        cell("import jibe, numpy as np\nK = 1")
        cell("def helper(x):\n    return x + K")
        assert cell("%time pass\n@jibe.jit\ndef f(x):\n    return helper(x)\nf(1)") == 2
        assert cell("K = 10\nf(1)") == 11
        assert cell("def helper(x): return -x\nf(1)") == -1
        assert cell("import asyncio\nawait asyncio.sleep(0)\njibe.jit(lambda: K)()") == 10
        cell("@jibe.jit\ndef at(a):\n    return a[3]  # the faulty line")
        assert isinstance(shell.run_cell("at(np.zeros(1))").error_in_exec, IndexError)
        """,
        IPYTHONDIR=str(tmp_path),
    )
    assert "----> 3     return a[3]" in done.stdout


def test_importing_starts_no_thread(run_script):
    run_script("""
        import os, numpy
        before = len(os.listdir("/proc/self/task"))
        import jibe
        assert len(os.listdir("/proc/self/task")) == before
    """)
