"""How a kernel, its inputs and the peers' forms of it are declared."""

import importlib
import types
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

# Bytes of arguments and result at each size. The largest is twice a 32 MiB last-level cache.
SIZES = {"L1": 24 << 10, "L2": 512 << 10, "memory": 64 << 20}

# As a peer's form: the NumPy form, with `np` standing for `torch` or `jax.numpy`.
LIKE_NUMPY = object()


class LazyModule:
    """Imported on first use, so that a run without a peer does not wait for it to load."""

    def __init__(self, name):
        self._name = name

    def __getattr__(self, member):
        value = getattr(importlib.import_module(self._name), member)
        setattr(self, member, value)
        return value


torch = LazyModule("torch")
functional = LazyModule("torch.nn.functional")
jax = LazyModule("jax")
jnp = LazyModule("jax.numpy")
special = LazyModule("scipy.special")


def fitting(item_bytes, rank=1):
    """For each size, the `n` at which `n ** rank` items of these many bytes fill it."""
    return tuple(int((size / item_bytes) ** (1 / rank)) for size in SIZES.values())


@dataclass(frozen=True)
class Case:
    """One kernel. Jibe and Numba both compile `kernel`, which must leave its inputs unchanged."""

    kernel: Callable
    form: str  # "loop" or "expression"
    extents: tuple  # `n` at each size; given by hand where filling memory would take seconds
    inputs: Callable  # (random generator, n) -> arguments
    out: Callable | None = None  # arguments -> the array that `kernel` takes last, and fills
    numpy: Callable | None = None  # the peers take the arguments alone, and return the result
    torch: object = None
    jax: object = None
    adapt: Callable | None = None  # (peer, *arguments) -> arguments in the peer's own containers
    fastmath: bool = True
    parallel: bool = True  # False, for both, where Numba's `parallel` cannot broadcast
    compute_bound: bool = False
    stray_share: float = 0.0  # of a chaotic kernel's results, which rounding may change

    @property
    def name(self):
        return self.kernel.__name__

    @property
    def can_be_parallel(self):
        has_prange = "prange" in self.kernel.__code__.co_names
        return self.parallel and (self.form == "expression" or has_prange)

    def written_for(self, peer):
        """The function that a user of NumPy, PyTorch or JAX would call, or None."""
        function = getattr(self, peer)
        if function is not LIKE_NUMPY:
            return function
        library = importlib.import_module({"torch": "torch", "jax": "jax.numpy"}[peer])
        return types.FunctionType(self.numpy.__code__, {**self.numpy.__globals__, "np": library})


def loop(extents, inputs, **options):
    return lambda kernel: Case(kernel, "loop", extents, inputs, **options)


def expression(extents, inputs, **options):
    """The kernel is its own NumPy form and, unless others are given, PyTorch's and JAX's."""
    options = {"torch": LIKE_NUMPY, "jax": LIKE_NUMPY, **options}
    return lambda kernel: Case(kernel, "expression", extents, inputs, numpy=kernel, **options)


def vectors(count, dtype=np.float64):
    return lambda rng, n: [rng.random(n, dtype) + 0.5 for _ in range(count)]


def grids(count, rank=2, dtype=np.float64):
    return lambda rng, n: [rng.random((n,) * rank, dtype) for _ in range(count)]


def like_first(first, *_):
    return np.empty_like(first)


def interior(first, *_):
    return np.empty([extent - 2 for extent in first.shape], first.dtype)
