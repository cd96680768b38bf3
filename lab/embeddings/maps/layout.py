"""Places on a plane for unit vectors, by t-SNE, and how many of its true neighbors each point keeps there."""

import numpy as np
from openTSNE import TSNEEmbedding
from openTSNE.affinity import PerplexityBasedNN
from openTSNE.nearest_neighbors import PrecomputedNeighbors
from scipy.spatial import KDTree

from lab.runtime.progress import Progress, silent

PERPLEXITY = 20  # about how many neighbors pull at a point
CANDIDATES = 3 * PERPLEXITY  # the neighbors that t-SNE is told of
FEWEST_FOR_TSNE = 12
FEWEST_FOR_FFT = 3_000  # Barnes-Hut is the quicker approximation below this
# (exaggeration, steps). The first phase gathers whole subjects, and the last one spreads their points out again.
PHASES = ((12.0, 75), (4.0, 50), (2.0, 75), (1.4, 100))
_STEPS_A_REPORT = 25
_GROUP = 16
_COSINES_AT_ONCE = 20_000_000


def nearest_neighbors(vectors: np.ndarray, k: int, progress: Progress = silent) -> tuple[np.ndarray, np.ndarray]:
    """[points, k] The rows of each point's nearest other points, and their cosines. Exact, and the nearest first."""
    count = len(vectors)
    groups = max(-(-count // _GROUP), k)
    batch = max(1, _COSINES_AT_ONCE // count)
    found_rows, found_cosines = [], []
    for start in range(0, count, batch):
        own = np.arange(start, min(start + batch, count))  # [batch]
        cosines = np.full((len(own), _GROUP * groups), -np.inf, np.float32)  # [batch, points and padding]
        np.matmul(vectors[own], vectors.T, out=cosines[:, :count])
        cosines[np.arange(len(own)), own] = -np.inf

        # Selecting costs more than multiplying. The k nearest points lie in the k groups with the highest maxima.
        maxima = cosines.reshape(len(own), _GROUP, groups).max(axis=1)  # [batch, groups]
        best_groups = np.argpartition(-maxima, k - 1)[:, :k]  # [batch, k]
        rows = (best_groups[:, :, None] + groups * np.arange(_GROUP)).reshape(len(own), -1)  # [batch, k * group]
        cosines = np.take_along_axis(cosines, rows, axis=1)

        best = np.argsort(-cosines)[:, :k]  # [batch, k]
        found_rows.append(np.take_along_axis(rows, best, axis=1))
        found_cosines.append(np.take_along_axis(cosines, best, axis=1))
        progress(own[-1] / count, "finding neighbors")
    return np.concatenate(found_rows), np.concatenate(found_cosines).clip(-1, 1)


def lay_out(
    vectors: np.ndarray, neighbors: np.ndarray, cosines: np.ndarray, threads: int, progress: Progress = silent
) -> np.ndarray:
    """[points, 2] places from -1 to 1, wider than high. A handful of points get their principal components."""
    places = _standardized(_principal_components(vectors))
    if len(vectors) >= FEWEST_FOR_TSNE:
        places = _tsne(places, neighbors, cosines, threads, progress)
    return _standardized(_principal_components(places))


def _tsne(
    start: np.ndarray, neighbors: np.ndarray, cosines: np.ndarray, threads: int, progress: Progress
) -> np.ndarray:
    distances = np.sqrt(2 - 2 * cosines.astype(float))  # [points, k] between unit vectors
    perplexity = min(PERPLEXITY, neighbors.shape[1] / 3)
    known = PrecomputedNeighbors(neighbors, distances)
    affinities = PerplexityBasedNN(knn_index=known, perplexity=perplexity, n_jobs=threads)

    jitter = np.random.default_rng(0).normal(0, 0.01, start.shape)  # Points that start as one would stay one.
    method = "fft" if len(start) >= FEWEST_FOR_FFT else "bh"
    places = TSNEEmbedding(
        1e-4 * (start + jitter), affinities, negative_gradient_method=method, ints_in_interval=2, n_jobs=threads
    )
    rounds = [exaggeration for exaggeration, steps in PHASES for _ in range(steps // _STEPS_A_REPORT)]
    for done, exaggeration in enumerate(rounds):
        progress(done / len(rounds), "placing the points")
        places = places.optimize(_STEPS_A_REPORT, exaggeration=exaggeration, inplace=True)
    return np.array(places)


def _principal_components(vectors: np.ndarray) -> np.ndarray:
    centered = vectors - vectors.mean(axis=0)  # [points, dim]
    _, directions = np.linalg.eigh(centered.T @ centered)  # [dim, dim], the least variance first
    places = np.zeros((len(vectors), 2))
    places[:, : vectors.shape[1]] = centered @ directions[:, ::-1][:, :2]
    return places


def _standardized(places: np.ndarray) -> np.ndarray:
    return places / max(np.abs(places).max(), 1e-6)


def share_kept(places: np.ndarray, neighbors: np.ndarray) -> np.ndarray:
    """[points] The share of each point's k true `neighbors` that are among its k nearest in the picture too."""
    count, k = neighbors.shape
    if k == 0:
        return np.ones(count)
    _, in_picture = KDTree(places).query(places, k + 1)  # [points, k + 1], with the point itself
    is_kept = (neighbors[:, :, None] == in_picture[:, None, :]).any(axis=2)  # [points, k]
    return is_kept.mean(axis=1)
