"""What a tensor library such as TensorLy asks of a back end, beyond NumPy's functions."""

import numpy as np

from jibe import primitives as p
from ops.numpy.linalg.solvers import _adjoint, _inexact_type
from ops.numpy.making import _is_fortran
from ops.numpy.random.generators import _any_sfc64, _generator


def tensor(data, dtype=None):
    """A new array from an array, a number, or nested lists."""
    return np.array(data, dtype)


def is_tensor(candidate):
    """Whether it is an array."""
    return p.kind(candidate) == "array"


def context(a):
    """The element type of `a`, to pass as `dtype` when making more like it."""
    return a.dtype


def to_numpy(a):
    """A copy that shares no memory with `a`."""
    return np.array(a)


def eps(dtype):
    """The distance from 1 to the next number of a float or complex type."""
    return np.finfo(dtype).eps


def _subscript(indices):
    """A host has no slices to pass, so a tuple among the indices stands for one."""
    if p.kind(indices) != "tuple":
        return indices
    items = ()
    for item in indices:
        items += (slice(*item) if p.kind(item) == "tuple" else item,)
    return items


def index(a, indices):
    """`a[indices]`, where an item `(start, stop)` or `(start, stop, step)` is a slice."""
    return a[_subscript(indices)]


def index_update(a, indices, values):
    """Writes `values` to `index(a, indices)` in place, and gives `a`."""
    a[_subscript(indices)] = values
    return a


def kr(matrices, weights=None, mask=None):
    """The Khatri-Rao product: the Kronecker product of each column, times its weight."""
    if p.kind(matrices) != "tuple" or len(matrices) == 0:
        p.refuse("kr takes a tuple or list of matrices, not {}", matrices)
    for matrix in matrices:
        if matrix.ndim != 2 or matrix.shape[1] != matrices[0].shape[1]:
            raise ValueError("kr needs matrices that all have the same number of columns")
    product = matrices[0] * (True if weights is None else np.reshape(weights, (1, -1)))
    for matrix in matrices[1:]:
        pairs = product[:, None] * matrix
        product = np.reshape(pairs, (len(product) * len(matrix), pairs.shape[2]))
    return product if mask is None else product * np.reshape(mask, (-1, 1))


def _one_matrix(a):
    if a.ndim != 2:
        p.fail(ValueError, "expected a matrix, not an array of {} dimensions", a.ndim)
    return a


def _triplet_count(matrix, wanted):
    if wanted is None:
        return min(matrix.shape)
    if wanted < 0:
        raise ValueError("n_eigenvecs cannot be negative")
    return int(wanted)


def partial_svd(matrix, n_eigenvecs=None):
    """`U`, `S` and `Vh` for the `n_eigenvecs` largest singular values."""
    count = _triplet_count(_one_matrix(matrix), n_eigenvecs)
    left, values, right = np.linalg.svd(matrix, count > min(matrix.shape))
    return np.array(left[:, :count]), np.array(values[:count]), np.array(right[:count])


def randomized_range_finder(A, n_dims, n_iter=2, random_state=None):
    """Orthonormal columns that nearly span the `n_dims` strongest directions of `A`'s range."""
    matrix = p.store(np.asarray(_one_matrix(A), _inexact_type(A)))
    probes = np.random.randn(matrix.shape[1], n_dims, seed=random_state, dtype=matrix.dtype)
    basis = np.linalg.qr(matrix @ probes).Q
    for _ in range(n_iter):
        basis = np.linalg.qr(matrix @ np.linalg.qr(_adjoint(_adjoint(basis) @ matrix)).Q).Q
    return basis


def randomized_svd(matrix, n_eigenvecs=None, n_oversamples=5, n_iter=2, random_state=None):
    """An estimate of `partial_svd` from a random projection, far cheaper when few are wanted."""
    count = _triplet_count(_one_matrix(matrix), n_eigenvecs)
    if n_oversamples < 0:
        raise ValueError("n_oversamples cannot be negative")
    n_dims = min(count + n_oversamples, *matrix.shape)
    basis = randomized_range_finder(matrix, n_dims, n_iter, random_state)
    left, values, right = partial_svd(_adjoint(basis) @ matrix, min(count, n_dims))
    return basis @ left, values, right


def flatten(a, order="C"):
    """A copy of the elements in one row."""
    return p.view(np.copy(a.T if _is_fortran(order) else a, "C"), (a.size,))


def check_random_state(seed=None):
    """`seed` if it is a generator, or an SFC64 state from that integer or from `np.random`."""
    return _any_sfc64() if seed is None else _generator(seed)
