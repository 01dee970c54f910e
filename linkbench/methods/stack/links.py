"""A network's links as the matrices that features are computed from."""

from collections.abc import Iterator
from dataclasses import dataclass, fields
from typing import Self

import numpy as np
from scipy import sparse

from linkbench.graph.network import Network

# Each feature belongs to a kind of evidence, which is what an explanation names.
Feature = tuple[str, np.ndarray]
Features = Iterator[Feature]


@dataclass(frozen=True, eq=False)
class Links:
    """Row x of each matrix has links of node x. If undirected, the first three are one."""

    out: sparse.csr_array
    into: sparse.csr_array
    either: sparse.csr_array
    weighted_out: sparse.csr_array | None = None  # times each weight's rank, as a share
    weighted_into: sparse.csr_array | None = None

    @classmethod
    def of(cls, network: Network, worth: float) -> Self:
        """Each link counts as `worth`.

        The model learns on a network with links held out. If each link of the whole network
        counts as the share that was kept, its features are of the sizes that the model knows.
        """

        def both_ways(values: np.ndarray) -> list[sparse.csr_array]:
            out = sparse.csr_array((values.astype(np.float32), a.indices, a.indptr), a.shape)
            return [out, out.T.tocsr() if network.directed else out]

        a = network.adjacency
        out, into = both_ways(np.full(a.nnz, worth))
        either = out.maximum(into) if network.directed else out
        if network.weights is None:
            return cls(out, into, either)
        ranks = np.sort(a.data).searchsorted(a.data, "right") / a.nnz
        return cls(out, into, either, *both_ways(worth * ranks))

    @property
    def directed(self) -> bool:
        return self.out is not self.into
