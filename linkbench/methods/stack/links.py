"""A network's links in the forms that features are computed from."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from linkbench.graph.network import Network
from linkbench.numerics.paths import Step

# Each feature comes with the kind of evidence that it is, which is what an explanation names.
Features = Iterator[tuple[str, np.ndarray]]


@dataclass(frozen=True, eq=False)
class Links:
    """Steps along the links, against them, and either way. If undirected, the three are one."""

    out: Step
    into: Step
    either: Step
    weighted: tuple[Step, Step] | None  # out and into, times each weight's rank as a share

    @classmethod
    def of(cls, network: Network, worth: float = 1) -> Self:
        """Each link counts as `worth`."""

        def both_ways(values: np.ndarray) -> tuple[Step, Step]:
            out = Step.of(sparse.csr_array((values, a.indices, a.indptr), a.shape))
            return out, Step.of(out.matrix.T.tocsr()) if network.directed else out

        a, weighted = network.adjacency, None
        out, into = both_ways(np.full(a.nnz, worth, np.float32))
        if network.weights is not None:
            weighted = both_ways(worth * np.sort(a.data).searchsorted(a.data, "right") / a.nnz)
        either = Step.of(out.matrix.maximum(into.matrix)) if network.directed else out
        return cls(out, into, either, weighted)

    @property
    def n(self) -> int:
        return len(self.out.degree)

    @property
    def directed(self) -> bool:
        return self.out is not self.into

    def without(self, links: np.ndarray) -> Self:
        """The same without a few links."""

        def both_ways(out: Step, into: Step) -> tuple[Step, Step]:
            if self.directed:
                return out.without(links), into.without(links[:, ::-1])
            out = out.without(np.r_[links, links[:, ::-1]])
            return out, out

        out, into = both_ways(self.out, self.into)
        either = out
        if self.directed:
            cut = links[out.matrix[links[:, 1], links[:, 0]] == 0]
            either = self.either.without(np.r_[cut, cut[:, ::-1]])
        return type(self)(out, into, either, self.weighted and both_ways(*self.weighted))
