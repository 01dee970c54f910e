"""The network type that every reader returns and every method takes."""

import hashlib
from collections.abc import Hashable
from dataclasses import dataclass, fields, replace
from functools import cached_property
from itertools import compress
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from scipy import sparse

from linkbench.graph.pairs import among, distinct, pair_keys, pairs_of
from linkbench.support.seeds import digest

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False, repr=False)
class Network:
    """Named nodes and the links between them, with no self-loops or repeated links.

    Nodes are sorted by name and links by their ends, so no result depends on the order of a file.
    Every array of pairs is k × 2 indices into `nodes`, sorted, with the lower index first if the
    network is undirected. A *candidate* is a pair that could be a link and is not one.
    """

    name: str
    nodes: tuple[Hashable, ...]
    links: np.ndarray
    directed: bool
    weights: np.ndarray | None = None  # positive, one for each link
    times: np.ndarray | None = None  # when each link first appeared
    notes: tuple[str, ...] = ()  # how the source was read
    left: np.ndarray | None = None  # in a two-sided network, a mask of one side's nodes
    # A row for each node, in order and indexed by name. Columns are floats or categories.
    attributes: "pd.DataFrame | None" = None
    unobserved: np.ndarray | None = None  # pairs marked NA: candidates, but not known non-links
    forbidden: np.ndarray | None = None  # pairs that cannot be links, so are not candidates

    @property
    def n(self) -> int:
        """The number of nodes."""
        return len(self.nodes)

    @property
    def m(self) -> int:
        """The number of links."""
        return len(self.links)

    @property
    def pairs(self) -> int:
        """How many links there could be."""
        ordered = self.n * (self.n - 1)
        if self.left is not None:
            ordered = 2 * int(self.left.sum()) * int((~self.left).sum())
        forbidden = 0 if self.forbidden is None else len(self.forbidden)
        return (ordered if self.directed else ordered // 2) - forbidden

    @property
    def candidate_count(self) -> int:
        return self.pairs - self.m

    @cached_property
    def adjacency(self) -> sparse.csr_array:
        """A[i, j] is the weight of the link from i to j, or 1. Symmetric if undirected."""
        return self._matrix(self.links, np.ones(self.m) if self.weights is None else self.weights)

    @cached_property
    def names(self) -> np.ndarray:
        """`nodes` as an array of objects, which an array of indices can index."""
        return np.fromiter(self.nodes, object, self.n)

    @cached_property
    def checksum(self) -> str:
        """A hash of everything that a result can depend on."""
        content = hashlib.sha256(self.links.astype("<i8").tobytes())
        for values in (self.weights, self.times):
            content.update(b"-" if values is None else values.astype("<f8").tobytes())
        content.update(b"" if self.left is None else self.left.tobytes())
        for mark, pairs in ((b"unobserved", self.unobserved), (b"forbidden", self.forbidden)):
            if pairs is not None and len(pairs):
                content.update(mark + pairs.astype("<i8").tobytes())
        for title, column in () if self.attributes is None else self.attributes.items():
            numeric = column.dtype.kind == "f"
            data = column.to_numpy("<f8").tobytes() if numeric else repr(column.tolist()).encode()
            content.update(str(title).encode() + data)
        return digest([str(node) for node in self.nodes], self.directed, content.hexdigest())

    @property
    def account(self) -> str:
        """The notes as one sentence."""
        return f"Read {self.name}: {'; '.join(self.notes)}."

    def keys(self, pairs: np.ndarray) -> np.ndarray:
        """The keys of these pairs. Either end of an undirected pair may come first."""
        return pair_keys(pairs if self.directed else np.sort(pairs, axis=1), self.n)

    def allows(self, i: np.ndarray, j: np.ndarray) -> np.ndarray:
        """A mask of the pairs (i, j) that direction and sides allow. If undirected, i < j."""
        allowed = i != j if self.directed else i < j
        return allowed if self.left is None else allowed & (self.left[i] != self.left[j])

    def is_link(self, pairs: np.ndarray) -> np.ndarray:
        return among(self.keys(pairs), pair_keys(self.links, self.n))

    def select_candidates(self, i: np.ndarray, j: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The indices and the keys of those pairs (i, j) that are candidates."""
        indices = np.flatnonzero(self.allows(i, j))
        keys = i[indices].astype(np.int64) * self.n + j[indices]
        free = ~among(keys, self._taken_keys)
        return indices[free], keys[free]

    def candidate_mask(self) -> np.ndarray:
        """An n × n mask of the candidates."""
        nodes = np.arange(self.n)
        mask = self.allows(nodes[:, None], nodes)
        mask.ravel()[self._taken_keys] = False
        return mask

    def partner_mask(self, node: int, incoming: bool = False) -> np.ndarray:
        """A mask of the nodes that a new link from `node`, or into it, could join it to."""
        taken = self.taken_by_node[incoming]
        mask = np.ones(self.n, dtype=bool) if self.left is None else self.left != self.left[node]
        mask[taken.indices[taken.indptr[node] : taken.indptr[node + 1]]] = mask[node] = False
        return mask

    def partner_counts(self) -> np.ndarray:
        """For each node, the number of nodes in its `partner_mask`."""
        others: Any = self.n - 1
        if self.left is not None:
            others = np.where(self.left, (~self.left).sum(), self.left.sum())
        return others - np.diff(self.taken_by_node[0].indptr).astype(np.int64)

    def pairs_with(self, node: int, others: np.ndarray, incoming: bool = False) -> np.ndarray:
        """The pairs from a node to each of the others, or into it."""
        pairs = np.column_stack([np.full(len(others), node), others])
        return pairs[:, :: -1 if incoming else 1] if self.directed else np.sort(pairs, axis=1)

    def keeping(self, chosen: np.ndarray) -> Self:
        """The same nodes with only the links that a mask selects."""
        return replace(
            self,
            links=self.links[chosen],
            weights=None if self.weights is None else self.weights[chosen],
            times=None if self.times is None else self.times[chosen],
        )

    def subnetwork(self, chosen: np.ndarray) -> Self:
        """The nodes that a mask selects, and the links among them."""
        index = np.cumsum(chosen) - 1

        def within(pairs: Any) -> Any:
            return None if pairs is None else index[pairs[chosen[pairs].all(axis=1)]]

        return replace(
            self.keeping(chosen[self.links].all(axis=1)),
            nodes=tuple(compress(self.nodes, chosen)),
            links=within(self.links),
            left=None if self.left is None else self.left[chosen],
            attributes=None if self.attributes is None else self.attributes[chosen],
            unobserved=within(self.unobserved),
            forbidden=within(self.forbidden),
        )

    def plain(self) -> Self:
        """The same nodes and links without direction, weights, times or marked pairs."""
        links = self.links
        if self.directed:
            links = pairs_of(distinct(pair_keys(np.sort(links, axis=1), self.n)), self.n)
        bare: dict[str, Any] = dict.fromkeys(("weights", "times", "unobserved", "forbidden"))
        return replace(self, links=links, directed=False, **bare)

    @cached_property
    def _taken_keys(self) -> np.ndarray:
        """The ascending keys of the links and the forbidden pairs."""
        keys = pair_keys(self.links, self.n)
        return keys if self.forbidden is None else distinct(keys, pair_keys(self.forbidden, self.n))

    @cached_property
    def taken_by_node(self) -> tuple[sparse.csr_array, sparse.csr_array]:
        """The links and the forbidden pairs as a matrix, and its transpose."""
        pairs = pairs_of(self._taken_keys, self.n)
        matrix = self._matrix(pairs, np.ones(len(pairs), dtype=bool))
        return matrix, matrix.T.tocsr() if self.directed else matrix

    def _matrix(self, pairs: np.ndarray, values: np.ndarray) -> sparse.csr_array:
        matrix = sparse.csr_array((values, tuple(pairs.T.astype(np.int32))), (self.n, self.n))
        return matrix if self.directed else matrix + matrix.T

    def __getstate__(self) -> dict[str, Any]:
        """Without the cached properties, which are quicker to remake than to send."""
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def __repr__(self) -> str:
        kind = "directed" if self.directed else "undirected"
        return f"<Network {self.name}: {self.n:,} nodes, {self.m:,} {kind} links>"
