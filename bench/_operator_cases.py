"""The arguments that each standard operator is timed on, and NumPy's way to do the same."""

import functools
import math
import types

import numpy as np

# Work that grows with the cube of the side would take minutes at ten million elements.
MAX_CUBIC_SIDE = 500

# Each key is a call's arguments, in terms of `Inputs`. Its operators follow.
CASES = {
    "x": """negative positive absolute abs fabs square reciprocal sign sqrt cbrt exp exp2 expm1
        log log2 log10 log1p sin cos tan sinh cosh tanh arcsin arccos arctan arcsinh arctanh
        asin acos atan asinh atanh sinc degrees radians rad2deg deg2rad floor ceil trunc fix
        rint round around modf frexp isnan isinf isfinite isposinf isneginf signbit spacing
        nan_to_num sum prod mean var std min max amin amax ptp argmin argmax all count_nonzero
        cumsum cumprod diff array asarray copy ascontiguousarray empty_like zeros_like ones_like
        atleast_1d atleast_2d shape ndim size flip sort argsort unique histogram norm tensor
        to_numpy is_tensor context average median gradient trapezoid nansum nanmean nanmin
        nanmax nanprod nanvar nanstd nanargmin nanargmax nancumsum nanmedian ediff1d unwrap
        trim_zeros asarray_chkfinite atleast_3d isscalar""",
    "1 + x / n": "nancumprod",
    "x, n // 3": "partition argpartition",
    "k, k[::2] + n // 2": "union1d intersect1d setdiff1d setxor1d",
    "x, n // 2, 1.5": "insert",
    "x, 2 * n + 1": "resize",
    "x, 4": "vander",
    "x, y, 3": "polyfit",
    "x.copy(), k, y": "put",
    "x.copy(), mask, y": "putmask",
    "x.copy(), y": "copyto",
    "(k, small), (n, 30)": "ravel_multi_index",
    "mask, x": "compress extract",
    "(mask, x < 0.2), (x, y)": "select",
    "1.0, 9.0, n": "geomspace",
    "n, 5.0": "kaiser",
    "'ij,ij->i', m, m": "einsum",
    "'ij,jk', square, square": "einsum",
    "square, 5": "matrix_power",
    "row": "diagflat",
    "m, row[:, None]": "broadcast_arrays",
    "(n, 1), (3,)": "broadcast_shapes",
    "m[..., None], 1": "hsplit vsplit dsplit",
    "edges[1:20] + 1j": "roots",
    "x32": "sqrt exp log sin tanh sum mean max argmax sort",
    "x + 1": "arccosh acosh",
    "z": "real imag conj conjugate angle isreal iscomplex iscomplexobj isrealobj abs exp sqrt sum",
    "k": "invert bitwise_not bitwise_invert bitwise_count sum max argmax cumsum sort bincount",
    "mask": "logical_not sum count_nonzero nonzero flatnonzero argwhere",
    "x < 0": "any",
    "x > 0": "all",
    "x, y": """add subtract multiply divide true_divide floor_divide remainder mod divmod fmod power
        pow float_power heaviside equal not_equal less less_equal greater greater_equal maximum
        minimum fmax fmin hypot arctan2 atan2 logaddexp logaddexp2 copysign nextafter isclose dot
        vdot inner append""",
    "x, x.copy()": "allclose array_equal",
    "x, 2.5": "multiply power full_like",
    "z, z.copy()": "multiply divide",
    "k, small": """add floor_divide remainder gcd lcm bitwise_and bitwise_or bitwise_xor left_shift
        right_shift bitwise_left_shift bitwise_right_shift""",
    "x, small": "ldexp",
    "mask, mask[::-1].copy()": "logical_and logical_or logical_xor",
    "mask, x, y": "where",
    "x, 0.2, 0.8": "clip",
    "m, axis=0": "sum mean var max argmax cumsum",
    "m, axis=1": "sum mean var max argmax cumsum",
    "n": "empty zeros ones arange bartlett blackman hamming hanning",
    "n, 2.5": "full",
    "0.0, 1.0, n": "linspace logspace uniform normal",
    "side": "eye identity tri diag_indices tril_indices triu_indices",
    "x, np.float32": "astype",
    "m": """transpose ravel flatten fliplr flipud triu tril diag diagonal trace asfortranarray
        rot90 matrix_transpose triu_indices_from tril_indices_from""",
    "x[None], 0": "squeeze",
    "m, 0, 1": "moveaxis swapaxes",
    "m, -1": "reshape",
    "m, 0.5": "fill_diagonal",
    "x, 0": "expand_dims delete",
    "x, 0.3": "quantile percentile nanquantile nanpercentile",
    "x, edges[:5]": "convolve correlate",
    "edges[:5], x": "polyval",
    "x, edges, edges**2": "interp",
    "k, small[:9]": "isin",
    "k, k[::2].copy()": "isin",
    "k, (n // 2, 2)": "unravel_index",
    "points, points[::-1].copy()": "cross",
    "(side, side),": "indices",
    "small[:side], small[:side]": "ix_",
    "x, (2, n)": "broadcast_to",
    "x, 2": "roll repeat tile pad split array_split",
    "(x, y),": "concatenate stack hstack vstack dstack column_stack lexsort",
    "x, k": "take",
    "x, k, 0": "take_along_axis",
    "x, (k,)": "index",
    "x.copy(), (k,), y": "index_update",
    "edges, x": "searchsorted",
    "x, edges": "digitize",
    "row, row": "outer kron meshgrid",
    "m, row": "dot matmul",
    "(factor, factor),": "kr",
    "square, square": "dot matmul tensordot solve lstsq",
    "square": """inv det slogdet cholesky qr svd eig eigvals eigh eigvalsh pinv cond matrix_rank cov
        corrcoef""",
    "low_rank, 2": "partial_svd randomized_svd randomized_range_finder",
    "size=n": "random random_sample standard_normal",
    "n,": "rand randn",
    "0, 1000, n": "randint",
    "7": "seed default_rng check_random_state",
    "np.float32": "finfo eps",
    "np.int32": "iinfo",
}


def make_inputs(n):
    random = np.random.default_rng(0)
    side = math.isqrt(n)
    cubic_side = min(side, MAX_CUBIC_SIDE)
    x, y = random.uniform(0.1, 0.9, (2, n))
    noise = random.uniform(-1, 1, (cubic_side, cubic_side))
    return {
        "np": np,
        "n": n,
        "side": side,
        "x": x,
        "y": y,
        "x32": x.astype(np.float32),
        "z": x + 1j * y,
        "k": random.permutation(n),
        "small": random.integers(1, 30, n),
        "mask": x < y,
        "m": x[: side * side].reshape(side, side).copy(),
        "row": y[:side],
        "points": x[: n - n % 3].reshape(-1, 3),
        "edges": np.linspace(0, 1, 100),
        "factor": x[: 2 * math.isqrt(n // 2)].reshape(-1, 2),
        "square": np.eye(cubic_side) + noise @ noise.T / cubic_side**2,
        "low_rank": noise[:, :2] @ noise[:2],
    }


def _index_update(a, indices, values):
    a[indices] = values
    return a


def _partial_svd(matrix, count):
    left, values, right = np.linalg.svd(matrix, full_matrices=False)
    return left[:, :count], values[:count], right[:count]


def _range_finder(matrix, count):
    basis = np.linalg.qr(matrix @ np.random.randn(matrix.shape[1], count)).Q
    for _ in range(2):
        basis = np.linalg.qr(matrix @ np.linalg.qr(matrix.T @ basis).Q).Q
    return basis


def _randomized_svd(matrix, count):
    basis = _range_finder(matrix, min(count + 5, *matrix.shape))
    left, values, right = _partial_svd(basis.T @ matrix, count)
    return basis @ left, values, right


def _khatri_rao(matrices):
    return functools.reduce(lambda a, b: (a[:, None] * b).reshape(-1, a.shape[1]), matrices)


_BY_ANOTHER_NAME = types.SimpleNamespace(
    check_random_state=np.random.default_rng,
    context=lambda a: a.dtype,
    eps=lambda dtype: np.finfo(dtype).eps,
    flatten=np.ndarray.flatten,
    index=np.ndarray.__getitem__,
    index_update=_index_update,
    is_tensor=lambda a: isinstance(a, np.ndarray),
    kr=_khatri_rao,
    partial_svd=_partial_svd,
    random=np.random.random,
    randomized_range_finder=_range_finder,
    randomized_svd=_randomized_svd,
    tensor=np.array,
    to_numpy=np.copy,
)


def numpy_function(name):
    homes = [_BY_ANOTHER_NAME, np, np.linalg, np.random]
    return next(getattr(home, name) for home in homes if hasattr(home, name))


def _moments(drawn):
    """Two streams agree in their distribution, once there are enough draws to tell."""
    return (drawn.shape, drawn.mean() + 10 * drawn.std()) if drawn.size > 1000 else drawn.shape


def _recomposed(factors):
    left, values, right = factors
    return left * values @ right


# For results that are not unique: what must agree, and within what relative error.
ESSENCES = {
    "empty empty_like": (np.shape, 0),
    "random random_sample standard_normal rand randn randint uniform normal": (_moments, 0.05),
    "seed default_rng check_random_state": (lambda state: state is None, 0),
    "svd partial_svd randomized_svd": (_recomposed, 1e-9),
    "randomized_range_finder": (lambda basis: basis @ basis.T, 1e-9),
    "eigh": (lambda pair: pair[1] * pair[0] @ pair[1].T, 1e-9),
    "eig": (lambda pair: np.sort(pair[0]), 1e-9),
    "eigvals roots partition argpartition": (np.sort, 1e-9),
    "finfo iinfo": (lambda limits: (limits.min, limits.max), 0),
    "context": (np.dtype.itemsize.__get__, 0),
}


def essence(name):
    found = (pair for names, pair in ESSENCES.items() if name in names.split())
    return next(found, (lambda result: result, 1e-9))
