"""Einstein summation. Each axis has a label: the code of its letter, or for the axes that `...`
stands for, their position from the last of them, which is negative."""

import numpy as np

from jibe import primitives as p
from ops.numpy.diagonals import _diagonal_view
from ops.numpy.elementwise.operands import _check_same_kind
from ops.numpy.joining import _each
from ops.numpy.products import _product_into
from ops.numpy.views import _other_axes

_SPACE, _COMMA, _DASH, _DOT, _ARROW_HEAD = 32, 44, 45, 46, 62


def _position(label, labels):
    """Of the first that matches, or else the length."""
    found = len(labels)
    for i, each in enumerate(labels):
        found = i if each == label and found == len(labels) else found
    return found


def _filtered(labels, others, wanted):
    """The labels, once each, for which being among the others is as wanted."""
    kept = ()
    for label in labels:
        kept += (label,) * ((label in others) == wanted and label not in kept)
    return kept


def _parse(subscripts):
    """The codes for each operand, and those for the result or None."""
    codes = ()
    for code in p.bytes_of(p.constant(subscripts, "the subscripts")):
        codes += (code,) * (code != _SPACE)
    arrow = _position(_DASH, codes)
    if arrow < len(codes) and codes[arrow + 1 : arrow + 2] != (_ARROW_HEAD,):
        raise ValueError("the subscripts have a '-' that is not part of '->'")
    terms = ((),)
    for code in codes[:arrow]:
        terms = (*terms, ()) if code == _COMMA else (*terms[:-1], (*terms[-1], code))
    return terms, codes[arrow + 2 :] if arrow < len(codes) else None


def _expand(term, hidden):
    """The labels of a term whose `...`, if it has one, stands for `hidden` axes."""
    dots = _position(_DOT, term)
    has_dots = term[dots : dots + 3] == (_DOT,) * 3
    letters = term[:dots] + term[dots + 3 :] if has_dots else term
    for code in letters:
        if not (65 <= code <= 90 or 97 <= code <= 122):
            raise ValueError("a subscript must be a letter, or one '...' in each term")
    if hidden < 0 or (hidden and not has_dots):
        raise ValueError("the subscripts do not match the number of dimensions")
    return letters[:dots] + tuple(range(-hidden, 0)) + letters[dots:]


def _result_labels(term, labels):
    hidden = -min((0, 0, *labels))
    if term is None:
        once = ()
        for label in labels:
            if label > 0 and label not in labels[_position(label, labels) + 1 :]:
                once = _inserted(label, once)
        return tuple(range(-hidden, 0)) + once
    wanted = _expand(term, hidden)
    if _filtered(wanted, labels, True) != wanted:
        raise ValueError("each subscript of the result must be in an operand, and appear once")
    return wanted


def _inserted(label, rising):
    place = 0
    for each in rising:
        place += each < label
    return (*rising[:place], label, *rising[place:])


def _without_repeats(a, labels):
    """Takes the diagonal of axes that share a label."""
    for second, label in enumerate(labels):
        first = _position(label, labels)
        if first < second:
            if a.shape[first] != a.shape[second]:
                raise ValueError("the axes of an operand that share a subscript differ in length")
            others = labels[:first] + labels[first + 1 : second] + labels[second + 1 :]
            moved = p.permute(a, (*_other_axes((first, second), a.ndim), first, second))
            return _without_repeats(_diagonal_view(moved, 0), (*others, label))
    return a, labels


def _aligned(a, labels, wanted):
    """A view with an axis for each wanted label."""
    index = ()
    for label in wanted:
        index += (slice(None) if label in labels else None,)
    return p.permute(a, _each(_position, _filtered(wanted, labels, True), labels))[(*index, ...)]


def _summed(a, labels, needed):
    axes = _each(_position, _filtered(labels, needed, False), labels)
    total = np.asarray(np.sum(a, axes, a.dtype)) if len(axes) else a
    return total, _filtered(labels, needed, True)


def einsum(subscripts, *operands, out=None, dtype=None, optimize=False):
    """Sums products over the axes whose letters the result lacks, as in `"ij,jk->ik"`."""
    if p.kind(subscripts) != "string":
        p.refuse("einsum takes its subscripts as a string, not {}", subscripts)
    terms, result_term = _parse(subscripts)
    if len(terms) != len(operands):
        raise ValueError("einsum needs one operand for each term of its subscripts")
    arrays, labelled, later = _each(np.asarray, operands), (), ()
    if dtype is None:
        dtype = np.result_type(*arrays) if out is None else np.result_type(out, *arrays)
    for a, term in zip(arrays, terms):  # noqa: B905
        _check_same_kind(a, np.dtype(dtype))
        labels = _expand(term, a.ndim - len(term) + 3 * (_DOT in term))
        labelled, later = (*labelled, (np.asarray(a, dtype), labels)), later + labels
    wanted = _result_labels(result_term, later)
    # Operands join from the left, and an axis is summed as soon as no later one has its label.
    product, known = None, ()
    for a, labels in labelled:
        later = later[len(labels) :]
        a, labels = _without_repeats(a, labels)
        both = known + _filtered(labels, known, False)
        if product is not None:
            a = np.asarray(_aligned(product, known, both) * _aligned(a, labels, both))
        product, known = _summed(a, both, wanted + later)
    return _product_into(_aligned(product, known, wanted)[()], out)
