"""Everyday jobs for packages that are built on Numba.

Each function imports its package, and gives the steps of its job by name. A step returns numbers,
arrays, or tuples of them, which must be the same under Numba and under Jibe.
"""

from typing import NamedTuple

import numpy as np


class Package(NamedTuple):
    job: object
    tests: tuple[str, ...]  # pytest's arguments for the suite that it ships, if any
    tolerance: float  # relative to the largest element


PACKAGES = {}


def package(*tests, tolerance=1e-9):
    def register(job):
        PACKAGES[job.__name__] = Package(job, tests, tolerance)

    return register


def normal(*shape, seed=0):
    return np.random.default_rng(seed).standard_normal(shape)


def with_nans(*shape):
    values = normal(*shape)
    values[normal(*shape, seed=1) > 1.2] = np.nan
    return values


def chirp(seconds, rate):
    t = np.arange(seconds * rate) / rate
    return (np.sin(2 * np.pi * (220 + 20 * t) * t) * (t % 0.5 < 0.3)).astype(np.float32)


def clusters(count, width=16):
    centres = 6 * normal(10, width, seed=2)
    return (centres[np.arange(count) % 10] + normal(count, width)).astype(np.float32)


def recall(points, neighbours):
    """The share of true nearest neighbours that were found, for a search that is approximate."""
    from sklearn.neighbors import NearestNeighbors

    true = NearestNeighbors(n_neighbors=neighbours.shape[1]).fit(points).kneighbors(points)[1]
    return np.mean([len(set(a) & set(b)) / len(a) for a, b in zip(true, neighbours, strict=True)])


@package("quantecon")
def quantecon():
    import quantecon as qe
    from numba import njit

    cubic = njit(lambda x: x**3 - 2 * x - 5)
    valley = njit(lambda x: -((1 - x[0]) ** 2) - 100 * (x[1] - x[0] ** 2) ** 2)
    moves = np.random.default_rng(0).dirichlet(np.ones(60), (60, 8))
    game = qe.game_theory.NormalFormGame(normal(6, 6, 2))
    model = qe.markov.DiscreteDP(normal(60, 8), moves, 0.95)
    return {
        "brentq": lambda: qe.optimize.brentq(cubic, 0.0, 4.0).root,
        "newton_secant": lambda: qe.optimize.newton_secant(cubic, 2.0).root,
        "nelder_mead": lambda: qe.optimize.nelder_mead(valley, np.array([-2.0, 1.0])).x,
        "stationary": lambda: qe.MarkovChain(moves[:, 0]).stationary_distributions,
        "simulate": lambda: qe.MarkovChain(moves[:, 0]).simulate(10**6, random_state=1),
        "DiscreteDP": lambda: model.solve("value_iteration").v,
        "lemke_howson": lambda: qe.game_theory.lemke_howson(game),
        "support_enumeration": lambda: np.array(qe.game_theory.support_enumeration(game)),
    }


@package(tolerance=1e-4)
def librosa():
    import librosa

    sound = chirp(4, 22050)
    return {
        "pyin": lambda: librosa.pyin(sound, fmin=100, fmax=800),
        "beat_track": lambda: librosa.beat.beat_track(y=sound),
        "dtw": lambda: librosa.sequence.dtw(normal(12, 600), normal(12, 500, seed=1)),
        "zero_crossings": lambda: librosa.zero_crossings(sound),
    }


@package(tolerance=1e-5)
def resampy():
    import resampy

    sound = chirp(10, 22050)
    return {"resample": lambda: resampy.resample(sound, 22050, 16000)}


@package("numbagg")
def numbagg():
    import numbagg

    values, labels = with_nans(200, 10_000), np.arange(10_000) % 37
    return {
        "nanmean": lambda: numbagg.nanmean(values, axis=1),
        "nanstd": lambda: numbagg.nanstd(values),
        "move_mean": lambda: numbagg.move_mean(values, window=20, min_count=5),
        "move_exp_nanmean": lambda: numbagg.move_exp_nanmean(values, alpha=0.1),
        "group_nansum": lambda: numbagg.group_nansum(values, labels, axis=-1),
        "ffill": lambda: numbagg.ffill(values),
    }


@package(tolerance=1e-6)
def stumpy():
    import stumpy

    series = normal(3, 4000).cumsum(axis=1)
    return {
        "stump": lambda: np.asarray(stumpy.stump(series[0], 50), dtype=float),
        "mstump": lambda: stumpy.mstump(series[:, :800], 50),
    }


@package()
def tslearn():
    from tslearn import metrics

    many = normal(30, 150, 2).cumsum(axis=1)
    return {
        "dtw": lambda: metrics.dtw(many[0], many[1]),
        "dtw_path": lambda: np.array(metrics.dtw_path(many[0], many[1], sakoe_chiba_radius=9)[0]),
        "cdist_dtw": lambda: metrics.cdist_dtw(many),
        "soft_dtw": lambda: metrics.soft_dtw(many[0], many[1]),
        "lcss": lambda: metrics.lcss(many[0], many[1]),
    }


@package("sparse")
def sparse():
    import sparse

    a, b = (sparse.random((1000, 1000), density=0.02, random_state=seed) for seed in (0, 1))
    packed = a.asformat("gcxs")
    return {
        "COO arithmetic": lambda: (a * b + a).todense(),
        "COO product": lambda: (a @ b).todense(),
        "COO sum": lambda: a.sum(axis=0).todense(),
        "COO indexing": lambda: a[10:500:3, 7:].todense(),
        "GCXS arithmetic": lambda: (packed + packed.T).todense(),
        "GCXS product": lambda: (packed @ packed).todense(),
        "GCXS indexing": lambda: packed[10:500:3, 7:].todense(),
    }


@package()
def galois():
    import galois

    def arithmetic(order):
        a, b = (galois.GF(order).Random(200_000, low=1, seed=seed) for seed in (0, 1))
        return np.asarray(a * b + a / b - a**5)

    def decoding():
        code = galois.ReedSolomon(255, 223)
        words = code.encode(code.field.Random((20, 223), seed=0))
        words[:, 3:12] = 0
        return np.asarray(code.decode(words))

    return {
        "GF(256)": lambda: arithmetic(2**8),
        "GF(16)": lambda: arithmetic(2**4),
        "GF(243)": lambda: arithmetic(3**5),
        "inverse": lambda: np.asarray(np.linalg.inv(galois.GF(31).Random((40, 40), seed=1))),
        "Reed-Solomon": decoding,
    }


@package("datashader", tolerance=1e-6)
def datashader():
    import datashader as ds
    import pandas as pd

    table = pd.DataFrame(normal(500_000, 3), columns=["x", "y", "z"])
    walk, canvas = table[:20_000].cumsum(), ds.Canvas(300, 200)
    return {
        "points": lambda: canvas.points(table, "x", "y").values,
        "mean of points": lambda: canvas.points(table, "x", "y", ds.mean("z")).values,
        "lines": lambda: canvas.line(walk, "x", "y", agg=ds.count()).values,
        "smooth lines": lambda: canvas.line(walk, "x", "y", agg=ds.max("z"), line_width=2).values,
        "spread": lambda: ds.tf.spread(ds.tf.shade(canvas.points(table, "x", "y"))).values,
    }


@package("pandas.tests.window", "pandas.tests.groupby", "pandas.tests.apply", "-k", "numba")
def pandas():
    import pandas as pd

    table = pd.DataFrame(with_nans(100_000, 3), columns=["x", "y", "z"])
    windows, groups = table.rolling(50, min_periods=5), table.groupby(np.arange(100_000) % 100)
    engine = {"engine": "numba"}

    def spread(values):
        return np.nanmax(values) - np.nanmin(values)

    def of_group(values, index):
        return np.nansum(values) / len(index)

    return {
        "rolling mean": lambda: windows.mean(**engine).values,
        "rolling max": lambda: windows.max(**engine).values,
        "rolling apply": lambda: windows.apply(spread, raw=True, **engine).values,
        "ewm": lambda: table[:2000].ewm(span=20).mean(**engine).values,
        "groupby var": lambda: groups.var(**engine).values,
        "groupby agg": lambda: groups.agg(of_group, **engine).values,
        "raw apply": lambda: table.fillna(0).apply(spread, axis=1, raw=True, **engine).values,
        "apply": lambda: table[:1000].apply(lambda row: row["x"] * 2, axis=1, **engine).values,
    }


@package(tolerance=0.02)
def pynndescent():
    from pynndescent import NNDescent

    points = clusters(5000)

    def index():
        return NNDescent(points, n_neighbors=15, random_state=0)

    return {
        "NNDescent": lambda: recall(points, index().neighbor_graph[0]),
        "query": lambda: recall(points, index().query(points, k=10)[0]),
    }


@package(tolerance=0.02)
def umap():
    import umap
    from sklearn.manifold import trustworthiness

    points = clusters(2000)
    return {"fit": lambda: trustworthiness(points, umap.UMAP().fit(points).embedding_)}
