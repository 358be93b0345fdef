"""The functions of the module `operator`."""

import numpy as np

from jibe import primitives as p


def _operator_add(a, b):
    return p.operate_as_caller("+", a, b)


def _operator_sub(a, b):
    return p.operate_as_caller("-", a, b)


def _operator_mul(a, b):
    return p.operate_as_caller("*", a, b)


def _operator_truediv(a, b):
    return p.operate_as_caller("/", a, b)


def _operator_floordiv(a, b):
    return p.operate_as_caller("//", a, b)


def _operator_mod(a, b):
    return p.operate_as_caller("%", a, b)


def _operator_pow(a, b):
    return p.operate_as_caller("**", a, b)


def _operator_matmul(a, b):
    return p.operate_as_caller("@", a, b)


def _operator_lshift(a, b):
    return p.operate_as_caller("<<", a, b)


def _operator_rshift(a, b):
    return p.operate_as_caller(">>", a, b)


def _operator_and_(a, b):
    return p.operate_as_caller("&", a, b)


def _operator_or_(a, b):
    return p.operate_as_caller("|", a, b)


def _operator_xor(a, b):
    return p.operate_as_caller("^", a, b)


def _operator_eq(a, b):
    return p.operate_as_caller("==", a, b)


def _operator_ne(a, b):
    return p.operate_as_caller("!=", a, b)


def _operator_lt(a, b):
    return p.operate_as_caller("<", a, b)


def _operator_le(a, b):
    return p.operate_as_caller("<=", a, b)


def _operator_gt(a, b):
    return p.operate_as_caller(">", a, b)


def _operator_ge(a, b):
    return p.operate_as_caller(">=", a, b)


def _operator_is_(a, b):
    return p.operate_as_caller("is", a, b)


def _operator_is_not(a, b):
    return p.operate_as_caller("is not", a, b)


def _operator_iadd(a, b):
    a += b
    return a


def _operator_isub(a, b):
    a -= b
    return a


def _operator_imul(a, b):
    a *= b
    return a


def _operator_itruediv(a, b):
    a /= b
    return a


def _operator_ifloordiv(a, b):
    a //= b
    return a


def _operator_imod(a, b):
    a %= b
    return a


def _operator_ipow(a, b):
    a **= b
    return a


def _operator_imatmul(a, b):
    a @= b
    return a


def _operator_ilshift(a, b):
    a <<= b
    return a


def _operator_irshift(a, b):
    a >>= b
    return a


def _operator_iand(a, b):
    a &= b
    return a


def _operator_ior(a, b):
    a |= b
    return a


def _operator_ixor(a, b):
    a ^= b
    return a


def _operator_neg(a):
    return -a


def _operator_pos(a):
    return +a


def _operator_invert(a):
    return ~a


def _operator_inv(a):
    return ~a


def _operator_not_(a):
    return not a


def _operator_truth(a):
    return bool(a)


def _operator_abs(a):
    return abs(a)


def _operator_index(a):
    if p.supports(a, "index"):
        return p.special(a, "index")
    if not isinstance(a, (int, np.integer)):
        p.refuse("an index must be an integer, not {}", a)
    return int(a)


def _operator_contains(a, b):
    return b in a


def _operator_getitem(a, b):
    return a[b]


def _operator_setitem(a, b, c):
    a[b] = c


def _operator_delitem(a, b):
    del a[b]


def _operator_itemgetter(key, *others):
    return p.object("itemgetter", keys=(key, *others))


def _itemgetter__call__(self, indexed):
    picked = ()
    for key in self.keys:
        picked += (indexed[key],)
    return picked if len(picked) > 1 else picked[0]


def _operator_attrgetter(name, *others):
    return p.object("attrgetter", names=(name, *others))


def _attrgetter__call__(self, instance):
    picked = ()
    for name in self.names:
        picked += (getattr(instance, name),)
    return picked if len(picked) > 1 else picked[0]
