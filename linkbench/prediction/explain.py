"""Why a pair is listed: the shared partners and paths behind it, and what drove its score.

Links are named as evidence only after the score has been seen to fall without them.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import pairwise

import numpy as np
import pandas as pd
from scipy import sparse

from linkbench.graph.network import Network
from linkbench.graph.pairs import pairs_of
from linkbench.io.names import name_text
from linkbench.methods import BUILT_IN
from linkbench.methods.contract import Method, Setting
from linkbench.methods.models import Model, PairModel, SparseModel
from linkbench.methods.task import Task
from linkbench.numerics.arrays import quotient, scaled_rows
from linkbench.prediction.results import Listed
from linkbench.support.errors import LinkbenchError, counted

MOST_NAMED, MOST_CAUSES = 3, 2
LEAST_FALL = 1e-6  # as a share of the score: less could be rounding
LEAST_GAIN, LEAST_SHARE_OF_BEST = 0.1, 0.25  # in logits, for a learned model to name a cause
FORWARD, BACKWARD, EITHER = "→", "←", "–"
NO_CAUSE = "no evidence stands out"
# A learned model's kinds of evidence that are not particular links.
CAUSES = {
    "degrees": "how many links they have",
    "surroundings": "the pattern of links around each",
    "position": "their places in the whole network",
    "attributes": "their attributes",
}
_BLOCK = 200
Without = Callable[[np.ndarray, Sequence[np.ndarray]], np.ndarray]  # see `Reasons.without`


def check_explainable(method: Method, spurious: bool) -> None:
    """Refuse at once what `explained` could not do after the fit."""
    if spurious:
        raise LinkbenchError("only missing links can be explained, not spurious ones.")
    if not _can_explain(method):
        others = ", ".join(name for name, x in BUILT_IN.items() if _can_explain(x))
        raise LinkbenchError(
            f"{method.name} cannot trace its scores to a few links, so it cannot explain them. "
            f"These can: {others}."
        )


def _can_explain(method: Method) -> bool:
    """A method with a limit on the nodes scores the whole matrix at once."""
    return not method.is_plugin and method.max_nodes is None


def explained(listed: Listed, method: Method, setting: Setting, task: Task) -> Listed:
    """The listing with the columns `shared`, `paths` and `because`: empty but for candidates."""
    model, rows = listed.model, np.flatnonzero(listed.new)
    if isinstance(model, PairModel) and model.reasons:
        explainer = _Explainer(
            model, _usual_routes(model.network), model.reasons.without, model.reasons.gains
        )
    else:
        assert isinstance(model, SparseModel)
        explainer = _Explainer(model, _routes_of(model), partial(_refitted, method, setting, task))
    cells = np.full((len(listed.table), 3), "", object)
    blocks = [rows[start : start + _BLOCK] for start in range(0, len(rows), _BLOCK)]
    for block in task.shown(blocks, "Explaining", len(blocks)):
        cells[block] = explainer.cells(listed.pairs[block])
    columns = pd.DataFrame(cells, listed.table.index, ["shared", "paths", "because"], dtype=str)
    return replace(listed, table=listed.table.join(columns))


@dataclass(frozen=True, eq=False)
class _Route:
    """A kind of path: a matrix for each step, and which way its link points."""

    steps: tuple[sparse.csr_array, ...]
    arrows: tuple[str, ...]

    def strongest(self, u: int, v: int) -> tuple[np.ndarray, int]:
        """The paths from u to v of highest product, as rows of nodes, and the count of all."""
        if len(self.steps) == 1:
            return np.array([[u, v]])[: int(self.steps[0][u, v] != 0)], 1
        (near_u, first), (near_v, last) = _row(self.steps[0], u), _row(self._last_reversed, v)
        if len(self.steps) == 2:
            shared, i, j = np.intersect1d(near_u, near_v, assume_unique=True, return_indices=True)
            inner, strength = shared[:, None], first[i] * last[j]
        else:
            middle = self.steps[1][near_u][:, near_v].tocoo()
            inner = np.column_stack([near_u[middle.row], near_v[middle.col]])
            strength = first[middle.row] * middle.data * last[middle.col]
        real = (strength > 0) & (inner != v).all(axis=1)
        best = inner[real][np.argsort(-strength[real], kind="stable")[:MOST_NAMED]]
        return np.column_stack([np.full(len(best), u), best, np.full(len(best), v)]), real.sum()

    def links(self, paths: np.ndarray) -> np.ndarray:
        """The links that these paths take. For EITHER, that is both arcs."""
        found = []
        for arrow, ends in zip(self.arrows, pairwise(paths.T), strict=True):
            found += [ends] * (arrow != BACKWARD) + [ends[::-1]] * (arrow != FORWARD)
        return np.hstack(found).T

    @cached_property
    def _last_reversed(self) -> sparse.csr_array:
        return self.steps[-1].T.tocsr()


def _row(matrix: sparse.csr_array, row: int) -> tuple[np.ndarray, np.ndarray]:
    entries = slice(matrix.indptr[row], matrix.indptr[row + 1])
    return matrix.indices[entries], matrix.data[entries]


def _routes_of(model: SparseModel) -> dict[str, _Route]:
    """The paths that an index sums over are the steps of its product."""
    factors, arrow = model.factors, FORWARD if model.network.directed else EITHER
    if len(factors) == 1:
        return {"reverse": _reverse_route(model.network)}
    routes = {}
    if len(factors) == 2 or factors[2].diagonal().any():  # a last step that may stay in place
        routes["shared"] = _Route(factors[:2], (arrow,) * 2)
    if len(factors) == 3:
        routes["paths"] = _Route(factors, (arrow,) * 3)
    return routes


def _usual_routes(network: Network) -> dict[str, _Route]:
    """Shared partners in RA's order, and in L3's the paths through nodes that are alike."""

    def over_degree(step: sparse.csr_array, power: float) -> sparse.csr_array:
        return scaled_rows(step, quotient(1, np.diff(step.indptr) ** power))

    out = network.adjacency
    into, either = (out.T.tocsr(), out.maximum(out.T)) if network.directed else (out, out)
    arrows = (FORWARD, BACKWARD, FORWARD) if network.directed else (EITHER,) * 3
    routes = {
        "shared": _Route((either, over_degree(either, 1)), (EITHER,) * 2),
        "paths": _Route((out, over_degree(into, 0.5), over_degree(out, 0.5)), arrows),
    }
    return routes | {"reverse": _reverse_route(network)} if network.directed else routes


def _reverse_route(network: Network) -> _Route:
    return _Route((network.adjacency.T.tocsr(),), (BACKWARD,))


def _refitted(
    method: Method, setting: Setting, task: Task, pairs: np.ndarray, links: Sequence[np.ndarray]
) -> np.ndarray:
    """An index's scores without the links. It is given only those of the pair's neighbours."""
    network, scores = task.network, []
    sources, targets = network.links.T.copy()
    keys = network.keys(network.links)
    for pair, removed in zip(pairs, links, strict=True):
        ends, near = np.zeros((2, network.n), bool)
        ends[pair] = True
        near[network.links[ends[sources] | ends[targets]]] = True
        kept = near[sources] | near[targets]
        kept[keys.searchsorted(network.keys(removed))] = False
        (model,) = method.fit(task.on(network.keeping(kept)), [setting])
        scores.append(model.score(pair[None])[0])
    return np.array(scores)


@dataclass(frozen=True, eq=False)
class _Explainer:
    model: Model
    routes: dict[str, _Route]
    without: Without
    gains: Callable[[np.ndarray], dict[str, np.ndarray]] | None = None

    def cells(self, ends: np.ndarray) -> list[list[str]]:
        """Each pair's `shared`, `paths` and `because`. Paths are read from its first end."""
        network = self.model.network
        pairs = pairs_of(network.keys(ends), network.n)
        scores = self.model.score(pairs)
        named: list[dict[str, str]] = [{} for _ in pairs]
        causes = [dict(CAUSES) for _ in pairs]
        falls = {kind: np.zeros(len(pairs)) for kind in self.routes}
        for kind, route in self.routes.items():
            paths, counts = zip(*(route.strongest(u, v) for u, v in ends), strict=True)
            if rows := [at for at, found in enumerate(paths) if len(found)]:
                after = self.without(pairs[rows], [route.links(paths[at]) for at in rows])
                falls[kind][rows] = 1 - after / scores[rows]
            for at in np.flatnonzero(falls[kind] > LEAST_FALL):
                named[at][kind] = "; ".join(_path_text(network, x, route) for x in paths[at])
                causes[at][kind] = _cause(kind, counts[at])
        gains = (
            self.gains(pairs) if self.gains else {kind: LEAST_GAIN + x for kind, x in falls.items()}
        )
        return [
            [texts.get("shared", ""), texts.get("paths", ""), _because(words, gains, at)]
            for at, (texts, words) in enumerate(zip(named, causes, strict=True))
        ]


def _path_text(network: Network, path: np.ndarray, route: _Route) -> str:
    """A shared partner's name, or a longer path in full."""
    first, *others = map(name_text, network.names[path])
    if len(path) == 3:
        return others[0]
    return first + "".join(f" {x} {name}" for x, name in zip(route.arrows, others, strict=True))


def _cause(kind: str, count: int) -> str:
    if kind == "reverse":
        return "the reverse link"
    return counted(count, "shared partner" if kind == "shared" else "three-step path")


def _because(words: dict[str, str], gains: dict[str, np.ndarray], at: int) -> str:
    """The strongest of the causes that have words, for the pair in this place."""
    ranked = sorted(((-x[at], words[kind]) for kind, x in gains.items() if kind in words))
    least = max(LEAST_GAIN, -ranked[0][0] * LEAST_SHARE_OF_BEST) if ranked else 0
    return " and ".join(text for gain, text in ranked[:MOST_CAUSES] if -gain > least) or NO_CAUSE
