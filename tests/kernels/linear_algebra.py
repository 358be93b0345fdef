"""Products, solvers and random numbers, at sizes that reach each path of the C behind them."""

import random

import numpy as np


def pattern(rows, columns, unit):
    """A matrix of full rank whose entries are whole multiples of `unit`."""
    numbers = np.arange(rows * columns).reshape(rows, columns)
    return (numbers * numbers % 19 - 9 + 40 * np.eye(rows, columns, dtype=np.int64)) * unit


def is_near(a, b):
    return bool(np.all(np.abs(a - b) < 1e-8))


def product(a, b):
    return a @ b


#: product(i8([[100, 2], [3, 4]]), i8([2, 1])) == i8([-54, 10])
#: product(f32([1, 2]), f64([3, 4])) == f64(11)
#: product(zeros(f64, (2, 0)), zeros(f64, (0, 1))) == f64([[0], [0]])
#: product(f64([[1, 2]]), f64([[1, 2]])) == raises(ValueError, "2 columns meet 1 rows", "a @ b")


def is_product(a, b):
    return is_near(a @ b, np.sum(a[:, :, None] * b, axis=1))


def large_products(unit):
    a = pattern(40, 1100, unit)
    gapped = a[::-1, ::2]
    return (
        is_product(a, a.T)
        and is_product(gapped, gapped[:7].T)
        and is_product(a[:1], a.T)
        and is_product(gapped, a[:1, :550].T)
        and is_product(a[:1], a[1:2].T)
    )


#: large_products(1.0) == True
#: large_products(1j) == True


def solves(size, unit):
    a = pattern(size, size, unit)[::-1]
    sign, logarithm = np.linalg.slogdet(a)
    return (
        is_near(a @ np.linalg.solve(a, a[0]), a[0])
        and is_near(a @ np.linalg.inv(a), np.eye(size))
        and is_near(np.linalg.det(a / np.exp(logarithm / size)), sign)
    )


#: solves(3, 1.0) == True
#: solves(70, 1.0) == True
#: solves(8, 1j) == True
#: solves(9, 1j) == True


def factors(rows, columns, unit):
    a, shorter = pattern(rows, columns, unit), min(rows, columns)
    q, r = np.linalg.qr(a, "complete")
    u, s, vh = np.linalg.svd(a)
    gram = a @ a.conj().T / 100 + np.eye(rows)
    values, vectors = np.linalg.eigh(gram)
    lower = np.linalg.cholesky(gram)
    return (
        is_near(q @ r, a)
        and is_near(u[:, :shorter] * s @ vh[:shorter], a)
        and is_near(gram @ vectors, vectors * values)
        and is_near(lower @ lower.conj().T, gram)
        and is_near(a @ np.linalg.lstsq(a, a)[0], a)
    )


#: factors(30, 4, 1.0) == True
#: factors(35, 40, 1.0) == True
#: factors(3, 0, 1.0) == True
#: factors(0, 3, 1.0) == True
#: factors(90, 30, 1j) == True
#: factors(2, 9, 1j) == True


def inverse(a):
    return np.linalg.inv(a)


def singular_values(a):
    return np.linalg.svd(a, compute_uv=False)


#: inverse(f32([[0, 2], [4, 0]])) == f32([[0, 0.25], [0.5, 0]])
#: inverse(zeros(f64, (2, 2))) == raises(LinAlgError, "Singular matrix", "np.linalg.inv(a)")
#: inverse(zeros(f64, (20, 20))) == raises(LinAlgError, "Singular matrix")
#: singular_values(f64([[0, 2], [3, 0]])) == approx(f64([3, 2]))
#: singular_values(f64([[0, nan], [3, 0]])) == raises(LinAlgError, "NaN or infinity")


def draws(seed):
    np.random.seed(seed)
    bytes_ = np.random.randint(3, 9, 999, np.uint8)
    return np.random.randn(20_000).std() + np.random.rand(99).mean() + bytes_.max()


def draws_repeat(seed):
    first = draws(seed)
    return bool(first == draws(seed) != draws(seed + 1) and abs(first - 9.5) < 0.2)


#: draws_repeat(1) == True


def first_draws(seed):
    np.random.seed(seed)
    random.seed(seed)
    generator = np.random.default_rng(seed)
    return np.random.random(), random.random(), generator.normal() + generator.exponential()


#: first_draws(11) == (0.1802696888767692, 0.4523795535098186, 0.5724997750954942)
