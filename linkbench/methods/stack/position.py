"""Features from where two nodes lie in the whole network: its spectrum, and diffusion on it."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from linkbench.methods.stack.links import Features, Links
from linkbench.numerics.arrays import scaled_rows
from linkbench.numerics.embeddings import inner_products, probes, singular_vectors, smoothed

FEWEST_DIMENSIONS, DIMENSIONS, MOST_DIMENSIONS = 32, 128, 256
MOST_ENTRIES = 32_000_000  # of one array of vectors
DEGREE_POWER = -1 / 3
RANKS = (2, 8, 32, 256)
RIDGES = (0.3, 2, 12)  # times the mean squared singular value
DIFFUSION_STEPS = (2, 5, 16, 48)


@dataclass(frozen=True, eq=False)
class Spectrum:
    """Reconstructions U f(s) Vᵀ of the adjacency matrix, scaled by a power of the degrees.

    A ridge regression of its columns on each other is one such, and a cut at some rank another.
    """

    left: np.ndarray
    right: np.ndarray
    filters: np.ndarray  # a row for each f, with those of the ridge regressions first
    leverages: tuple[np.ndarray, np.ndarray]  # of each node in each regression, as u and as v

    @classmethod
    def of(cls, links: Links, rng: np.random.Generator, cores: int) -> Self:
        n, symmetric = links.n, not links.directed
        matrix = scaled_rows(links.out.matrix, (links.out.degree + 1) ** DEGREE_POWER)
        matrix.data *= ((links.into.degree + 1) ** DEGREE_POWER)[matrix.indices]
        left, s, right = singular_vectors(matrix, _dimensions(links), rng, symmetric, cores)
        mean_square = (matrix.data**2).sum() / n + 1e-9
        kept = s**2 / (s**2 + np.array(RIDGES, np.float32)[:, None] * mean_square)
        # At its own rank a matrix is rebuilt exactly, which leaves only rounding where it is 0.
        rank = (np.abs(s) > 1e-4).sum()
        cuts = np.minimum(RANKS, rank // 2 if rank < len(s) or len(s) == n else rank)
        filters = [*(s * kept), *(s * (np.arange(len(s)) < cuts[:, None])), s**3]
        filters += [*(np.abs(s) * kept[1:])] * symmetric
        as_u, as_v = (np.einsum("id,id,fd->fi", x, x, kept) for x in (left, right))
        return cls(left, right, np.array(filters), (as_u, as_v))

    def __call__(self, u: np.ndarray, v: np.ndarray) -> Features:
        found = list(inner_products(self.left, self.right, u, v, self.filters))
        for leverage, end in zip(self.leverages, (u, v), strict=True):
            # Over 1 − leverage, a node is regressed on the others alone, as in EASE.
            rest = np.maximum(1 - leverage[:, end], 1e-3)
            found += list(found[: len(RIDGES)] / rest)
            yield "surroundings", leverage[1, end]
        if self.left is not self.right:  # directed: also one ridge and one rank of the reverse arc
            two = self.filters[[1, len(RIDGES) + 1]]
            found += list(inner_products(self.left, self.right, v, u, two))
        yield from (("position", x) for x in found)


@dataclass(frozen=True, eq=False)
class Diffusion:
    """Random signals on the nodes, averaged over neighbours again and again."""

    signals: list[np.ndarray]

    @classmethod
    def of(cls, links: Links, rng: np.random.Generator, cores: int) -> Self:
        start = probes(links.n, _dimensions(links), rng)
        return cls(list(smoothed(averaging(links), start, DIFFUSION_STEPS, cores)))

    def __call__(self, u: np.ndarray, v: np.ndarray) -> Features:
        for signals in self.signals:
            (cosine,) = inner_products(signals, signals, u, v)
            yield from (("position", x) for x in (cosine, -np.log(1.0001 - cosine)))


def averaging(links: Links) -> sparse.csr_array:
    """The matrix that averages each node with its neighbours."""
    looped = links.either.matrix.sign() + sparse.eye_array(links.n, dtype=np.float32)
    return scaled_rows(looped, 1 / looped.sum(axis=1))


def _dimensions(links: Links) -> int:
    """One for each node of a small network. A dense one gets more than usual, a huge one fewer."""
    if links.n <= MOST_DIMENSIONS:
        return links.n
    wanted = np.clip(links.out.degree.mean(), DIMENSIONS, MOST_DIMENSIONS)
    return max(int(min(wanted, MOST_ENTRIES / links.n)) // 16 * 16, FEWEST_DIMENSIONS)
