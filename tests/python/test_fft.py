"""np.fft beside NumPy's."""

import ctypes
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from beside_numpy import assert_same, layouts, sample

import jibe

PACKAGE = Path(jibe._core.__file__).parent


def check(name, *args, **kwargs):
    actual = getattr(jibe.ops.numpy.fft, name)(*args, **kwargs)
    expected = getattr(np.fft, name)(*args, **kwargs)
    assert (actual.dtype, actual.shape) == (expected.dtype, expected.shape)
    allowed = 32 * np.finfo(expected.dtype).eps * np.abs(expected).max(initial=1)
    np.testing.assert_allclose(actual, expected, rtol=0, atol=allowed)


@pytest.mark.parametrize("name", ["fft", "ifft", "rfft", "irfft", "hfft", "ihfft"])
def test_one_axis(name):
    takes_complex = name not in ("rfft", "ihfft")
    for dtype in "f8", "c8" if takes_complex else "f4":
        for length in 2, 3, 16, 30, 257:
            check(name, sample(dtype, length))
    cube = sample("c16" if takes_complex else "i2", (3, 6, 5))
    for n in 1, 4, 7, 20:
        check(name, cube, n, 1, "ortho")
        check(name, layouts(cube)[2], n, axis=0, norm="forward")
    check(name, cube[:0], 4, 1, "ortho")


@pytest.mark.parametrize("name", ["fft", "ifft", "rfft", "irfft"])
def test_several_axes(name):
    cube = sample("f4" if name == "rfft" else "c16", (3, 6, 5))
    check(name + "2", cube)
    check(name + "n", cube)
    for s in (4, 9), (-1, 2), (7, -1):
        check(name + "n", cube, s, (2, 0), "ortho")


def test_frequencies_and_shifts():
    for n in 1, 2, 7, 8:
        for name in "fftfreq", "rfftfreq":
            assert_same(getattr(jibe.ops.std, name)(n, 0.3), getattr(np.fft, name)(n, 0.3))
    for name in "fftshift", "ifftshift":
        for axes in None, 1:
            a = sample("i8", (4, 5))
            assert_same(getattr(jibe.ops.std, name)(a, axes), getattr(np.fft, name)(a, axes))


def test_in_a_kernel_on_several_threads():
    @jibe.jit
    def circular(a, b):
        return np.fft.irfft(np.fft.rfft(a) * np.fft.rfft(b, len(a)), len(a), out=np.empty(len(a)))

    def agrees(length):
        a = sample("f8", length)
        return np.allclose(circular(a, np.array([0.0, 1.0])), np.roll(a, 1))

    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(agrees, [*range(2, 60)] * 5))


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        ("fft(a, 0)", ValueError, "data points"),
        ("fft(a[:0])", ValueError, "data points"),
        ("irfft(a[:1])", ValueError, "data points"),
        ("fft(a, 2 ** 60)", (MemoryError, ValueError), ""),
        ("fft(a, 2.0)", jibe.TypingError, "must be an integer"),
        ("fft(a, axis=1)", ValueError, "out of bounds"),
        ("fft(a, norm='unit')", jibe.TypingError, "norm must be"),
        ("rfft(a * 1j)", jibe.TypingError, "takes real numbers"),
        ("fftn(a, (2, 2), (0,))", ValueError, "different lengths"),
    ],
)
def test_bad_arguments(call, error, message):
    kernel = jibe.compile(f"import numpy as np\ndef f(a): return np.fft.{call}").f
    with pytest.raises(error, match=message or None):
        kernel(np.ones(4))


def test_the_library_is_opened_late_and_running_out_of_memory_is_an_error():
    program = """
import resource, jibe, numpy as np, pytest
jibe.ops.std.sum(np.ones(2))
assert "jibe_fft" not in open("/proc/self/maps").read()
jibe.ops.std.fft(np.ones(2), 2)
used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + 2**25, -1))
with pytest.raises(MemoryError, match="out of memory"):
    jibe.ops.std.fft(np.ones(2), 1_000_003)  # the result fits, and a prime's plan does not
"""
    subprocess.run([sys.executable, "-c", program], check=True)


def test_a_library_that_is_built_ahead_of_time(tmp_path):
    source = "import numpy as np\ndef mean(n): return np.fft.rfft(np.arange(n))[0].real / n"
    (tmp_path / "dsp.py").write_text(source)
    command = [PACKAGE / "bin/jibe", "build", "dsp.py", "mean(int)", "-o", "libdsp.so"]
    subprocess.run(command, cwd=tmp_path, check=True)
    shutil.copy(PACKAGE / "lib/jibe_fft.so", tmp_path)
    result = ctypes.c_double()
    mean = ctypes.CDLL(tmp_path / "libdsp.so").dsp_mean
    assert mean(ctypes.c_int64(5), ctypes.byref(result)) == 0
    assert result.value == 2.0
