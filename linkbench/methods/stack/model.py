"""A fitted `stack`: its scores, its shortlist and its reasons."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import expit, log_expit

from linkbench.graph import negatives
from linkbench.graph.pairs import distinct, pairs_of
from linkbench.methods.shortlist import shortlist
from linkbench.methods.stack.features import Describer
from linkbench.methods.stack.learner import Learner
from linkbench.methods.task import Task
from linkbench.numerics.compiled import in_threads, slices

ORDINARY_PAIRS = 200
_BLOCK = 150_000


@dataclass(frozen=True, eq=False)
class Stack:
    """What a `PairModel` needs, the methods of `Reasons` among it."""

    task: Task
    describer: Describer
    learner: Learner
    new_node_learner: Learner | None  # for the pairs of nodes that have attributes and no links

    def score(self, pairs: np.ndarray) -> np.ndarray:
        cores, blocks = self.task.cores, slices(len(pairs), _BLOCK)

        def logits(block: slice) -> np.ndarray:
            table = self.describer.table(pairs[block], max(cores // len(blocks), 1))
            return self._logits(pairs[block], table)

        rounds = self.task.shown(slices(len(blocks), cores), "Scoring", len(blocks) // cores)
        parts = [part for at in rounds for part in in_threads(logits, blocks[at], cores)]
        return expit(np.concatenate(parts))

    def shortlist(self, top: int, nodes: np.ndarray | None) -> np.ndarray:
        """The usual one. No path leads from a new node, so all its pairs are tried."""
        network = self.task.network
        keys = [network.keys(shortlist(network, top, nodes, self.task.cores))]
        for node in () if nodes is None else nodes[self._is_new(nodes)]:
            for incoming in (False, True)[: 1 + network.directed]:
                others = np.flatnonzero(network.partner_mask(node, incoming))
                if len(pairs := network.pairs_with(node, others, incoming)):
                    best = np.argsort(-self.score(pairs), kind="stable")[:top]
                    keys.append(network.keys(pairs[best]))
        return pairs_of(distinct(*keys), network.n)

    def falls(self, pairs: np.ndarray, links: Sequence[np.ndarray]) -> np.ndarray:
        """How far the logit of each pair falls without its own array of links."""
        columns = [self.describer.without(x).table(pairs[[at]]) for at, x in enumerate(links)]
        before = self._logits(pairs, self.describer.table(pairs))
        return before - self._logits(pairs, np.hstack(columns))

    def gains(self, pairs: np.ndarray) -> dict[str, np.ndarray]:
        """How far the logit falls if one kind of features takes the values of an ordinary pair."""
        rng = self.task.rng("ordinary pairs")
        others = negatives.uniform(self.task.network, np.empty(0, int), ORDINARY_PAIRS, rng)
        kinds, rows = zip(*self.describer.features(others), strict=True)
        ordinary = np.median(np.array(rows, np.float32), axis=1, keepdims=True)
        table = self.describer.table(pairs, self.task.cores)
        logits, kind = self._logits(pairs, table), np.array(kinds)[:, None]
        return {
            name: logits - self._logits(pairs, np.where(kind == name, ordinary, table))
            for name in dict.fromkeys(kinds)
        }

    def _logits(self, pairs: np.ndarray, table: np.ndarray) -> np.ndarray:
        missing = self.task.splitter.probe_fraction
        # The learner knows the odds that a pair is held out or missing. Here none is held out.
        logits = self.learner(table) - np.log(2 - missing)
        if self.new_node_learner is not None:
            # A new node is taken to lack only as many links as any other node like it.
            new = self._is_new(pairs).any(axis=1)
            log_chance = np.log(missing) + log_expit(self.new_node_learner(table[:, new]))
            logits[new] = log_chance - np.log1p(-np.exp(log_chance))
        return logits

    def _is_new(self, nodes: np.ndarray) -> np.ndarray:
        degree = self.describer.local.links.either.degree
        return (degree[nodes] == 0) & (self.new_node_learner is not None)
