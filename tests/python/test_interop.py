"""Other libraries' arrays, through the buffer protocol and DLPack."""

import array
import ctypes
import struct
import sys
import weakref

import numpy as np
import pytest
from test_values import corner, identity, store

import jibe


def test_buffers():
    numbers = array.array("d", [1, 2])
    store(numbers, 5)
    assert numbers[0] == 5
    assert jibe.jit(lambda b: b[1])(b"abc") == ord("b")
    with pytest.raises((ValueError, jibe.TypingError), match="read-only"):
        store(b"abc", 1)


class Exporter:
    def __init__(self, wrapped, device=1):
        self.wrapped, self.device = wrapped, device

    def __dlpack__(self, **options):
        return self.wrapped.__dlpack__(**options)

    def __dlpack_device__(self):
        return self.device, 0


class LegacyExporter(Exporter):
    def __dlpack__(self):
        return self.wrapped.__dlpack__()


@pytest.mark.parametrize("exporter", [Exporter, LegacyExporter])
def test_dlpack(exporter):
    a = np.zeros(4)
    references = sys.getrefcount(a)
    store(exporter(a[::-1]), 2)
    assert a[3] == 2 and sys.getrefcount(a) == references

    result, original = identity(exporter(a)), weakref.ref(a)
    del a
    assert type(result) is np.ndarray and result[3] == 2 and original() is not None
    del result
    assert original() is None


def test_dlpack_keeps_read_only_and_refuses_other_devices():
    tensor = Made(flags=1)
    with pytest.raises((ValueError, jibe.TypingError), match="read-only"):
        store(tensor, 2)
    with pytest.raises(jibe.TypingError, match="not the CPU's"):
        store(Exporter(np.zeros(2), device=2), 2)


def test_pytorch_tensors():
    torch = pytest.importorskip("torch")
    tensor = torch.zeros(3, 2)
    store(tensor[:, 1], 4)
    assert tensor[0, 1] == 4 and corner(tensor.T + 1) == 1
    assert type(identity(tensor)) is np.ndarray
    with pytest.raises(jibe.TypingError, match="detach"):
        identity(torch.zeros(1, requires_grad=True))
    with pytest.raises(jibe.TypingError, match="resolve_neg"):
        identity(torch.tensor([1j]).conj().imag)
    with pytest.raises(jibe.TypingError, match="16 bits.*convert it"):
        identity(torch.zeros(1, dtype=torch.bfloat16))


def test_a_buffer_cannot_be_resized_under_a_view():
    numbers = bytearray(4)
    view = jibe.jit(lambda a: a[1:])(numbers)
    with pytest.raises(BufferError):
        numbers.extend(bytes(1000))
    del view
    numbers.extend(bytes(1000))


def test_an_immutable_array_whose_tensor_does_not_say_so_is_not_written():
    class Immutable(LegacyExporter, bytes):
        def __new__(cls, wrapped):
            return bytes.__new__(cls, wrapped)

    with pytest.raises((ValueError, jibe.TypingError), match="read-only"):
        store(Immutable(np.zeros(2, np.uint8)), 1)


def test_writes_never_go_to_an_exporters_copy():
    class Copying(Exporter):
        def __dlpack__(self, copy=None, **options):
            if copy is False:
                raise BufferError("it would have to be copied")
            return self.wrapped.copy().__dlpack__()

    with pytest.raises(jibe.TypingError, match="would have to be copied"):
        store(Copying(np.zeros(2)), 1)


class Made:
    """A versioned tensor of float64 whose deleter is written in Python, as `ctypes` allows.

    It must outlive the arrays that are made from it.
    """

    Deleter = ctypes.CFUNCTYPE(None, ctypes.c_void_p)
    new_capsule = ctypes.PYFUNCTYPE(ctypes.py_object, *3 * [ctypes.c_void_p])(
        ("PyCapsule_New", ctypes.pythonapi)
    )

    def __init__(self, length=2, major=1, flags=0, device=1, lanes=1):
        self.deletions, self.device = [], device
        self.deleter = self.Deleter(self.deletions.append)
        self.data, self.shape = np.arange(length + 1.0), np.array([length])
        self.struct = struct.pack(
            "IIPPQ PiiiBBHPPQ",
            *(major, 9, 0, ctypes.cast(self.deleter, ctypes.c_void_p).value, flags),
            *(self.data.ctypes.data if length else 0, device, 0, 1, 2, 64, lanes),
            *(self.shape.ctypes.data, 0, 8),
        )

    def __dlpack__(self, **options):
        return self.new_capsule(self.struct, b"dltensor_versioned", None)

    def __dlpack_device__(self):
        return self.device, 0


@pytest.mark.parametrize("device", [1, 3, 11])
def test_a_tensor_is_deleted_once_after_its_last_view(device):
    tensor = Made(device=device)
    view = identity(tensor)[1:]
    assert view.tolist() == [2] and not tensor.deletions
    del view
    assert len(tensor.deletions) == 1


def test_a_deleter_does_not_disturb_an_error():
    tensor = Made()
    with pytest.raises(IndexError):
        jibe.jit(lambda a: a[2])(tensor)
    assert len(tensor.deletions) == 1


def test_an_empty_tensor_with_no_data_stays_read_only():
    tensor = Made(length=0, flags=1)
    assert identity(tensor).shape == (0,)
    assert not identity(tensor).flags.writeable


@pytest.mark.parametrize(("option", "cause"), [("major", "version 2.9"), ("lanes", "2 lanes")])
def test_a_refused_tensor_names_the_cause_and_stays_its_producers(option, cause):
    tensor = Made(**{option: 2})
    with pytest.raises(jibe.TypingError, match=cause):
        identity(tensor)
    assert not tensor.deletions


def test_what_is_no_unused_capsule_is_refused():
    class Stale(Exporter):
        def __dlpack__(self, **options):
            return self.wrapped

    once = Stale(np.zeros(2).__dlpack__())
    identity(once)
    for exporter in once, Stale(np.zeros(2)):
        with pytest.raises(jibe.TypingError, match="not an unused tensor"):
            identity(exporter)
