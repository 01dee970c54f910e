"""Why a pair is listed: the shared partners and paths behind it, and what drove its score.

Links are named as evidence only after the score has been seen to fall without them.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from linkbench.graph.network import Network
from linkbench.graph.pairs import pair_keys, pairs_of
from linkbench.io.names import name_text
from linkbench.methods import BUILT_IN
from linkbench.methods.contract import Method, Setting
from linkbench.methods.models import Model, PairModel, Reasons
from linkbench.methods.task import Task
from linkbench.prediction.results import Listed
from linkbench.prediction.routes import Route, routes_of
from linkbench.support.errors import LinkbenchError, counted

NAMED = (3, 8)  # how many partners or paths to name. More are tried if the score can spare a few
# The least fall that counts. For an index it is a share of the score, and less could be rounding.
# For a learned model it is in logits, and must outweigh what the model does not compute again.
LEAST_SHARE, LEAST_LOGITS = 1e-6, 0.3
MOST_CAUSES, LEAST_SHARE_OF_STRONGEST = 2, 0.25
NO_CAUSE = "no evidence stands out"
# A learned model's kinds of evidence that are not particular links.
CAUSES = {
    "degrees": "how many links they have",
    "surroundings": "the pattern of links around each",
    "position": "their places in the whole network",
    "attributes": "their attributes",
}
_BLOCK = 200


def check_explainable(method: Method, spurious: bool) -> None:
    """Refuse at once what `explained` could not do after the fit."""
    if spurious:
        raise LinkbenchError("only missing links can be explained, not spurious ones.")
    if not can_explain(method):
        others = ", ".join(name for name, x in BUILT_IN.items() if can_explain(x))
        raise LinkbenchError(
            f"{method.name} cannot trace its scores to a few links, so it cannot explain them. "
            f"These can: {others}."
        )


def can_explain(method: Method) -> bool:
    """A method with a limit on the nodes scores the whole matrix at once, so it cannot."""
    return not method.is_plugin and method.max_nodes is None


def explained(listed: Listed, method: Method, setting: Setting, task: Task) -> Listed:
    """The listing with the columns `shared`, `paths` and `because`: empty but for candidates."""
    model, rows = listed.model, np.flatnonzero(listed.new)
    assert model is not None
    if isinstance(model, PairModel) and model.reasons:
        explainer = _Explainer(task.network, routes_of(model), model.reasons, LEAST_LOGITS)
    else:
        refits = _Refits(model, method, setting, task)
        explainer = _Explainer(task.network, routes_of(model), refits, LEAST_SHARE)
    cells = np.full((len(listed.table), 3), "", object)
    blocks = [rows[start : start + _BLOCK] for start in range(0, len(rows), _BLOCK)]
    for block in task.shown(blocks, "Explaining", len(blocks)):
        cells[block] = list(explainer.cells(listed.pairs[block]))
    columns = pd.DataFrame(cells, listed.table.index, ["shared", "paths", "because"], dtype=str)
    return replace(listed, table=listed.table.join(columns))


@dataclass(frozen=True, eq=False)
class _Refits:
    """The `Reasons` of an index, found by fitting it again."""

    model: Model
    method: Method
    setting: Setting
    task: Task

    def falls(self, pairs: np.ndarray, links: Sequence[np.ndarray]) -> np.ndarray:
        """As shares of the scores. A fit needs only the links of the pair's neighbours."""
        network, after = self.model.network, []
        (sources, targets), keys = network.links.T.copy(), pair_keys(network.links, network.n)
        for pair, removed in zip(pairs, links, strict=True):
            ends, near = np.zeros((2, network.n), bool)
            ends[pair] = True
            near[network.links[ends[sources] | ends[targets]]] = True
            kept = near[sources] | near[targets]
            kept[keys.searchsorted(network.keys(removed))] = False
            (model,) = self.method.fit(self.task.on(network.keeping(kept)), [self.setting])
            after.append(model.score(pair[None])[0])
        return 1 - np.array(after) / self.model.score(pairs)

    def gains(self, pairs: np.ndarray) -> dict[str, np.ndarray]:
        """An index knows no evidence but its paths."""
        return {}


@dataclass(frozen=True)
class _Evidence:
    """A pair's paths of one kind."""

    named: str  # the strongest
    cause: str  # all of them, in a few words
    fall: float  # without those that are named


@dataclass(frozen=True, eq=False)
class _Explainer:
    network: Network
    routes: dict[str, Route]
    reasons: Reasons
    least: float

    def cells(self, ends: np.ndarray) -> Iterator[list[str]]:
        """Each pair's `shared`, `paths` and `because`. Paths are read from its first end."""
        pairs = pairs_of(self.network.keys(ends), self.network.n)
        evidence = {kind: self._evidence(kind, ends, pairs) for kind in self.routes}
        gains = self.reasons.gains(pairs)
        for row in range(len(pairs)):
            own = {kind: found[row] for kind, found in evidence.items() if row in found}
            causes = {CAUSES[kind]: x[row] for kind, x in gains.items() if kind in CAUSES}
            causes |= {x.cause: gains[kind][row] if gains else x.fall for kind, x in own.items()}
            named = [own[kind].named if kind in own else "" for kind in ("shared", "paths")]
            yield [*named, self._because(causes)]

    def _evidence(self, kind: str, ends: np.ndarray, pairs: np.ndarray) -> dict[int, _Evidence]:
        """By row, for the pairs whose score falls without their strongest paths of this kind."""
        route, found, tried = self.routes[kind], dict[int, _Evidence](), 0
        paths, counts = zip(*(route.strongest(u, v, NAMED[-1]) for u, v in ends), strict=True)
        for most in NAMED:
            if rows := [at for at, count in enumerate(counts) if count > tried and at not in found]:
                falls = self.reasons.falls(
                    pairs[rows], [route.links(paths[x][:most]) for x in rows]
                )
                for row, fall in zip(rows, falls, strict=True):
                    if fall > self.least:
                        named = "; ".join(self._text(path, route) for path in paths[row][:most])
                        found[row] = _Evidence(named, _cause(kind, counts[row]), fall)
            tried = most
        return found

    def _text(self, path: np.ndarray, route: Route) -> str:
        """A shared partner's name, or another path in full."""
        first, *others = map(name_text, self.network.names[path])
        if len(path) == 3:
            return others[0]
        return first + "".join(f" {x} {name}" for x, name in zip(route.arrows, others, strict=True))

    def _because(self, causes: dict[str, float]) -> str:
        least = max(self.least, LEAST_SHARE_OF_STRONGEST * max(causes.values(), default=0))
        strongest = sorted(causes, key=lambda cause: -causes[cause])[:MOST_CAUSES]
        return " and ".join(cause for cause in strongest if causes[cause] > least) or NO_CAUSE


def _cause(kind: str, count: int) -> str:
    if kind == "reverse":
        return "the reverse link"
    return counted(count, "shared partner" if kind == "shared" else "three-step path")
