"""The kinds of short path that a model's score rests on, and a pair's strongest of each kind."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
from scipy import sparse

from linkbench.graph.network import Network
from linkbench.methods.models import Model, SparseModel
from linkbench.numerics.arrays import quotient, scaled_rows

FORWARD, BACKWARD, EITHER = "→", "←", "–"


@dataclass(frozen=True, eq=False)
class Route:
    """A kind of path: a matrix for each step, and which way the step's link points."""

    steps: tuple[sparse.csr_array, ...]
    arrows: tuple[str, ...]

    def strongest(self, u: int, v: int, most: int) -> tuple[np.ndarray, int]:
        """The paths from u to v of highest product, as rows of nodes, and the count of all."""
        (near_u, first), (near_v, last) = _row(self.steps[0], u), _row(self._last_reversed, v)
        if len(self.steps) == 1:
            strength = first[near_u == v]
            inner = np.empty((len(strength), 0), int)
        elif len(self.steps) == 2:
            shared, i, j = np.intersect1d(near_u, near_v, assume_unique=True, return_indices=True)
            inner, strength = shared[:, None], first[i] * last[j]
        else:
            middle = self.steps[1][near_u][:, near_v].tocoo()
            inner = np.column_stack([near_u[middle.row], near_v[middle.col]])
            strength = first[middle.row] * middle.data * last[middle.col]
        real = (strength > 0) & (inner != v).all(axis=1)
        best = inner[real][np.argsort(-strength[real], kind="stable")[:most]]
        return np.column_stack([np.full(len(best), u), best, np.full(len(best), v)]), real.sum()

    def links(self, paths: np.ndarray) -> np.ndarray:
        """The links that these paths take. For EITHER, that is an arc each way."""
        found = []
        for arrow, ends in zip(self.arrows, pairwise(paths.T), strict=True):
            found += [ends] * (arrow != BACKWARD) + [ends[::-1]] * (arrow != FORWARD)
        return np.hstack(found).T

    @cached_property
    def _last_reversed(self) -> sparse.csr_array:
        return self.steps[-1].T.tocsr()


def routes_of(model: Model) -> dict[str, Route]:
    """Some of "shared" (two steps), "paths" (three) and "reverse" (the reverse arc)."""
    network = model.network
    if not isinstance(model, SparseModel):
        return _usual_routes(network)
    # The paths that an index sums over are the steps of its product.
    factors, arrow = model.factors, FORWARD if network.directed else EITHER
    if len(factors) == 1:
        return {"reverse": _reverse_route(network)}
    routes = {}
    if len(factors) == 2 or factors[2].diagonal().any():  # a last step that may stay in place
        routes["shared"] = Route(factors[:2], (arrow,) * 2)
    if len(factors) == 3:
        routes["paths"] = Route(factors, (arrow,) * 3)
    return routes


def _usual_routes(network: Network) -> dict[str, Route]:
    """Shared partners in the order of RA, and paths through similar nodes in that of L3."""

    def over_degree(step: sparse.csr_array, power: float) -> sparse.csr_array:
        return scaled_rows(step, quotient(1, np.diff(step.indptr) ** power))

    out = network.adjacency
    into, either = (out.T.tocsr(), out.maximum(out.T)) if network.directed else (out, out)
    arrows = (FORWARD, BACKWARD, FORWARD) if network.directed else (EITHER,) * 3
    routes = {
        "shared": Route((either, over_degree(either, 1)), (EITHER,) * 2),
        "paths": Route((out, over_degree(into, 0.5), over_degree(out, 0.5)), arrows),
    }
    return routes | {"reverse": _reverse_route(network)} if network.directed else routes


def _reverse_route(network: Network) -> Route:
    return Route((network.adjacency.T.tocsr(),), (BACKWARD,))


def _row(matrix: sparse.csr_array, row: int) -> tuple[np.ndarray, np.ndarray]:
    entries = slice(matrix.indptr[row], matrix.indptr[row + 1])
    return matrix.indices[entries], matrix.data[entries]
