"""Runs TensorLy on Jibe: `python examples/tensorly_backend.py`.

Importing this module adds the back end "jibe" to TensorLy. Each of its functions is a `std::`
operator, so decompositions follow the current target and show up in modes.
"""

import numpy as np
import tensorly as tl
from tensorly.backend import core
from tensorly.decomposition import parafac, tucker

import jibe

std = jibe.ops.std


def to_jibe(value):
    if isinstance(value, Tensor):
        return value.view(np.ndarray)
    if isinstance(value, list | range) or type(value) is tuple:
        return tuple(to_jibe(item) for item in value)
    return value


def from_jibe(value):
    if isinstance(value, tuple):
        return tuple(from_jibe(item) for item in value)
    return value.view(Tensor) if isinstance(value, np.ndarray) else value


def call(name, *args, **kwargs):
    keywords = {keyword: to_jibe(value) for keyword, value in kwargs.items()}
    return from_jibe(getattr(std, name)(*to_jibe(args), **keywords))


class Tensor(np.ndarray):
    """TensorLy writes `a * b` and `a @ b` on its tensors, so those go to Jibe too."""

    REDUCTIONS = {np.add: "sum", np.multiply: "prod", np.maximum: "max", np.minimum: "min"}
    REDUCTIONS |= {np.logical_and: "all", np.logical_or: "any"}
    UNUSED = {"dtype": None, "where": True}  # NumPy's methods pass these when they mean nothing

    def __array_ufunc__(self, ufunc, method, *inputs, **kwargs):
        # Any other keyword is passed on, so Jibe obeys it or refuses it.
        for keyword, default in self.UNUSED.items():
            if keyword in kwargs and kwargs[keyword] is default:
                del kwargs[keyword]
        if "out" in kwargs:
            (kwargs["out"],) = kwargs["out"]
        if method == "__call__":
            return call(ufunc.__name__, *inputs, **kwargs)
        if method == "reduce" and ufunc in self.REDUCTIONS:
            return call(self.REDUCTIONS[ufunc], *inputs, **{"axis": 0} | kwargs)
        return NotImplemented


class RandomState:
    """A generator of Jibe's, with the methods that TensorLy expects of NumPy's."""

    def __init__(self, seed):
        self.state = std.check_random_state(seed)

    def __getattr__(self, name):
        if name not in ("random_sample", "rand", "randn", "normal", "uniform", "randint"):
            raise AttributeError(name)
        return lambda *args, **kwargs: call(name, *args, seed=self.state, **kwargs)


def as_index(item):
    """A slice travels as a tuple, and a list of positions as an array."""
    if isinstance(item, slice):
        return item.start, item.stop, item.step
    return np.asarray(item) if isinstance(item, list | tuple) else item


class JibeBackend(core.Backend, backend_name="jibe"):
    @staticmethod
    def tensor(data, dtype=None, **_):
        # A list would be compiled for, item by item, so NumPy reads it.
        return call("tensor", np.asarray(data), dtype)

    @staticmethod
    def is_tensor(candidate):
        return isinstance(candidate, np.ndarray)

    @staticmethod
    def context(tensor):
        return {"dtype": std.context(to_jibe(tensor))}

    @staticmethod
    def to_numpy(tensor):
        return std.to_numpy(to_jibe(tensor))

    @staticmethod
    def check_random_state(seed):
        is_generator = isinstance(seed, RandomState | np.random.RandomState)
        return seed if is_generator else RandomState(seed)

    @staticmethod
    def index_update(tensor, indices, values):
        items = indices if isinstance(indices, tuple) else (indices,)
        if any(item is ... for item in items):
            at = [item is ... for item in items].index(True)
            skipped = tensor.ndim - sum(item is not None for item in items) + 1
            items = items[:at] + (slice(None),) * skipped + items[at + 1 :]
        return call("index_update", tensor, tuple(map(as_index, items)), values)


OPERATORS = """
    abs all any arange argmax argmin argsort clip concatenate conj copy count_nonzero cumsum diag
    dot eigh eps eye flip kr kron log2 lstsq matmul max maximum mean min minimum moveaxis ndim ones
    partial_svd prod qr reshape shape sign solve sort sqrt stack sum svd tensordot trace transpose
    where zeros zeros_like
""".split()


def operator(name):
    return lambda *args, **kwargs: call(name, *args, **kwargs)


for name in OPERATORS + core.backend_basic_math:
    JibeBackend.register_method(name, operator(name))
for name in [*core.backend_types, "nan"]:
    JibeBackend.register_method(name, getattr(np, name))
tl.backend.BackendManager.available_backend_names.append("jibe")


def main():
    tl.set_backend("jibe")
    data = tl.random.random_cp((10, 15, 20), rank=4, full=True, random_state=1)
    estimates = {
        "CP": tl.cp_to_tensor(parafac(data, rank=4, n_iter_max=100)),
        "Tucker": tl.tucker_to_tensor(tucker(data, rank=[4, 4, 4])),
    }
    for method, estimate in estimates.items():
        print(f"{method}: relative error {tl.norm(data - estimate) / tl.norm(data):.1e}")


if __name__ == "__main__":
    main()
