"""The command line's .npy files, against those that NumPy writes and reads."""

import numpy as np
import pytest
from numpy.lib import format as npy

DTYPES = "b1 i1 i2 i4 i8 u1 u2 u4 u8 f4 f8 c8 c16".split()
SHAPES = [(), (0,), (5,), (2, 3), (1, 4), (2, 0, 3), (2, 3, 4), (1, 2) * 4]


@pytest.fixture(autouse=True)
def kernels(tmp_path):
    (tmp_path / "k.py").write_text(
        "def same(*arrays): return arrays\ndef views(a): return a.T, a[::-1, ::2], a[:0], a[1, 1]"
    )


def sample(dtype, shape, order):
    numbers = np.arange(np.prod(shape)).reshape(shape) * 37 % 101
    return np.array(numbers * (1 - 2j) if "c" in dtype else numbers, dtype, order=order)


def saved_results(run_command, tmp_path, count, *words):
    run_command("run", "k.py", *words, *(f"--out=out{i}.npy" for i in range(count)))
    for i in range(count):
        with open(tmp_path / f"out{i}.npy", "rb") as file:
            is_first = npy.read_magic(file) == (1, 0)
            assert is_first != ("乘".encode() in (tmp_path / f"out{i}.npy").read_bytes()[:200])
            (npy.read_array_header_1_0 if is_first else npy.read_array_header_2_0)(file)
            assert file.tell() % 64 == 0
        yield np.load(tmp_path / f"out{i}.npy")


@pytest.mark.parametrize("version", [(1, 0), (2, 0), (3, 0)])
@pytest.mark.parametrize("byte_order", "<>")
@pytest.mark.parametrize("order", "CF")
def test_arrays_come_back_as_they_were(version, byte_order, order, run_command, tmp_path):
    arrays = [sample(byte_order + dtype, (2, 3), order) for dtype in DTYPES]
    arrays += [sample(byte_order + "c8", shape, order) for shape in SHAPES]
    names = [f"in{i}.npy" for i in range(len(arrays))]
    for name, array in zip(names, arrays, strict=True):
        with open(tmp_path / name, "wb") as file:
            npy.write_array(file, array, version)
    results = saved_results(run_command, tmp_path, len(names), "same", *names)
    for array, result in zip(arrays, results, strict=True):
        native = array.astype(array.dtype.newbyteorder("="))
        np.testing.assert_array_equal(result, native, strict=True)
        assert result.flags.f_contiguous == array.flags.f_contiguous


def test_numpy_reads_views_and_numbers(run_command, tmp_path):
    a = sample("f4", (3, 5), "C")
    np.save(tmp_path / "a.npy", a)
    results = saved_results(run_command, tmp_path, 4, "views", "a.npy")
    for result, view in zip(results, [a.T, a[::-1, ::2], a[:0], a[1, 1]], strict=True):
        np.testing.assert_array_equal(result, view, strict=True)


RECORD = np.dtype(
    [("乘", "u1"), ("at", "f2", (2,)), ("in", [("a", "?"), ("t", "m8[h]")]), ("name", "U2")],
    align=True,
)


@pytest.mark.parametrize("dtype", ["f2", ">M8[ns]", "m8", "i1,f8", RECORD])
@pytest.mark.parametrize("order", "CF")
@pytest.mark.filterwarnings("ignore:Stored array in format")
def test_records_times_and_float16(dtype, order, run_command, tmp_path):
    a = np.arange(15).reshape(3, 5).astype(dtype, order)
    np.save(tmp_path / "a.npy", a)
    results = saved_results(run_command, tmp_path, 4, "views", "a.npy")
    for result, view in zip(results, [a.T, a[::-1, ::2], a[:0], a[1, 1]], strict=True):
        assert result.dtype.newbyteorder("<") == view.dtype.newbyteorder("<")
        assert result.shape == view.shape and np.all(result == view)


@pytest.mark.filterwarnings("ignore:Stored array in format")
def test_records_are_printed_field_by_field(run_command, tmp_path):
    np.save(tmp_path / "a.npy", np.array([(1, (0.5, 2), (True, 3), "a")], RECORD))
    assert run_command("run", "k.py", "same", "a.npy").strip() == (
        "({'乘': [1], 'at': [[0.5, 2.0]], 'in': {'a': [True], 't': timedelta64[h]([3])}, "
        "'name': U2([[97, 0, 0, 0, 0, 0, 0, 0]])},)"
    )


@pytest.mark.parametrize(
    "array, cause",
    [
        (np.zeros(2, np.longdouble), "'<f16'"),
        (np.zeros(2, "datetime64[10s]"), "'<M8[10s]'"),
        (np.array(["text"]), "'<U4'"),
        (np.array([None]), "'|O'"),
        (np.zeros(2, [("x", ">f8")]), "no field of the type '>f8'"),
        (np.zeros((1,) * 9), "more than 8 dimensions"),
    ],
)
@pytest.mark.filterwarnings("ignore:Stored array in format")
def test_other_arrays_are_refused_with_the_cause(array, cause, run_command, tmp_path):
    np.save(tmp_path / "a.npy", array)
    assert cause in run_command("run", "k.py", "same", "a.npy", status=1)


def test_an_archive_is_refused_as_one(run_command, tmp_path):
    with open(tmp_path / "a.npy", "wb") as file:
        np.savez(file, np.zeros(2))
    assert ".npz archive" in run_command("run", "k.py", "same", "a.npy", status=1)
