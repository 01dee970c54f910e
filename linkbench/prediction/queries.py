"""The questions that `predict` answers, each of which lists some scored pairs."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from os import PathLike
from typing import Any

import numpy as np
import pandas as pd

from linkbench.evaluation.top_k import top_k, top_k_of_each
from linkbench.evaluation.validation import MOST_INNER_SPLITS, VALIDATION_LINKS
from linkbench.graph.network import Network
from linkbench.graph.pairs import among, distinct, pairs_of
from linkbench.io.options import Reading
from linkbench.io.pairs import read_names
from linkbench.methods.contract import FEWEST_LINKS, Method, Setting
from linkbench.methods.models import Model
from linkbench.methods.task import Task
from linkbench.prediction.names import named_nodes, pair_indices
from linkbench.prediction.results import Listed
from linkbench.support.errors import LinkbenchError, counted, some

MAX_ROWS = 30_000_000
SPURIOUS_FOLDS = 10
Note = Callable[[str], None]


@dataclass(frozen=True, eq=False)
class Query:
    network: Network
    top: int

    def answer(self, method: Method, setting: Setting, task: Task, note: Note) -> Listed:
        (model,) = method.fit(task, [setting])
        return replace(self.listed(model, note), model=model)

    def listed(self, model: Model, note: Note) -> Listed:
        raise NotImplementedError

    def can_estimate(self, method: Method) -> bool:
        """Whether there is a way to tell how many of the listed pairs are real."""
        return self.network.m >= FEWEST_LINKS

    def expected(self, method: Method, setting: Setting, task: Task, listed: Listed) -> float:
        """The sum of the probabilities, or else the hits of the same query on held-out links."""
        if method.calibrated:
            _, first = np.unique(self.network.keys(listed.pairs[listed.new]), return_index=True)
            return float(listed.table["score"][listed.new].iloc[first].sum())

        def hits(task: Task, number: int) -> int:
            split, inner = task.inner_split(number)
            pairs = self.answer(method, setting, inner, lambda text: None).pairs
            return among(distinct(self.network.keys(pairs)), self.network.keys(split.probe)).sum()

        numbers = list(range(task.inner_split_count(VALIDATION_LINKS, MOST_INNER_SPLITS)))
        return float(np.mean(task.map(hits, numbers, "Estimating")))

    def described(self, listed: Listed) -> str:
        count = len(distinct(self.network.keys(listed.pairs[listed.new])))
        return f"the {counted(count, 'unlinked pair')} listed"


class Best(Query):
    """The best candidates of the whole network."""

    def listed(self, model: Model, note: Note) -> Listed:
        found = top_k(model, self.top)
        _note_tie(found.scores, found.tied_beyond, note)
        return Listed.of(self.network, _left_first(self.network, found.pairs), found.scores)

    def can_estimate(self, method: Method) -> bool:
        return super().can_estimate(method) and self.top < self.network.candidate_count

    def described(self, listed: Listed) -> str:
        return f"the top {len(listed.pairs):,}"


@dataclass(frozen=True, eq=False)
class BestOfNodes(Query):
    """Each of some nodes' own best candidates."""

    nodes: np.ndarray

    def listed(self, model: Model, note: Note) -> Listed:
        network, tops = self.network, list(top_k_of_each(model, self.top, self.nodes))
        pairs = np.concatenate([top.pairs for top in tops])
        owners = self.nodes.repeat([len(top.pairs) for top in tops])
        if not network.directed:
            pairs = np.where(pairs[:, :1] == owners[:, None], pairs, pairs[:, ::-1])
        listed = Listed.of(network, pairs, np.concatenate([top.scores for top in tops]))
        tied = [node for node, top in zip(self.nodes, tops, strict=True) if top.tied_beyond]
        if len(tops) == 1:
            _note_tie(tops[0].scores, tops[0].tied_beyond, note)
            return listed
        if tied:
            note(
                f"The cut falls inside a tie, which names decide, for {some(network.names[tied])}."
            )
        listed.table["node"] = pd.Series(network.names[owners]).infer_objects()
        return listed


@dataclass(frozen=True, eq=False)
class GivenPairs(Query):
    """The user's pairs, in the user's order. Those that cannot be scored keep their rows."""

    pairs: np.ndarray  # -1 for an unknown name
    names: np.ndarray  # as typed

    def listed(self, model: Model, note: Note) -> Listed:
        network, named = self.network, (self.pairs >= 0).all(axis=1)
        pairs = pairs_of(network.keys(self.pairs.clip(0)), network.n)
        known, new = named & network.is_link(pairs), np.zeros(len(pairs), dtype=bool)
        new[network.select_candidates(*pairs.T)[0]] = True
        new &= named
        scores = np.full(len(pairs), np.nan)
        scores[known | new] = model.score(pairs[known | new])
        if impossible := (named & ~known & ~new).sum():
            note(
                f"No score for {counted(impossible, 'pair')} that cannot be linked: a node with "
                "itself, two of one side, or a forbidden pair."
            )
        names = np.where(self.pairs >= 0, network.names[self.pairs], self.names)
        columns = {"source": names[:, 0], "target": names[:, 1], "score": scores, "known": known}
        return Listed(pd.DataFrame(columns).infer_objects(), self.pairs, new)

    def can_estimate(self, method: Method) -> bool:
        return method.calibrated


class Spurious(Query):
    """The known links, least plausible first. Each is scored by a fit that has not seen it."""

    def answer(self, method: Method, setting: Setting, task: Task, note: Note) -> Listed:
        network, count = self.network, min(SPURIOUS_FOLDS, self.network.m)
        folds = task.rng("folds").permutation(network.m) % count

        def held_out_scores(task: Task, fold: int) -> np.ndarray:
            # These are held-out links, which may leave a node with none, as in a benchmark.
            inner = task.on(network.keeping(folds != fold), "fold", fold)
            (model,) = method.fit(replace(inner, for_prediction=False, progress=False), [setting])
            return model.score(network.links[folds == fold])

        scores = np.empty(network.m)
        parts = task.map(held_out_scores, list(range(count)), "Scoring the links")
        scores[np.argsort(folds, kind="stable")] = np.concatenate(parts)
        order = np.argsort(scores, kind="stable")[: self.top]
        _note_tie(scores[order], np.sum(scores <= scores[order[-1]]) - len(order), note)
        listed = Listed.of(network, _left_first(network, network.links[order]), scores[order])
        return replace(listed, new=~listed.new)

    def can_estimate(self, method: Method) -> bool:
        return False


def asked(
    network: Network,
    reading: Reading,
    top: int | str | None,
    node: Any,
    nodes: Any,
    pairs: Any,
    spurious: bool,
    note: Note,
) -> Query:
    """The query that `predict`'s arguments mean."""
    names = [
        *_names(network, node),
        *(read_names(nodes) if isinstance(nodes, str | PathLike) else _names(network, nodes)),
    ]
    by_node = node is not None or nodes is not None
    if by_node + (pairs is not None) + spurious > 1:
        raise LinkbenchError("ask about nodes, pairs or spurious links: only one at a time.")
    if spurious:
        if network.m < 2 * FEWEST_LINKS:
            raise LinkbenchError(f"{network.name} has too few links to judge each by the others.")
        return Spurious(network, _count(top, network.m))
    if pairs is not None:
        listed, indices = pair_indices(network, pairs, reading, note)
        return GivenPairs(network, 0, indices, np.column_stack([listed.sources, listed.targets]))
    if not network.candidate_count:
        raise LinkbenchError(
            f"every pair of nodes in {network.name} is linked, so there is nothing to predict."
        )
    if not by_node:
        return Best(network, _count(top, network.candidate_count))
    if not names:
        raise LinkbenchError("no node was named.")
    indices = named_nodes(network, names, reading, note)
    _note_degrees(network, indices, note)
    most = network.n * (1 + network.directed)
    return BestOfNodes(network, _count(top, most, len(indices)), indices)


def _names(network: Network, given: Any) -> list[Any]:
    """One name or several. A tuple is one name if the network has such a node."""
    single = isinstance(given, str) or (isinstance(given, tuple) and given in network.nodes)
    return (
        []
        if given is None
        else list(given)
        if isinstance(given, Iterable) and not single
        else [given]
    )


def _count(top: int | str | None, most: int, lists: int = 1) -> int:
    text = "all" if top is None else str(top).lower()
    if text != "all" and not (text.isdecimal() and int(text) > 0):
        raise LinkbenchError(f"top must be a whole number over 0, or 'all', not '{top}'.")
    count = most if text == "all" else min(int(text), most)
    if (rows := count * lists) > MAX_ROWS:
        raise LinkbenchError(f"that is {rows:,} pairs; the limit is {MAX_ROWS:,}. Lower --top.")
    return count


def _note_degrees(network: Network, nodes: np.ndarray, note: Note) -> None:
    degree = np.bincount(network.links.ravel(), minlength=network.n)[nodes]
    if len(alone := network.names[nodes[degree == 0]]):
        basis = "can rest only on attributes" if network.attributes is not None else "says little"
        note(
            f"{some(alone)} {'have' if len(alone) > 1 else 'has'} no links, so the ranking {basis}."
        )
    ways = (False, True)[: 1 + network.directed]
    full = [x for x in nodes if not any(network.partner_mask(x, way).any() for way in ways)]
    if full:
        message = f"{some(network.names[full])}: already linked to every possible partner."
        if len(full) == len(nodes):
            raise LinkbenchError(message)
        note(message)


def _left_first(network: Network, pairs: np.ndarray) -> np.ndarray:
    if network.directed or network.left is None:
        return pairs
    return np.where(network.left[pairs[:, :1]], pairs, pairs[:, ::-1])


def _note_tie(scores: np.ndarray, beyond: int, note: Note) -> None:
    if beyond:
        note(
            f"The cut falls inside a tie: the last {(scores == scores[-1]).sum():,} listed and "
            f"{counted(beyond, 'other pair')} all score {scores[-1]:.6g}. Name decides the order."
        )
