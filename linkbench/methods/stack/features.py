"""Everything that `stack` knows about a pair, as one table."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np

from linkbench.methods.stack.attributes import Attributes, Encoded
from linkbench.methods.stack.links import Features, Links
from linkbench.methods.stack.local import Local
from linkbench.methods.stack.position import Diffusion, Spectrum
from linkbench.methods.task import Task
from linkbench.graph.network import Network
from linkbench.numerics.compiled import in_threads


@dataclass(frozen=True, eq=False)
class Describer:
    network: Network
    local: Local
    vectors: list[Callable[[np.ndarray, np.ndarray], Features]]

    @classmethod
    def of(cls, task: Task, encoded: Encoded | None, worth: float = 1) -> Self:
        links = Links.of(task.network, worth)
        vectors = [x.of(links, task.rng(x.__name__), task.cores) for x in (Spectrum, Diffusion)]
        if encoded is not None:
            vectors.append(Attributes.of(encoded, links, task.rng("attributes"), task.cores))
        return cls(task.network, Local.of(links), vectors)

    def table(self, pairs: np.ndarray, cores: int = 1) -> tuple[np.ndarray, np.ndarray]:
        u, v = self._ordered(pairs)
        found = list(self.local(u, v, cores))
        for part in in_threads(lambda x: list(x(u, v)), self.vectors, cores):
            found += part
        kinds, rows = zip(*found, strict=True)
        return np.array(kinds), np.array(rows, np.float32)

    def _ordered(self, pairs: np.ndarray) -> np.ndarray:
        """The two ends: an arc's source first, or else the left one, or else that of lower degree."""
        network, (u, v) = self.network, pairs.T
        if network.directed:
            return pairs.T
        swap = self.local.degree[u] > self.local.degree[v] if network.left is None else network.left[v]
        return np.where(swap, (v, u), (u, v))
