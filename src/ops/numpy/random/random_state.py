"""`RandomState`, and saving and restoring a Mersenne Twister."""

import numpy as np

from jibe import primitives as p
from ops.numpy.random.distributions import _draw_hypergeometric
from ops.numpy.random.generators import _checked_generator, _seed_legacy, _unseeded_twister

# Those that it has in common with a `Generator`, or with a four-word state.
_SHARED_METHODS = (
    " beta binomial chisquare choice dirichlet exponential f gamma geometric gumbel laplace"
    " logistic lognormal logseries multinomial multivariate_normal negative_binomial"
    " noncentral_chisquare noncentral_f normal pareto permutation poisson power rand randint randn"
    " random rayleigh shuffle standard_cauchy standard_exponential standard_gamma standard_normal"
    " standard_t triangular uniform vonmises wald weibull zipf "
)


def _RandomState__new__(seed=None):
    state = _unseeded_twister()
    _seed_legacy(state, seed)
    return state


def _RandomState__getattr__(self, name):
    if " " + name + " " not in _SHARED_METHODS:
        p.refuse("a RandomState has no attribute `{}` in a kernel", name)
    return p.method(self, "_method_" + name)


def _RandomState__random_sample(self, size=None):
    return np.random.random(size, seed=self)


def _RandomState__hypergeometric(self, ngood, nbad, nsample, size=None):
    return _draw_hypergeometric(ngood, nbad, nsample, size, _checked_generator(self))


def _RandomState__seed(self, seed=None):
    _seed_legacy(_checked_generator(self), seed)
    self.spare[:] = 0


def _RandomState__get_state(self):
    words, spare = _checked_generator(self).words, self.spare
    is_held, normal = p.cast(spare[0], np.int32), p.bitcast(spare[1], np.float64)
    return "MT19937", words[:-1].copy(), int(words[-1]), int(is_held), float(normal)


def _RandomState__set_state(self, state):
    words, spare = _checked_generator(self).words, self.spare
    if p.kind(state) != "tuple" or len(state) not in (3, 5):
        p.refuse("set_state takes the tuple that get_state gave, not {}", state)
    key, position = np.array(state[1], np.uint32), int(state[2])
    if p.constant(state[0], "the name of the generator") != "MT19937":
        raise ValueError("set_state can only be used with legacy MT19937 state instances")
    if key.shape != (len(words) - 1,) or not 0 <= position < len(words):
        raise ValueError("a state has 624 words, and a position from 0 to 624")
    if key[0] < 2**31 and not key[1:].any():
        raise ValueError("this state would give nothing but zeros")
    is_held, normal = state[3:] if len(state) == 5 else (0, 0.0)
    words[:-1], words[-1] = key, position
    spare[0], spare[1] = is_held != 0, p.bitcast(np.float64(normal), np.uint64)


def get_state():
    """The state of the calling thread's generator, as the tuple that NumPy gives."""
    saved = _unseeded_twister()
    p.runtime("save_twister", saved.words, saved.spare)
    return _RandomState__get_state(saved)


def set_state(state):
    """Gives the calling thread's generator a state from `get_state`, Jibe's or NumPy's."""
    saved = _unseeded_twister()
    _RandomState__set_state(saved, state)
    p.runtime("restore_twister", saved.words, saved.spare)
