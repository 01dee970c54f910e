"""Everything that `stack` knows about pairs, as a table with a row for each feature."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from linkbench.graph.network import Network
from linkbench.methods.stack.attributes import Attributes
from linkbench.methods.stack.encoding import Encoded
from linkbench.methods.stack.links import Features, Links
from linkbench.methods.stack.local import Local
from linkbench.methods.stack.position import Diffusion, Spectrum
from linkbench.methods.task import Task


@dataclass(frozen=True, eq=False)
class Describer:
    """What is computed once for a network, so that any of its pairs can be described cheaply."""

    network: Network
    local: Local
    embedded: list[Callable[[np.ndarray, np.ndarray], Features]]

    @classmethod
    def of(cls, task: Task, encoded: Encoded | None, worth: float = 1) -> Self:
        """For the task's network and its attributes, with each link counting as `worth`."""
        links, rng, cores = Links.of(task.network, worth), task.rng("features"), task.cores
        embedded: list = [Spectrum.of(links, rng, cores), Diffusion.of(links, rng, cores)]
        if encoded is not None:
            embedded.append(Attributes.of(encoded, links, rng, cores))
        return cls(task.network, Local.of(links), embedded)

    def features(self, pairs: np.ndarray, cores: int = 1) -> Features:
        u, v = self._ends(pairs)
        yield from self.local(u, v, cores)
        for part in self.embedded:
            yield from part(u, v)

    def table(self, pairs: np.ndarray, cores: int = 1) -> np.ndarray:
        return np.array([row for _, row in self.features(pairs, cores)], np.float32)

    def without(self, links: np.ndarray) -> Self:
        """The same with a few links gone from the paths and degrees. The rest is not recomputed."""
        return replace(self, local=replace(self.local, links=self.local.links.without(links)))

    def _ends(self, pairs: np.ndarray) -> np.ndarray:
        """First comes an arc's source, or else the left end, or else the one of lower degree."""
        if self.network.directed:
            return pairs.T
        (u, v), left, k = np.sort(pairs).T, self.network.left, self.local.links.either.degree
        return np.where(k[u] > 1.0001 * k[v] if left is None else left[v], (v, u), (u, v))
