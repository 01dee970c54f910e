"""Dividing a network's links into a training set and a probe (test) set."""

import math
from dataclasses import dataclass, field, replace
from functools import cached_property
from numbers import Integral, Real
from typing import Self

import numpy as np

from linkbench.graph import negatives as sampling
from linkbench.graph.network import Network
from linkbench.graph.pairs import NO_PAIRS, distinct, pair_keys
from linkbench.graph.reachable import redundant_links
from linkbench.support.errors import LinkbenchError, counted

RULES = ("uniform", "reachable", "prefer-reachable", "time")
NEGATIVES = ("all", "sampled", "degree-matched")
MAX_SPLITS, MAX_NEGATIVES_PER_LINK = 100_000, 10_000


@dataclass(frozen=True, eq=False)
class Split:
    """A training network, the links held out of it, and the non-links to rank those against."""

    training: Network
    probe: np.ndarray
    negatives: np.ndarray | None = None  # None means every non-link
    # Real links that are neither trained on nor probed, so must not count as non-links.
    unused: np.ndarray = field(default_factory=NO_PAIRS.copy)
    validation: "Split | None" = None  # the same training network with the validation links
    left_out: int = 0  # held-out links that touch a node unknown at the cut of a split by time

    @classmethod
    def of(cls, network: Network, held_out: np.ndarray) -> Self:
        """The split whose probe set is the links that a mask selects."""
        return cls(network.keeping(~held_out), network.links[held_out])

    @cached_property
    def not_non_links(self) -> np.ndarray:
        """The ascending keys of the candidates that are links, or may be."""
        parts = (self.probe, self.unused, self.training.unobserved)
        return distinct(*(pair_keys(x, self.training.n) for x in parts if x is not None))

    @property
    def non_link_count(self) -> int:
        return self.training.candidate_count - len(self.not_non_links)

    @cached_property
    def non_links(self) -> np.ndarray:
        """An n × n mask of all the non-links."""
        mask = self.training.candidate_mask()
        mask.ravel()[self.not_non_links] = False
        return mask

    def sample_non_links(self, count: int, rng: np.random.Generator) -> np.ndarray:
        """Distinct non-links drawn uniformly: `count` of them, or all if there are fewer."""
        return sampling.uniform(self.training, self.not_non_links, count, rng)

    def without_stranding_links(self) -> Self:
        """The split with every probe link unused that leaves an end with no training link.

        Such a link gives itself away: its node must have had a link. A real prediction has no
        such clue. If that would leave no probe link, the split is returned as it is.
        """
        stranding = ~_linked_nodes(self.training)[self.probe].all(axis=1)
        if stranding.all():
            return self
        unused = np.r_[self.unused, self.probe[stranding]]
        return replace(self, probe=self.probe[~stranding], unused=unused)


@dataclass(frozen=True)
class Splitter:
    """How to split a network. The fields are the keys of a config's `splits`."""

    count: int = 100
    probe_fraction: float = 0.1
    rule: str = "uniform"
    seed: int = 0
    negatives: str = "all"
    negatives_per_link: int = 1
    unused_fraction: float = 0.0

    def __post_init__(self) -> None:
        wholes = {
            "count": (1, MAX_SPLITS),
            "seed": (0, math.inf),
            "negatives_per_link": (1, MAX_NEGATIVES_PER_LINK),
        }
        for key, (least, most) in wholes.items():
            span = f"from {least}" + (f" to {most:,}" if most < math.inf else " up")
            whole = self._is(key, Integral) and least <= getattr(self, key) <= most
            self._require(key, whole, f"a whole number {span}", int)
        valid = self._is("probe_fraction", Real) and 0 < self.probe_fraction < 1
        self._require("probe_fraction", valid, "between 0 and 1", float)
        valid = self._is("unused_fraction", Real) and self.unused_fraction >= 0
        valid = valid and self.unused_fraction + self.probe_fraction < 1
        self._require("unused_fraction", valid, "from 0 to under 1 − probe_fraction", float)
        for key, words in (("rule", RULES), ("negatives", NEGATIVES)):
            object.__setattr__(self, key, str(getattr(self, key)).lower())
            self._require(key, getattr(self, key) in words, " or ".join(words), str)

    def _is(self, key: str, kind: type) -> bool:
        return isinstance(getattr(self, key), kind) and not isinstance(getattr(self, key), bool)

    def _require(self, key: str, valid: bool, expected: str, kind: type) -> None:
        if not valid:
            raise LinkbenchError(f"splits.{key}: should be {expected}, not {getattr(self, key)!r}.")
        object.__setattr__(self, key, kind(getattr(self, key)))

    def size(self, links: int) -> int:
        """How many of so many links go to the probe set."""
        return _share(self.probe_fraction, links)

    def held_out(self, network: Network, rng: np.random.Generator) -> np.ndarray:
        """A mask of the links that go to the probe set."""
        return self._masks(network, rng)[0]

    def split(self, network: Network, rng: np.random.Generator) -> Split:
        """One split, with every non-link as a negative. `with_negatives` samples them."""
        if not network.candidate_count:
            raise LinkbenchError(
                f"every pair of nodes in {network.name} is already linked, so there is no non-link "
                "to tell a link from."
            )
        probe, unused = self._masks(network, rng)
        training = network.keeping(~(probe | unused))
        split = Split(training, network.links[probe], unused=network.links[unused])
        return _among_known_nodes(split) if self.rule == "time" else split

    def with_negatives(self, split: Split, rng: np.random.Generator) -> Split:
        """The split with the non-links that these settings ask for, unless it has its own."""
        if not split.non_link_count:
            raise LinkbenchError(f"{split.training.name} has no non-link to tell a link from.")
        if self.negatives == "all" or split.negatives is not None:
            return split
        if self.negatives == "sampled":
            chosen = split.sample_non_links(self.negatives_per_link * len(split.probe), rng)
        else:
            links = split.probe.repeat(self.negatives_per_link, axis=0)
            chosen = sampling.degree_matched(split.training, split.not_non_links, links, rng)
        return replace(split, negatives=chosen)

    def _masks(self, network: Network, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
        """Masks of the probe links and of the unused ones."""
        size = self.size(network.m)
        removed = size + _share(self.unused_fraction, network.m)
        if removed >= network.m:
            raise LinkbenchError(
                f"{network.name} is too small to split: holding out {removed} of its "
                f"{counted(network.m, 'link')} leaves none to learn from."
            )
        if self.rule == "time":
            latest = _latest(network, size)
            return latest, _latest(network, removed) & ~latest
        order = rng.permutation(network.m)
        chosen = [] if self.rule == "uniform" else redundant_links(network, order, removed)
        if self.rule == "reachable" and len(chosen) < removed:
            raise LinkbenchError(
                f"{network.name} has only {counted(len(chosen), 'link')} that can go without "
                f"cutting its ends apart, and the probe set needs {removed}. Use `rule: uniform` "
                "or `rule: prefer-reachable`."
            )
        order = np.r_[chosen, order[~np.isin(order, chosen)]] if chosen else order
        probe, unused = np.zeros((2, network.m), dtype=bool)
        probe[order[:size]] = unused[order[size:removed]] = True
        return probe, unused


def _share(fraction: float, links: int) -> int:
    return math.ceil(round(fraction * links, 9))  # in floats, 0.1 × 30 is just over 3


def _linked_nodes(network: Network) -> np.ndarray:
    return np.bincount(network.links.ravel(), minlength=network.n) > 0


def _latest(network: Network, size: int) -> np.ndarray:
    """A mask of the `size` newest links, and of any as new as the oldest of them."""
    if network.times is None:
        raise LinkbenchError(f"{network.name} has no times, which the rule 'time' needs.")
    latest = network.times >= np.sort(network.times)[-size]
    if latest.all():
        raise LinkbenchError(
            f"{network.name} cannot be split by time: nearly all its links share the first time."
        )
    return latest


def _among_known_nodes(split: Split) -> Split:
    """Drop the nodes that first appear after the cut. Their mere presence predicts a link."""
    known = _linked_nodes(split.training)
    index = np.cumsum(known) - 1
    probe, unused = (index[x[known[x].all(axis=1)]] for x in (split.probe, split.unused))
    if not len(probe):
        raise LinkbenchError(
            f"{split.training.name} cannot be split by time: each of its newest links brings a new "
            "node, and only links between nodes known at the cut can be predicted."
        )
    training = split.training.subnetwork(known)
    return Split(training, probe, unused=unused, left_out=len(split.probe) - len(probe))
