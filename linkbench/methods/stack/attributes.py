"""Features from node attributes: how they compare in a pair, and with those of linked nodes."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from linkbench.methods.stack.encoding import Encoded
from linkbench.methods.stack.links import Features, Links
from linkbench.methods.stack.position import averaging
from linkbench.numerics.arrays import scaled_rows
from linkbench.numerics.embeddings import inner_products, nearness, product, smoothed, unit_rows

SMOOTHING_STEPS = (1, 2, 5)
WIDTHS = np.array([0.002, 0.05, 0.5], np.float32)  # as shares of the mean squared distance
MOST_COMPARED = 200  # of a node's partners
LANDMARKS, MOST_ENTRIES = 128, 16_000_000


@dataclass(frozen=True, eq=False)
class Attributes:
    """Call it with the two ends of some pairs for their features."""

    encoded: Encoded
    factors: list[tuple[np.ndarray, np.ndarray]]  # vectors for u and for v, to multiply
    partners: tuple[sparse.csr_array, sparse.csr_array]  # into each node, and out of it
    crowding: np.ndarray  # each node's nearness to all others

    @classmethod
    def of(cls, encoded: Encoded, links: Links, rng: np.random.Generator, cores: int) -> Self:
        vectors, n = encoded.vectors, links.n
        # Cosines of the attributes as they are, and as averaged over the nodes nearby.
        own = unit_rows(vectors)
        factors = [(own, own)]
        for nearby in smoothed(averaging(links), own, SMOOTHING_STEPS, cores):
            factors += [(nearby, nearby), (own, nearby), (nearby, own)]
        factors += _group_densities(vectors, links, rng, cores)
        partners = _sample(links.into.matrix, rng), _sample(links.out.matrix, rng)
        everyone = _sample(sparse.csr_array(np.ones((1, n))), rng)
        crowding = nearness(vectors, everyone, WIDTHS, np.arange(n), np.zeros(n))[:-1]
        return cls(encoded, factors, partners, crowding)

    def __call__(self, u: np.ndarray, v: np.ndarray) -> Features:
        found = [inner_products(left, right, u, v)[0] for left, right in self.factors]
        for partners, end, other in zip(self.partners, (u, v), (v, u), strict=True):
            # Do the nodes that look like this end link to the other? Do the other's look like it?
            near = nearness(self.encoded.vectors, partners, WIDTHS, end, other)
            found += [*near, *near[:-1] / (self.crowding[:, end] + 0.1)]
            found += [*near[:-1] / (partners.sum(axis=1)[other] + 0.5)]
        for trait in self.encoded.traits:
            found += [trait[u], trait[v], trait[u] - trait[v], np.abs(trait[u] - trait[v])]
        return (("attributes", x) for x in found)


def _sample(matrix: sparse.csr_array, rng: np.random.Generator) -> sparse.csr_array:
    """About MOST_COMPARED entries of each longer row, weighted to stand for the rest."""
    sizes = np.diff(matrix.indptr)
    stand_for = np.maximum(sizes / MOST_COMPARED, 1)
    sample = scaled_rows(matrix, stand_for).astype(np.float32)
    sample.data *= rng.random(matrix.nnz) * stand_for.repeat(sizes) < 1
    sample.eliminate_zeros()
    return sample


def _group_densities(
    vectors: np.ndarray, links: Links, rng: np.random.Generator, cores: int
) -> list[tuple[np.ndarray, np.ndarray]]:
    """Factors of the density of links between look-alikes of u and look-alikes of v.

    Some nodes serve as landmarks, and every node belongs in part to the groups of the nearest.
    """
    landmarks = rng.permutation(vectors)[: min(LANDMARKS, MOST_ENTRIES // links.n + 1)]
    squares = (landmarks**2).sum(axis=1) - 2 * vectors @ landmarks.T
    squares -= squares.min(axis=1, keepdims=True)  # the squared distance, less the least
    found = []
    for width in WIDTHS[:2]:
        member = np.exp(-np.minimum(squares / width, 20))
        member /= member.sum(axis=1, keepdims=True)
        sizes = member.sum(axis=0)
        density = member.T @ product(links.out.matrix, member, cores) / np.outer(sizes, sizes)
        found.append((member @ density, member))
    return found
