"""Products of vectors and matrices."""

import numpy as np

from jibe import jit
from jibe import primitives as p
from ops.numpy.elementwise.operands import _into, _is_complex, _is_inexact, _wide_type
from ops.numpy.views import _along, _constant_axes, _other_axes, _product_of

# Up to this many real multiplications, a loop is done before a call to BLAS would be.
MOST_IN_A_LOOP = 2048
BLAS_INDEX_LIMIT = 2**31


def _check_inner_sizes(left, right):
    if left != right:
        p.fail(ValueError, "shapes are not aligned: {} columns meet {} rows", left, right)


def _dot_vectors(a, b):
    _check_inner_sizes(len(a), len(b))
    dtype = np.result_type(a, b)
    return np.any(a & b) if dtype == np.bool_ else np.sum(a * b, dtype=dtype)


@jit(boundscheck=False)
def _unite_rows(united, chosen, rows):
    """The `or` of the chosen rows of Booleans, in growing batches until it is true throughout."""
    united[...] = False
    start, is_full = 0, False
    while start < len(rows) and not is_full:
        stop, full = p.minimum(4 * start + 4, len(rows)), np.uint8(1)
        for j in p.lanes(len(united)):
            found = united[j]
            for k in range(start, stop):
                found |= chosen[k] & rows[k, j]
            united[j] = found
            full &= found
        start, is_full = stop, full != 0


@jit(boundscheck=False)
def _share_any(left, right):
    """Whether two vectors of Booleans are both true somewhere."""
    start, found = 0, np.bool_(False)
    while start < len(left) and not found:
        stop = p.minimum(4 * start + 64, len(left))
        for k in p.lanes(start, stop):
            found |= left[k] & right[k]
        start = stop
    return found


@jit(boundscheck=False)
def _multiply_along_rows(product, a, b):
    """Each lane sums one element of the product, which suits a `b` in C order."""
    if product.dtype == np.bool_:
        for i in range(product.shape[0]):
            _unite_rows(product[i], a[i], b)
        return
    for i in range(product.shape[0]):
        for j in p.lanes(0, product.shape[1]):
            total = _zero_total(product, a, b)
            for k in range(a.shape[1]):
                total += a[i, k] * b[k, j]
            product[i, j] = total


@jit(boundscheck=False)
def _multiply_along_inner(product, a, b):
    """The lanes share each sum, which suits a `b` whose columns are contiguous."""
    for i in range(product.shape[0]):
        for j in range(product.shape[1]):
            if product.dtype == np.bool_:
                product[i, j] = _share_any(a[i], b[:, j])
                continue
            total = _zero_total(product, a, b)
            for k in p.lanes(0, a.shape[1]):
                total += a[i, k] * b[k, j]
            product[i, j] = total


def _has_gaps(matrix):
    return matrix.itemsize not in matrix.strides


def _zero_total(product, a, b):
    """Only a matrix with gaps can bring a long sum to the loops."""
    has_gaps = _has_gaps(a) or _has_gaps(b)
    is_short = p.is_constant(has_gaps) and not has_gaps
    return p.cast(0, product.dtype if is_short else _wide_type(product.dtype))


def _suits_blas(product, a, b):
    if not _is_inexact(product):
        return False
    # BLAS would need a copy of such a matrix, which costs more than its product with a vector.
    if (product.shape[1] == 1 and _has_gaps(a)) or (len(product) == 1 and _has_gaps(b)):
        return False
    cost = float(product.size) * len(b) * (4 if product.dtype.kind == "c" else 1)
    return cost > MOST_IN_A_LOOP and product.shape[1] < BLAS_INDEX_LIMIT


@jit(boundscheck=False)
def _multiply_stacks(product, a, b, multiply):
    if product.ndim > 2:
        for i in range(len(product) if product.size else 0):
            _multiply_stacks(product[i], a[i], b[i], multiply)
    elif _suits_blas(product, a, b):
        p.runtime("multiply_matrices", product, p.readonly(a), p.readonly(b))
    elif product.size:
        multiply(product, a, b)


def _multiply_transposes(product, a, b):
    _multiply_along_rows(product.T, b.T, a.T)


def _choose_loops(a, b):
    """The loop nest that reads memory in order."""
    if b.ndim == 1:
        return _multiply_transposes if p.prefers_fortran(a) else _multiply_along_inner
    if b.ndim == 2 and p.prefers_fortran(b):
        by_columns = a.ndim == 2 and p.prefers_fortran(a)
        return _multiply_transposes if by_columns else _multiply_along_inner
    return _multiply_along_rows


def _broadcast_stack(a, stack):
    return p.broadcast(a, (*stack, *a.shape[-2:])) if len(stack) else a


def _common_stack(a, b):
    """The shape that the axes before the last two broadcast to."""
    return np.broadcast_shapes(a.shape[:-2], b.shape[:-2])


def _stored_as(a, dtype):
    return p.store(a if a.dtype == dtype else np.array(a, dtype))


def _product_into(product, out):
    if p.kind(out) == "array" and out.shape != product.shape:
        raise ValueError("`out` does not have the shape of the product")
    return _into(product, out)


def matmul(x1, x2, out=None):
    """The matrix product, with vectors as rows or columns and leading axes as stacks."""
    a, b = np.asarray(x1), np.asarray(x2)
    if a.ndim == 0 or b.ndim == 0:
        raise ValueError("matmul needs arrays with at least one dimension; use * for a scalar")
    dtype = np.result_type(a, b)
    # Real vectors are as fast in a loop, which also fuses with whatever computes them.
    if a.ndim == 1 and b.ndim == 1 and (dtype.kind != "c" or 4 * len(a) <= MOST_IN_A_LOOP):
        return _product_into(_dot_vectors(a, b), out)
    a, b = _stored_as(a, dtype), _stored_as(b, dtype)
    left, right = a[None] if a.ndim == 1 else a, b[:, None] if b.ndim == 1 else b
    _check_inner_sizes(left.shape[-1], right.shape[-2])
    stack = _common_stack(left, right)
    product = p.allocate((*stack, left.shape[-2], right.shape[-1]), dtype)
    left, right = _broadcast_stack(left, stack), _broadcast_stack(right, stack)
    _multiply_stacks(product, left, right, _choose_loops(a, b))
    shape = (*stack, *a.shape[-2:-1], *(b.shape[-1:] if b.ndim > 1 else ()))
    return _product_into(p.view(product, shape)[()], out)


def tensordot(a, b, axes=2):
    """Sums products over the last `axes` of `a` and the first of `b`, or over a pair of lists."""
    a, b = np.asarray(a), np.asarray(b)
    if p.kind(axes) != "tuple":
        count = p.constant(axes, "the axes of tensordot")
        axes = tuple(range(-count, 0)), tuple(range(count))
    summed_a, summed_b = _constant_axes(axes[0], a.ndim), _constant_axes(axes[1], b.ndim)
    kept_a, kept_b = _other_axes(summed_a, a.ndim), _other_axes(summed_b, b.ndim)
    a, b = p.permute(a, kept_a + summed_a), p.permute(b, summed_b + kept_b)
    front, inner, back = a.shape[: len(kept_a)], a.shape[len(kept_a) :], b.shape[len(summed_b) :]
    if inner != b.shape[: len(summed_b)]:
        raise ValueError("shapes are not aligned: the axes to sum over differ in size")
    left = np.reshape(a, (_product_of(front), _product_of(inner)))
    right = np.reshape(b, (_product_of(inner), _product_of(back)))
    return p.view(matmul(left, right), front + back)


def dot(a, b, out=None):
    """Sums products over the last axis of `a` and the last but one, or the only one, of `b`."""
    a, b = np.asarray(a), np.asarray(b)
    if a.ndim == 0 or b.ndim == 0:
        return _into(a[()] * b[()], out)
    return matmul(a, b, out) if b.ndim <= 2 else _product_into(tensordot(a, b, (-1, -2)), out)


def _conjugated(a):
    """A real array is itself, so that BLAS can read it where it lies."""
    return np.conj(a) if _is_complex(a) else a


def vdot(a, b):
    """The dot product of the flattened arrays, with `a` conjugated."""
    return _dot_vectors(_conjugated(np.ravel(a)), np.ravel(b))


def inner(a, b):
    """Sums products over the last axis of each."""
    if np.ndim(a) == 0 or np.ndim(b) == 0:
        return dot(a, b)
    return dot(a, b if np.ndim(b) == 1 else np.swapaxes(np.asarray(b), -1, -2))


def outer(a, b, out=None):
    """The matrix of the product of each element of `a` with each of `b`."""
    return _into(np.ravel(a)[:, None] * np.ravel(b), out)


def kron(a, b):
    """The Kronecker product: a block `x * b` for each element `x` of `a`."""
    a, b = np.asarray(a), np.asarray(b)
    if a.ndim == 0 or b.ndim == 0:
        return a[()] * b[()]
    rank = max(a.ndim, b.ndim)
    a, b = a[(None,) * (rank - a.ndim)], b[(None,) * (rank - b.ndim)]
    shape = ()
    for outside, inside in zip(a.shape, b.shape):  # noqa: B905
        shape += (outside * inside,)
    product = p.allocate(shape, np.result_type(a, b))
    _fill_blocks(product, p.store(a), p.store(b), ())
    return product


@jit(boundscheck=False)
def _fill_blocks(product, a, b, place):
    """`place` is the index in `a` so far."""
    axis = len(place)
    if axis == a.ndim:
        product[...] = a[place] * b
    elif product.size:
        size = b.shape[axis]
        for i in range(a.shape[axis]):
            block = product[_along(axis, slice(i * size, (i + 1) * size))]
            _fill_blocks(block, a, b, (*place, i))


def trace(a, offset=0, axis1=0, axis2=1, dtype=None):
    """The sum along a diagonal."""
    return np.sum(np.diagonal(a, offset, axis1, axis2), axis=-1, dtype=dtype)


def cross(a, b):
    """The cross product of vectors of three elements, along the last axis."""
    a, b = np.asarray(a), np.asarray(b)
    if a.shape[-1] != 3 or b.shape[-1] != 3:
        raise ValueError("cross takes vectors of three elements")
    product = p.allocate((a + b).shape, np.result_type(a, b))
    for i, j, k in (0, 1, 2), (1, 2, 0), (2, 0, 1):
        product[..., i] = a[..., j] * b[..., k] - a[..., k] * b[..., j]
    return product
