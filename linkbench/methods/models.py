"""What a fitted method returns: a model, which scores any pairs and proposes candidates.

`DenseModel` holds every score. `SparseModel` is a product of sparse matrices, computed a block of
rows at a time. `PairModel` scores only the pairs that it is asked about.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from operator import matmul
from typing import Protocol, Self

import numpy as np
from scipy import sparse

from linkbench.graph.network import Network
from linkbench.graph.pairs import distinct, pairs_of
from linkbench.numerics.rounding import digits_of_largest, significant_digits

BLOCK_ENTRIES = 4_000_000
Scored = tuple[np.ndarray, np.ndarray]  # the keys of some pairs, and their scores
Partners = tuple[int, np.ndarray, np.ndarray]  # a node, some other nodes, and their scores with it
Floor = Callable[[], float]


def no_floor() -> float:
    return -np.inf


@dataclass(frozen=True, eq=False)
class Model(ABC):
    """The scores of a network's pairs. A higher score means a likelier link."""

    network: Network

    @abstractmethod
    def score(self, pairs: np.ndarray) -> np.ndarray:
        """The scores of a k × 2 array of node indices. If undirected, the lower comes first."""

    @abstractmethod
    def candidates(self, top: int, floor: Floor = no_floor) -> Iterator[Scored]:
        """Blocks of scored candidates, among which are the `top` best.

        Scores under `floor()`, which is called for each block, may be left out.
        """

    @abstractmethod
    def partners(self, nodes: np.ndarray, top: int, incoming: bool = False) -> Iterator[Partners]:
        """For each node in turn, scored candidates among which are its own `top` best.

        In a directed network they are links from the node or, if `incoming`, into it.
        """


@dataclass(frozen=True, eq=False)
class DenseModel(Model):
    """An n × n array of scores, symmetric if the network is undirected."""

    matrix: np.ndarray

    @classmethod
    def of_sums(cls, network: Network, matrix: np.ndarray) -> Self:
        """Scores that are sums of positive terms, without their rounding noise."""
        return cls(network, significant_digits(matrix))

    @classmethod
    def of_decomposition(cls, network: Network, matrix: np.ndarray) -> Self:
        """Scores that come from a matrix decomposition, without their rounding noise."""
        if matrix.dtype == np.float32:
            return cls(network, matrix)
        largest = np.abs(matrix[network.candidate_mask()]).max(initial=0)
        return cls(network, digits_of_largest(matrix, largest))

    def score(self, pairs: np.ndarray) -> np.ndarray:
        return self.matrix[pairs[:, 0], pairs[:, 1]]

    def candidates(self, top: int, floor: Floor = no_floor) -> Iterator[Scored]:
        for rows in row_blocks(np.full(self.network.n, self.network.n)):
            i, j = np.nonzero(self.matrix[rows] >= floor())
            _, keys = self.network.select_candidates(i + rows.start, j)
            yield keys, self.matrix[np.divmod(keys, self.network.n)]

    def partners(self, nodes: np.ndarray, top: int, incoming: bool = False) -> Iterator[Partners]:
        for node in nodes:
            others = np.flatnonzero(self.network.partner_mask(node, incoming))
            yield node, others, self.score(self.network.pairs_with(node, others, incoming))


@dataclass(frozen=True, eq=False)
class SparseModel(Model):
    """The product of sparse matrices. The candidates that it does not propose score 0."""

    factors: tuple[sparse.csr_array, ...]
    # Turns the product's non-zero entries into scores, given their rows, columns and values.
    finish: Callable[[np.ndarray, np.ndarray, np.ndarray], np.ndarray] | None = None

    def score(self, pairs: np.ndarray) -> np.ndarray:
        *leading, last = self.factors
        scores = np.zeros(len(pairs))
        if not leading:
            return last[pairs[:, 0], pairs[:, 1]] if len(pairs) else scores
        columns, order = last.T.tocsr(), np.argsort(pairs[:, 0], kind="stable")
        work = _row_sizes(leading)[pairs[order, 0]] + np.diff(columns.indptr)[pairs[order, 1]]
        for block in row_blocks(work):
            i, j = pairs[order[block]].T
            sources, source = np.unique(i, return_inverse=True)
            rows = reduce(matmul, leading[1:], leading[0][sources])
            rows.sort_indices()
            scores[order[block]] = rows[source].multiply(columns[j]).sum(axis=1)
        found = np.flatnonzero(scores)
        scores[found] = self._finished(pairs[found, 0], pairs[found, 1], scores[found])
        return scores

    def candidates(self, top: int, floor: Floor = no_floor) -> Iterator[Scored]:
        for rows in row_blocks(self._work):
            i, j, scores = self._entries(np.arange(rows.start, rows.stop))
            kept = np.flatnonzero((scores >= floor()) & (scores != 0))
            indices, keys = self.network.select_candidates(i[kept], j[kept])
            yield keys, scores[kept[indices]]

    def partners(self, nodes: np.ndarray, top: int, incoming: bool = False) -> Iterator[Partners]:
        model = self._transposed() if incoming else self
        for block in row_blocks(model._work[nodes]):
            rows = model._rows(nodes[block])
            for at, node in enumerate(nodes[block]):
                row = slice(rows.indptr[at], rows.indptr[at + 1])
                others, scores = rows.indices[row], rows.data[row]
                kept = self.network.partner_mask(node, incoming)[others] & (scores != 0)
                yield node, others[kept], model._finished(node, others[kept], scores[kept])

    def zero_scored(self) -> Iterator[np.ndarray]:
        """The ascending keys of the candidates that score 0, a few rows at a time."""
        n = self.network.n
        for rows in row_blocks(np.full(n, 4 * n)):
            i, j = np.nonzero(self._rows(np.arange(rows.start, rows.stop)).toarray() == 0)
            yield self.network.select_candidates(i + rows.start, j)[1]

    @cached_property
    def _work(self) -> np.ndarray:
        return _row_sizes(list(self.factors))

    def _rows(self, nodes: np.ndarray) -> sparse.csr_array:
        return reduce(matmul, self.factors[1:], self.factors[0][nodes])

    def _entries(self, nodes: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        rows = self._rows(nodes)
        i = nodes.astype(np.int32).repeat(np.diff(rows.indptr))
        j, products = rows.indices, rows.data
        if self.finish:  # which may be costly, so it sees an undirected pair only once
            kept = self.network.allows(i, j)
            i, j, products = i[kept], j[kept], products[kept]
        return i, j, self._finished(i, j, products)

    def _finished(self, i: np.ndarray, j: np.ndarray, products: np.ndarray) -> np.ndarray:
        scores = products if self.finish is None else self.finish(i, j, products)
        return significant_digits(scores) if len(self.factors) > 1 else scores

    def _transposed(self) -> Self:
        finish, factors = self.finish, tuple(x.T.tocsr() for x in reversed(self.factors))
        swapped = None if finish is None else lambda i, j, products: finish(j, i, products)
        return replace(self, factors=factors, finish=swapped)


class Reasons(Protocol):
    """What a learned model can tell of why it scores pairs as it does."""

    def falls(self, pairs: np.ndarray, links: Sequence[np.ndarray]) -> np.ndarray:
        """How far the logit of each pair falls if its own array of links leaves the network."""

    def gains(self, pairs: np.ndarray) -> dict[str, np.ndarray]:
        """For each kind of evidence, how much it adds to the logit of each pair."""


@dataclass(frozen=True, eq=False)
class PairModel(Model):
    """A function of pairs. Where they are too many to score, it ranks a shortlist of them."""

    function: Callable[[np.ndarray], np.ndarray]
    # shortlist(top, nodes) returns candidates, as pairs, that should hold the `top` best: of the
    # whole network if `nodes` is None, else of each of those nodes, in either direction.
    shortlist: Callable[[int, np.ndarray | None], np.ndarray]
    max_pairs: int  # up to this many candidates are all scored, without the shortlist
    reasons: Reasons | None = None

    @property
    def ranks_every_pair(self) -> bool:
        return self.network.candidate_count <= self.max_pairs

    def score(self, pairs: np.ndarray) -> np.ndarray:
        return self.function(pairs) if len(pairs) else np.empty(0)

    def proposed_keys(self, top: int, nodes: np.ndarray | None = None) -> np.ndarray:
        """The ascending keys of the candidates worth scoring: overall, or for these nodes."""
        network = self.network
        if nodes is None and self.ranks_every_pair:
            return np.flatnonzero(network.candidate_mask())
        if nodes is None or not (self.ranks_every_pair or len(nodes) * network.n <= self.max_pairs):
            return distinct(network.keys(self.shortlist(top, nodes)))
        pairs = [
            network.pairs_with(node, np.flatnonzero(network.partner_mask(node, into)), into)
            for node in nodes
            for into in (False, True)[: 1 + network.directed]
        ]
        return distinct(network.keys(np.concatenate(pairs)))

    def candidates(self, top: int, floor: Floor = no_floor) -> Iterator[Scored]:
        keys = self.proposed_keys(top)
        yield keys, self.score(pairs_of(keys, self.network.n))

    def partners(self, nodes: np.ndarray, top: int, incoming: bool = False) -> Iterator[Partners]:
        pairs = pairs_of(self.proposed_keys(top, nodes), self.network.n)
        if self.network.directed:
            pairs = pairs[np.isin(pairs[:, int(incoming)], nodes)]
        return by_node(
            self.network, nodes, pairs[:, ::-1] if incoming else pairs, self.score(pairs)
        )


def by_node(
    network: Network, nodes: np.ndarray, pairs: np.ndarray, scores: np.ndarray
) -> Iterator[Partners]:
    """Scored pairs grouped by their first end or, if undirected, by either."""
    if not network.directed:
        pairs, scores = np.r_[pairs, pairs[:, ::-1]], np.r_[scores, scores]
    order = np.argsort(pairs[:, 0], kind="stable")
    starts, stops = (np.searchsorted(pairs[order, 0], nodes + step) for step in (0, 1))
    for node, start, stop in zip(nodes, starts, stops, strict=True):
        yield node, pairs[order[start:stop], 1], scores[order[start:stop]]


def row_blocks(work: np.ndarray) -> list[slice]:
    """Runs of rows with about BLOCK_ENTRIES of work each."""
    starts = np.unique((np.cumsum(work) - work) // BLOCK_ENTRIES, return_index=True)[1].tolist()
    return [slice(*ends) for ends in zip(starts, [*starts[1:], len(work)], strict=False)]


def _row_sizes(factors: list[sparse.csr_array]) -> np.ndarray:
    """At most how many entries each row of the factors' product has."""
    sizes = np.diff(factors[-1].indptr).astype(float)
    for factor in reversed(factors[:-1]):
        sizes = np.minimum(factor.sign() @ sizes, len(sizes))
    return sizes
