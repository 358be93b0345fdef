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
    view = jibe.jit(lambda a: np.asarray(a)[1:])(numbers)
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


def test_a_global_tensor_that_moves_or_changes_its_layout():
    torch = pytest.importorskip("torch")
    weights = torch.ones(300, 200)

    class Holder:
        tensor = weights

    held = ((weights,), [weights], torch.return_types.max((weights, weights)))
    nested, listed, fields = held
    kernels = [
        jibe.jit(lambda: weights.copy()),
        jibe.jit(lambda: Holder.tensor.copy()),
        jibe.jit(lambda w=weights: w.copy()),
        jibe.jit(lambda: nested[0].copy()),
        jibe.jit(lambda: listed[0].copy()),
        jibe.jit(lambda: fields[1].copy()),
    ]
    changes = (
        lambda: None,
        lambda: weights.resize_(900, 400),
        weights.t_,
        lambda: setattr(weights, "data", torch.empty(5, 7)),
        lambda: weights.set_(torch.empty(7, 9)),
        lambda: setattr(weights, "data", weights.view(torch.int32)),
        lambda: weights.unsqueeze_(0),
        weights.share_memory_,
    )
    for change in changes:
        change()
        weights.random_(100)
        for kernel in kernels:
            np.testing.assert_array_equal(kernel(), weights.clone().numpy(), strict=True)


@pytest.mark.parametrize(
    "change", [lambda t: t.requires_grad_(), lambda t: t.untyped_storage().resize_(0)]
)
def test_a_global_tensor_that_can_no_longer_be_read(change):
    weights = pytest.importorskip("torch").ones(3)
    total = jibe.jit(lambda: weights.sum())
    assert total() == 3
    change(weights)
    with pytest.raises(jibe.TypingError, match="weights"):
        total()


@pytest.mark.parametrize("is_global", [False, True])
def test_a_returned_view_holds_a_tensors_memory(is_global):
    torch = pytest.importorskip("torch")
    tensor = torch.ones(1 << 24)
    view = jibe.jit(lambda: tensor[1:])() if is_global else jibe.jit(lambda t: t[1:])(tensor)
    view[0] = 5
    assert tensor[1] == 5
    with pytest.raises(RuntimeError, match="not resizable"):
        tensor.detach().resize_(1 << 25)
    tensor.data = torch.zeros(1)
    assert (view[0], view[-1]) == (5, 1)


def test_a_global_exporter_that_gives_other_memory():
    exporter = Exporter(np.ones(3))
    total = jibe.jit(lambda: exporter.sum())
    assert total() == total() == 3
    exporter.wrapped = np.ones(5)
    assert total() == 5


def test_a_global_buffer_that_moves_or_is_released():
    numbers, view = (ctypes.c_double * 4)(1), memoryview(np.ones(1))
    first = jibe.jit(lambda: numbers[0] + view[0])
    assert first() == 2
    ctypes.resize(numbers, 32)
    numbers[0] = 2
    assert first() == 3
    view.release()
    with pytest.raises(jibe.TypingError, match="released"):
        first()


@pytest.mark.parametrize("make", [bytearray, lambda data: array.array("B", data)])
def test_a_global_buffer_cannot_be_resized_under_a_kernel(make):
    numbers = make(b"\1")
    first = jibe.jit(lambda: numbers[0])
    assert first() == 1
    with pytest.raises(BufferError):
        numbers.extend(bytes(1000))


def can_be_made_writable(a):
    a.setflags(write=False)
    try:
        a.setflags(write=True)
    except ValueError:
        return False
    return True


def frozen(a):
    a.setflags(write=False)
    return a


@pytest.mark.parametrize(
    "function",
    [
        lambda a: a + 1,
        lambda a: a[:0] + 1,
        lambda a: (a + 1)[::-1],
        lambda a: np.broadcast_to(a + 1, (2, 3)),
        lambda a: a[1:],
        lambda a: np.broadcast_to(a, (2, 3)),
    ],
)
@pytest.mark.parametrize(
    "make", [np.ones, lambda n: frozen(np.ones(n)), lambda n: np.frombuffer(bytes(8 * n))]
)
def test_a_result_can_be_made_writable_where_numpys_can(function, make):
    kernel, a = jibe.jit(function), make(3)
    expected = can_be_made_writable(function(a))
    for result in kernel(a), jibe.jit(lambda: kernel(a))(), jibe.jit(lambda: (kernel(a), 0))()[0]:
        assert can_be_made_writable(result) == expected


def test_a_view_of_an_exporter_is_writable_only_if_that_is():
    tensors = Made(), Made(flags=1)
    for writable, read_only in tensors, (bytearray(2), memoryview(bytes(2))):
        for kernel in identity, jibe.jit(lambda a: a[1:]):
            assert can_be_made_writable(kernel(writable))
            assert not can_be_made_writable(kernel(read_only))
