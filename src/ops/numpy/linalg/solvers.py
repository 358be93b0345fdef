"""Solvers and factorisations, which call LAPACK. Axes before the last two are stacks."""

from collections import namedtuple

import numpy as np
from numpy.linalg import LinAlgError

from jibe import primitives as p
from ops.numpy.diagonals import _diagonal_view
from ops.numpy.elementwise.operands import _is_inexact, _part_type, _sort_of
from ops.numpy.linalg.norms import _squared_size
from ops.numpy.products import _broadcast_stack, _check_inner_sizes, _common_stack, _conjugated

EigResult = namedtuple("EigResult", ("eigenvalues", "eigenvectors"))
EighResult = namedtuple("EighResult", ("eigenvalues", "eigenvectors"))
QRResult = namedtuple("QRResult", ("Q", "R"))
SlogdetResult = namedtuple("SlogdetResult", ("sign", "logabsdet"))
SVDResult = namedtuple("SVDResult", ("U", "S", "Vh"))


def _matrices(a):
    a = np.asarray(a)
    if a.ndim < 2:
        p.fail(LinAlgError, "{}-dimensional array given; it must be at least a matrix", a.ndim)
    return a


def _square_matrices(a):
    a = _matrices(a)
    if a.shape[-2] != a.shape[-1]:
        p.fail(LinAlgError, "the matrix must be square, not {} by {}", a.shape[-2], a.shape[-1])
    return a


def _inexact_type(a):
    return a.dtype if _is_inexact(a) else np.float64


def _swap_last_axes(a):
    return p.permute(a, (*tuple(range(a.ndim - 2)), a.ndim - 1, a.ndim - 2))


def _lapack_matrices(shape, dtype, zeroed):
    """As LAPACK is given them: in double precision, and each in Fortran order."""
    reversed_shape = (*shape[:-2], shape[-1], shape[-2])
    return _swap_last_axes(p.allocate(reversed_shape, np.result_type(dtype, np.float64), zeroed))


def _lapack_copy(a, dtype):
    made = _lapack_matrices(a.shape, dtype, False)
    _swap_last_axes(made)[...] = _swap_last_axes(a)
    return made


def solve(a, b):
    """The `x` for which `a @ x` is `b`."""
    a, b = _square_matrices(a), np.asarray(b)
    if b.ndim == 0:
        raise ValueError("the right-hand side needs at least one dimension")
    sides = b[:, None] if b.ndim == 1 else b
    _check_inner_sizes(a.shape[-1], sides.shape[-2])
    dtype, stack = np.result_type(_inexact_type(a), _inexact_type(b)), _common_stack(a, sides)
    a, sides = _broadcast_stack(a, stack), _broadcast_stack(sides, stack)
    solution = p.allocate(sides.shape, dtype)
    if a.size:
        p.runtime("solve", _lapack_copy(a, dtype), _lapack_copy(sides, dtype), solution)
    return p.view(solution, sides.shape[:-1]) if b.ndim == 1 else solution


def inv(a):
    """The inverse of a square matrix."""
    a = _square_matrices(a)
    inverse = p.allocate(a.shape, _inexact_type(a))
    if a.size:
        unit = _lapack_matrices(a.shape, a.dtype, True)
        _diagonal_view(unit, 0)[...] = 1
        p.runtime("solve", _lapack_copy(a, a.dtype), unit, inverse)
    return inverse


def _sign_and_logarithm(a):
    factors = _lapack_copy(_square_matrices(a), a.dtype)
    sign, logarithm = p.allocate(a.shape[:-2], factors.dtype), p.allocate(a.shape[:-2], np.float64)
    p.runtime("determinant", factors, sign, logarithm)
    return sign[()], logarithm[()]


def slogdet(a):
    """The determinant's sign, and the logarithm of its size, which does not overflow."""
    a = np.asarray(a)
    sign, logarithm = _sign_and_logarithm(a)
    dtype = _inexact_type(a)
    return SlogdetResult(sign.astype(dtype), logarithm.astype(_part_type(dtype)))


def det(a):
    """The determinant of a square matrix."""
    a = np.asarray(a)
    sign, logarithm = _sign_and_logarithm(a)
    return (sign * np.exp(logarithm)).astype(_inexact_type(a))


def cholesky(a, *, upper=False):
    """The lower triangular `L` for which `L @ L.conj().T` is `a`; with `upper`, `L.conj().T`."""
    a = _square_matrices(a)
    factor = p.allocate(a.shape, _inexact_type(a))
    if a.size:
        p.runtime("cholesky", _lapack_copy(a, a.dtype), factor, bool(upper))
    return factor


def qr(a, mode="reduced"):
    """An orthonormal `Q` and an upper triangular `R` whose product is `a`."""
    if mode not in ("reduced", "complete", "r"):
        p.refuse("the mode of qr must be 'reduced', 'complete' or 'r'")
    a = _matrices(a)
    stack, (rows, columns), dtype = a.shape[:-2], a.shape[-2:], _inexact_type(a)
    inner = rows if mode == "complete" else min(rows, columns)
    basis = None if mode == "r" else p.allocate((*stack, rows, inner), dtype)
    triangle = p.allocate((*stack, inner, columns), dtype)
    if triangle.size or (basis is not None and basis.size):
        p.runtime("qr", _lapack_copy(a, dtype), basis, triangle)
    return triangle if mode == "r" else QRResult(basis, triangle)


def svd(a, full_matrices=True, compute_uv=True):
    """`U`, the singular values `S` in falling order, and `Vh`, with `a` equal to `U * S @ Vh`."""
    a = _matrices(a)
    stack, (rows, columns), dtype = a.shape[:-2], a.shape[-2:], _inexact_type(a)
    shorter = min(rows, columns)
    values = p.allocate((*stack, shorter), _part_type(dtype))
    if not p.constant(compute_uv, "compute_uv"):
        if a.size:
            p.runtime("svd", _lapack_copy(a, dtype), None, values, None)
        return values
    full_matrices = bool(full_matrices)
    left = p.allocate((*stack, rows, rows if full_matrices else shorter), dtype)
    right = p.allocate((*stack, columns if full_matrices else shorter, columns), dtype)
    if left.size or right.size:
        p.runtime("svd", _lapack_copy(a, dtype), left, values, right)
    return SVDResult(left, values, right)


def _eigenvalues(a, vectors, triangle):
    if triangle not in ("L", "U", "l", "u"):
        raise ValueError("UPLO must be 'L' or 'U'")
    values = p.allocate(a.shape[:-1], _part_type(_inexact_type(a)))
    if a.size:
        p.runtime("eigh", _lapack_copy(a, a.dtype), values, vectors, triangle in ("U", "u"))
    return values


def eigh(a, UPLO="L"):
    """The eigenvalues, rising, and eigenvectors of a Hermitian matrix, read from one triangle."""
    a = _square_matrices(a)
    vectors = p.allocate(a.shape, _inexact_type(a))
    return EighResult(_eigenvalues(a, vectors, UPLO), vectors)


def eigvalsh(a, UPLO="L"):
    """The eigenvalues, rising, of a Hermitian matrix, read from one triangle."""
    return _eigenvalues(_square_matrices(a), None, UPLO)


def _general_eigenvalues(a, vectors):
    values = p.allocate(a.shape[:-1], _inexact_type(a))
    if a.size:
        p.runtime("eig", _lapack_copy(a, a.dtype), values, vectors)
    return values


def eig(a):
    """The eigenvalues and eigenvectors of a square matrix. They are complex only if it is."""
    a = _square_matrices(a)
    vectors = p.allocate(a.shape, _inexact_type(a))
    return EigResult(_general_eigenvalues(a, vectors), vectors)


def eigvals(a):
    """The eigenvalues of a square matrix. They are complex only if it is."""
    return _general_eigenvalues(_square_matrices(a), None)


def lstsq(a, b, rcond=None):
    """The least `x` that minimises `norm(a @ x - b)`, the residuals, rank and singular values."""
    a, b = np.asarray(a), np.asarray(b)
    if a.ndim != 2 or b.ndim not in (1, 2):
        raise LinAlgError("lstsq takes a matrix, and a vector or a matrix")
    sides = b[:, None] if b.ndim == 1 else b
    (rows, columns), count = a.shape, sides.shape[1]
    if len(sides) != rows:
        p.fail(LinAlgError, "Incompatible dimensions: {} rows and {} rows", rows, len(sides))
    dtype, longer = np.result_type(_inexact_type(a), _inexact_type(b)), max(rows, columns)
    # LAPACK refuses a problem with no right-hand side, so there is always one.
    solved = _lapack_matrices((longer, max(count, 1)), dtype, True)
    solved[:rows, :count] = sides
    values = p.allocate(min(rows, columns), _part_type(dtype))
    rank = p.allocate((), np.int32, True)
    if a.size:
        cutoff = 2.0**-52 * longer if rcond is None else float(rcond)
        p.runtime("least_squares", _lapack_copy(a, dtype), solved, cutoff, values, rank)
    residuals = p.allocate(count if rank[()] == columns < rows else 0, values.dtype)
    for i in range(len(residuals)):
        residuals[i] = np.sum(_squared_size(solved[columns:, i]))
    solution = solved[:columns, 0] if b.ndim == 1 else solved[:columns, :count]
    return np.array(solution, dtype), residuals, rank[()], values


def _adjoint(a):
    return _swap_last_axes(_conjugated(a))


def pinv(a, rcond=1e-15):
    """The pseudo-inverse, which drops singular values under `rcond` times the largest."""
    left, values, right = svd(a, False)
    if values.size:
        values[...] = np.where(values > rcond * values[..., :1], 1 / values, 0)
    return np.matmul(_adjoint(right) * values[..., None, :], _adjoint(left))


def matrix_power(a, n):
    """A square matrix multiplied by itself `n` times; for a negative `n`, its inverse."""
    a = _square_matrices(a)
    if p.kind(n) != "scalar" or _sort_of(n) not in "biu":
        p.refuse("the exponent must be an integer, not {}", n)
    if not _is_inexact(a) and p.is_constant(n) and n < 0:
        return matrix_power(np.astype(a, np.float64), n)
    square = np.copy(a, "C")
    if n < 0:
        if not _is_inexact(a):
            raise ValueError("a negative power needs floats: write a.astype(np.float64)")
        square = inv(a)
    power = np.zeros(a.shape, a.dtype)
    _diagonal_view(power, 0)[...] = 1
    left, is_first = abs(int(n)), True
    while left:
        if left & 1:
            power, is_first = square if is_first else np.matmul(power, square), False
        left >>= 1
        if left:
            square = np.matmul(square, square)
    return power


def matrix_rank(A, tol=None):
    """How many singular values are over `tol`, which by default is what rounding could give."""
    A = np.asarray(A)
    if A.ndim < 2:
        return int(np.any(A))
    values = svd(A, compute_uv=False)
    if tol is not None:
        return np.count_nonzero(values > np.asarray(tol)[..., None], -1)
    relative = max(A.shape[-2:]) * np.finfo(values.dtype).eps
    return np.count_nonzero(values > values[..., :1] * relative, -1)


def _condition_by_inverse(matrix, order):
    factors = _lapack_copy(matrix, matrix.dtype)
    if slogdet(factors).sign == 0:
        return np.float64(np.nan)
    return np.linalg.norm(factors, order) * np.linalg.norm(inv(factors), order)


def _condition(x, order):
    if 0 in x.shape[-2:]:
        raise LinAlgError("cond is not defined on empty arrays")
    if order is None or order in (2, -2):
        values = svd(x, compute_uv=False)
        greatest, least = values[..., 0], values[..., -1]
        ratios = least / greatest if order == -2 else greatest / least
    else:
        ratios = p.allocate(_square_matrices(x).shape[:-2], _part_type(_inexact_type(x)))
        for i, matrix in enumerate(np.reshape(x, (ratios.size, *x.shape[-2:]))):
            ratios.flat[i] = _condition_by_inverse(matrix, order)
    is_singular = np.isnan(ratios) & ~np.any(np.isnan(x), (-2, -1))
    return np.where(is_singular, np.inf, ratios)


def cond(x, p=None):
    """The condition number in the norm of order `p`; infinity for a singular matrix."""
    return _condition(_matrices(x), p)
