"""Features from node attributes: a few traits, or many columns such as a text's words."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

import numpy as np
from scipy import sparse

from linkbench.methods.stack.links import Features, Links
from linkbench.methods.stack.position import averaging
from linkbench.numerics.arrays import quotient, scaled_rows
from linkbench.numerics.embeddings import (
    inner_products,
    nearness,
    product,
    singular_vectors,
    smoothed,
    unit_rows,
)

if TYPE_CHECKING:
    import pandas as pd

MOST_TRAITS = 24  # columns whose values are features themselves
DIMENSIONS, MOST_ENTRIES = 256, 64_000_000
WIDTHS = np.array([0.002, 0.05, 0.5])  # as shares of the mean squared distance of two nodes
LANDMARKS, MOST_COMPARED = 128, 200
SMOOTHING_STEPS = (1, 2, 5)


@dataclass(frozen=True, eq=False)
class Encoded:
    """A table of attributes as numbers."""

    vectors: np.ndarray  # a row for each node, centred, and 1 apart on average
    traits: np.ndarray  # a row for each trait

    @classmethod
    def of(cls, table: "pd.DataFrame", rng: np.random.Generator) -> Self:
        numbers, n = table.select_dtypes(float).to_numpy(), len(table)
        counts = numbers.shape[1] > MOST_TRAITS and not (numbers < 0).any()
        counts = counts and (numbers > 0).mean() < 0.5
        parts = [_tf_idf(numbers) if counts else _standardised(numbers)]
        parts += [_indicators(x.cat.codes.to_numpy()) for _, x in table.select_dtypes("category").items()]
        matrix = sparse.hstack(parts, format="csr", dtype=np.float32)
        # The traits are the columns that vary most, so a rare category is not one.
        spread = matrix.power(2).mean(axis=0) - matrix.mean(axis=0) ** 2
        varied = np.argsort(-spread.round(4), kind="stable")[: min(MOST_TRAITS, (spread > 1e-6).sum())]
        traits = matrix[:, varied[: 0 if counts else None]].T.toarray()
        if matrix.shape[1] > (dimensions := min(DIMENSIONS, MOST_ENTRIES // n)):
            left, values, _ = singular_vectors(matrix, dimensions, rng, symmetric=False)
            vectors = unit_rows(left * values) if counts else left * values
        else:
            vectors = matrix.toarray()
        vectors -= vectors.mean(axis=0)
        return cls(vectors / max(np.sqrt(2 * vectors.var(axis=0).sum()), np.float32(1e-6)), traits)


def _tf_idf(counts: np.ndarray) -> sparse.csr_array:
    matrix = sparse.csr_array(np.nan_to_num(counts))
    rarity = np.log((1 + len(counts)) / (1 + matrix.count_nonzero(axis=0)))
    matrix.data = np.log1p(matrix.data / matrix.data.min(initial=np.inf)) * rarity[matrix.indices]
    return scaled_rows(matrix, quotient(1, np.sqrt(matrix.power(2).sum(axis=1))))


def _standardised(numbers: np.ndarray) -> sparse.csr_array:
    """Z-scores with 0 for a gap, and a column that marks the gaps of each that has some."""
    columns = []
    for column in numbers.T:
        known, scores = ~np.isnan(column), np.zeros(len(column))
        values = column[known]
        if len(levels := np.unique(values)) == 2:  # yes or no, which counts as a category does
            scores[known] = (values == levels[1]) - np.mean(values == levels[1])
        elif len(levels) > 2:
            if 0 < levels[0] < levels[-1] / 100:  # such as body masses
                values = np.log(values)
            values = values / np.abs(values).max()
            scores[known] = np.clip((values - values.mean()) / values.std(), -5, 5)
        columns += [scores] if known.all() else [scores, ~known / 2]
    return sparse.csr_array(np.reshape(columns, (-1, len(numbers))).T)


def _indicators(codes: np.ndarray) -> sparse.csr_array:
    """A column for each category that two nodes or more are in. A gap, coded -1, is in none."""
    sizes = np.bincount(codes.astype(int) + 1)
    nodes = np.flatnonzero((codes >= 0) & (sizes[codes.astype(int) + 1] > 1))
    used, column = np.unique(codes[nodes], return_inverse=True)
    return sparse.csr_array((np.ones(len(nodes)), (nodes, column)), (len(codes), len(used)))


@dataclass(frozen=True, eq=False)
class Attributes:
    """How a pair's attributes compare: with each other, and with those of linked nodes."""

    encoded: Encoded
    smoothed: list[np.ndarray]  # unit vectors, as they are and then averaged over neighbours
    partners: tuple[sparse.csr_array, sparse.csr_array]  # into each node, and out of it
    crowding: np.ndarray  # each node's nearness to all others
    blocks: list[tuple[np.ndarray, np.ndarray]]  # factors of the link density between look-alikes

    @classmethod
    def of(cls, encoded: Encoded, links: Links, rng: np.random.Generator, cores: int) -> Self:
        vectors, n = encoded.vectors, len(encoded.vectors)
        units = unit_rows(vectors)
        steps = smoothed(averaging(links.either), units, SMOOTHING_STEPS, cores)
        partners = _thinned(links.into, rng), _thinned(links.out, rng)
        everyone = _thinned(sparse.csr_array(np.ones((1, n), np.float32)), rng)
        crowding = nearness(vectors, everyone, WIDTHS, np.arange(n), np.zeros(n))[:-1]
        return cls(encoded, [units, *steps], partners, crowding, _blocks(vectors, links, rng, cores))

    def __call__(self, u: np.ndarray, v: np.ndarray) -> Features:
        raw = self.smoothed[0]
        factors = [(x, x) for x in self.smoothed] + self.blocks
        factors += [pair for x in self.smoothed[1:] for pair in ((raw, x), (x, raw))]
        found = [inner_products(left, right, u, v)[0] for left, right in factors]
        for partners, end, other in zip(self.partners, (u, v), (v, u), strict=True):
            near = nearness(self.encoded.vectors, partners, WIDTHS, end, other)
            found += [*near, *near[:-1] / (self.crowding[:, end] + 0.1)]
            found += [*near[:-1] / (partners.sum(axis=1)[other] + 0.5)]
        for trait in self.encoded.traits:
            found += [trait[u], trait[v], trait[u] - trait[v], np.abs(trait[u] - trait[v])]
        return (("attributes", x) for x in found)


def _thinned(matrix: sparse.csr_array, rng: np.random.Generator) -> sparse.csr_array:
    """About MOST_COMPARED entries of each longer row, weighted to stand for the rest."""
    sizes = np.diff(matrix.indptr)
    thinned = scaled_rows(matrix, stand_for := np.maximum(sizes / MOST_COMPARED, 1)).copy()
    thinned.data *= rng.random(matrix.nnz) * stand_for.repeat(sizes) < 1
    thinned.eliminate_zeros()
    return thinned.astype(np.float32)


def _blocks(
    vectors: np.ndarray, links: Links, rng: np.random.Generator, cores: int
) -> list[tuple[np.ndarray, np.ndarray]]:
    """Nodes belong in part to groups around some landmarks. A pair has its groups' link density."""
    landmarks = vectors[rng.permutation(len(vectors))[: min(LANDMARKS, MOST_ENTRIES // 4 // len(vectors))]]
    squares = (vectors**2).sum(1)[:, None] + (landmarks**2).sum(1) - 2 * vectors @ landmarks.T
    squares -= squares.min(axis=1, keepdims=True)
    found = []
    for width in WIDTHS[:2].astype(np.float32):
        member = np.exp(-np.minimum(squares / width, 20))
        member /= member.sum(axis=1, keepdims=True)
        sizes = member.sum(axis=0)
        density = member.T @ product(links.out, member, cores) / np.outer(sizes, sizes)
        found.append((member @ density, member))
    return found
