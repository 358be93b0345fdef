"""Python's `random`, with CPython's streams. Each thread has a generator, apart from NumPy's."""

from math import e, pi, sqrt, tau

import numpy as np

from jibe import primitives as p
from ops.numpy.random.generators import _is_integral, _python_engine
from ops.numpy.random.libm import _c_acos, _c_cos, _c_exp, _c_log, _c_pow
from ops.numpy.random.sequences import _add_if_new, _shuffle_rows

LOG_OF_4 = 1.3862943611198906
LOG_OF_4_AND_A_HALF = 1.5040773967762742


def _whole_argument(x):
    if p.kind(x) != "scalar" or not _is_integral(x):
        p.refuse("this function of `random` needs an integer, not {}", x)
    return int(x)


def seed(a=None):
    """Restarts the calling thread's generator, from the system's entropy if there is no seed."""
    if a is None:
        p.call("random_forget", None, None, _python_engine())
    else:
        bits = p.cast(_whole_argument(a), np.uint64)
        p.runtime("seed_twister", None, _python_engine(), np.uint64(0) - bits if a < 0 else bits)


def _numba_random_seed(a):
    """Numba seeds this generator as NumPy seeds its own."""
    p.runtime("seed_twister", None, _python_engine(), p.cast(_whole_argument(a), np.uint32))


def random():
    """Uniform on [0, 1)."""
    return float(p.call("random_uniform", np.float64, None, _python_engine()))


def uniform(a, b):
    """Uniform between `a` and `b`."""
    return a + (b - a) * random()


def getrandbits(k):
    """An integer of `k` random bits, where `k` is at most 63."""
    k = _whole_argument(k)
    if k < 0:
        raise ValueError("the number of bits cannot be negative")
    if k > 63:
        raise OverflowError("a Python int has 64 bits in a kernel, so getrandbits gives at most 63")
    return int(p.call("random_python_bits", np.uint64, k)) if k else 0


def _python_below(count):
    return int(
        p.call("random_integer", np.uint64, None, _python_engine(), p.cast(count - 1, np.uint64))
    )


def randrange(start, stop=None, step=1):
    """An item of `range(start, stop, step)`."""
    if stop is None:
        if step != 1:
            raise TypeError("randrange needs a stop if it has a step")
        start, stop = 0, start
    start, stop, step = _whole_argument(start), _whole_argument(stop), _whole_argument(step)
    if step == 0:
        raise ValueError("zero step for randrange()")
    count = stop - start if step == 1 else -((start - stop) // step)
    if count <= 0:
        raise ValueError("empty range for randrange()")
    return start + step * _python_below(count)


def randint(a, b):
    """An integer from `a` to `b`, both included."""
    return randrange(a, _whole_argument(b) + 1)


def choice(seq):
    """An item of a sequence."""
    if len(seq) == 0:
        raise IndexError("cannot choose from an empty sequence")
    return seq[_python_below(len(seq))]


def shuffle(x):
    """Reorders a list or a vector in place."""
    if not isinstance(x, list) and (p.kind(x) != "array" or x.ndim != 1):
        p.refuse("random.shuffle needs a list or a vector, not {}; np.random.shuffle moves rows", x)
    _shuffle_rows(x, None, _python_engine())


def _sampled_positions(population, count):
    """CPython picks from a shrinking pool if that is smaller than a set of those taken."""
    picked, room = p.allocate(count, np.int64), 1
    while count > 5 and room < 3 * count:
        room *= 4
    if population <= 21 + (room if count > 5 else 0):
        pool = np.arange(population)
        for i in range(count):
            j = _python_below(population - i)
            picked[i], pool[j] = pool[j], pool[population - i - 1]
        return picked
    taken = np.full(2 << count.bit_length(), -1)
    for i in range(count):
        picked[i] = _python_below(population)
        while not _add_if_new(taken, picked[i]):
            picked[i] = _python_below(population)
    return picked


def sample(population, k):
    """A list of the items at `k` different positions of a sequence."""
    if isinstance(population, np.ndarray):
        p.refuse("random.sample takes no array, as in Python; pass range(len(a)), or list(a)")
    k = _whole_argument(k)
    if not 0 <= k <= len(population):
        raise ValueError("Sample larger than population or is negative")
    return [population[int(i)] for i in _sampled_positions(len(population), k)]


def _running_totals(weights):
    return np.cumsum(np.fromiter(weights, np.float64))


def choices(population, weights=None, *, cum_weights=None, k=1):
    """A list of `k` items of a sequence, which may repeat, by weights or their running totals."""
    count, k = len(population), _whole_argument(k)
    if weights is None and cum_weights is None:
        return [population[int(random() * count)] for _ in range(k)]
    if weights is not None and cum_weights is not None:
        raise TypeError("Cannot specify both weights and cumulative weights")
    totals = np.fromiter(cum_weights, np.float64) if weights is None else _running_totals(weights)
    if len(totals) != count:
        raise ValueError("The number of weights does not match the population")
    total = totals[-1]
    if not 0 < total < np.inf:
        raise ValueError("Total of weights must be finite and greater than zero")
    inner = totals[:-1]
    return [population[int(np.searchsorted(inner, random() * total, "right"))] for _ in range(k)]


def triangular(low=0.0, high=1.0, mode=None):
    """Between `low` and `high`, and most often near `mode`."""
    u = random()
    if mode is not None and low == high:
        return low
    peak = 0.5 if mode is None else (mode - low) / (high - low)
    if u > peak:
        return high + (low - high) * sqrt((1 - u) * (1 - peak))
    return low + (high - low) * sqrt(u * peak)


def gauss(mu=0.0, sigma=1.0):
    """Normal, by the Box-Muller transform."""
    return mu + float(p.call("random_normal", np.float64, None, _python_engine())) * sigma


def normalvariate(mu=0.0, sigma=1.0):
    """Normal, by Kinderman and Monahan's ratio of uniforms."""
    while True:
        u, v = random(), 1 - random()
        z = 1.7155277699214135 * (u - 0.5) / v  # 2 sqrt(2 / e)
        if z * z / 4 <= -_c_log(v):
            return mu + z * sigma


def lognormvariate(mu, sigma):
    """A number whose logarithm is normal."""
    return float(_c_exp(normalvariate(mu, sigma)))


def expovariate(lambd=1.0):
    """Exponential, with the mean `1 / lambd`."""
    return float(p.call("random_exponential", np.float64, None, _python_engine())) / lambd


def paretovariate(alpha):
    """Pareto's distribution, from 1 up."""
    return float(_c_pow(1 - random(), -1 / alpha))


def weibullvariate(alpha, beta):
    """Weibull's distribution, with the scale `alpha` and the shape `beta`."""
    return alpha * float(_c_pow(expovariate(), 1 / beta))


def _gamma_by_cheng(alpha):
    root = sqrt(2 * alpha - 1)
    while True:
        u = random()
        if 1e-7 < u < 0.9999999:
            z, v = u * u * (1 - random()), _c_log(u / (1 - u)) / root
            x = alpha * _c_exp(v)
            r = alpha - LOG_OF_4 + (alpha + root) * v - x
            if r + (1 + LOG_OF_4_AND_A_HALF) - 4.5 * z >= 0 or r >= _c_log(z):
                return x


def _gamma_by_ahrens_dieter(alpha):
    b = (e + alpha) / e
    while True:
        scaled = b * random()
        x = _c_pow(scaled, 1 / alpha) if scaled <= 1 else -_c_log((b - scaled) / alpha)
        if random() <= (_c_pow(x, alpha - 1) if scaled > 1 else _c_exp(-x)):
            return x


def gammavariate(alpha, beta):
    """The gamma distribution, with the shape `alpha` and the scale `beta`."""
    if not alpha > 0 or beta <= 0:
        raise ValueError("gammavariate: alpha and beta must be > 0.0")
    if alpha == 1:
        return expovariate() * beta
    shape = float(alpha)
    return float(_gamma_by_cheng(shape) if alpha > 1 else _gamma_by_ahrens_dieter(shape)) * beta


def betavariate(alpha, beta):
    """The beta distribution on [0, 1]."""
    x = gammavariate(alpha, 1.0)
    return x / (x + gammavariate(beta, 1.0)) if x else 0.0


def vonmisesvariate(mu, kappa):
    """An angle from 0 to 2 pi, which gathers round `mu` as `kappa` grows."""
    if kappa <= 1e-6:
        return tau * random()
    s = 0.5 / kappa
    r = s + sqrt(1 + s * s)
    while True:
        z = _c_cos(pi * random())
        d, u = z / (r + z), random()
        if u < 1 - d * d or u <= (1 - d) * _c_exp(d):
            turn = float(_c_acos((1 / r + z) / (1 + 1 / r * z)))
            return (mu + turn if random() > 0.5 else mu - turn) % tau
