"""The examples to learn from: links held out of the network, and a sample of its other pairs."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from linkbench.graph.pairs import NO_PAIRS, among, distinct, pairs_of
from linkbench.methods.shortlist import promising
from linkbench.methods.task import Task

SHARE_OF_LINKS, FEWEST_LINKS, MOST_LINKS = 1 / 6, 8000, 40_000  # to hold out, in all
MOST_SPLITS = 20
PROMISING_PER_LINK, RANDOM_PER_LINK = 12, 3
SHARE_OF_NODES = 0.1


@dataclass(frozen=True, eq=False)
class Examples:
    task: Task  # on the network without the held-out links
    pairs: np.ndarray
    held_out: np.ndarray  # a mask of the pairs
    boost: np.ndarray  # how many times likelier each pair was to be taken if held out than if not


Sampler = Callable[[Task, int], Examples]  # of a task's inner split with this number


def split_count(task: Task) -> int:
    wanted = np.clip(SHARE_OF_LINKS * task.network.m, FEWEST_LINKS, MOST_LINKS)
    return task.inner_split_count(int(wanted), MOST_SPLITS)


def missing_links(task: Task, number: int) -> Examples:
    """Links held out as the task's are. Most of the other pairs come from the shortlist."""
    split, inner = task.inner_split(number)
    network, rng = inner.network, inner.rng("examples")
    links = network.keys(rng.permutation(split.probe)[: MOST_LINKS // split_count(task)])
    if split.non_link_count <= (PROMISING_PER_LINK + RANDOM_PER_LINK) * len(links):
        keys = np.r_[links, np.flatnonzero(split.non_links)]
        chance = np.ones(len(keys))
    else:
        listed = promising(network, len(split.probe), None, task.cores)
        hard = listed[~among(listed, split.not_non_links)]
        taken = rng.permutation(hard)[: PROMISING_PER_LINK * len(links)]
        drawn = network.keys(split.sample_non_links(RANDOM_PER_LINK * len(links), rng))
        keys = np.r_[links, taken, drawn[~among(drawn, listed)]]
        chances = (len(taken) + 1) / (len(hard) + 1), len(drawn) / split.non_link_count
        chance = np.where(among(keys, listed), *chances)
    boost = len(links) / len(split.probe) / chance
    return Examples(inner, pairs_of(keys, network.n), np.arange(len(keys)) < len(links), boost)


def new_nodes(task: Task, number: int) -> Examples:
    """All the links of a few nodes held out, and other pairs of those nodes drawn at random."""
    network, rng = task.network, task.rng("new nodes", number)
    linked = distinct(network.links.ravel())
    share = min(SHARE_OF_NODES, FEWEST_LINKS / network.m)
    new = rng.permutation(linked)[: int(share * len(linked)) + 1]
    held_out = np.isin(network.links, new).sum(axis=1) > 0

    draws = (PROMISING_PER_LINK + RANDOM_PER_LINK) * int(held_out.sum())
    drawn = np.column_stack([rng.choice(new, draws), rng.choice(linked, draws)])
    drawn = pairs_of(distinct(network.keys(rng.permuted(drawn, axis=1))), network.n)
    unobserved = NO_PAIRS if network.unobserved is None else network.unobserved
    indices, keys = network.select_candidates(*drawn.T)
    pairs = np.r_[network.links[held_out], drawn[indices[~among(keys, network.keys(unobserved))]]]

    per_draw = np.isin(pairs, new).sum(axis=1) / (len(new) * len(linked) * (1 + network.directed))
    inner = task.on(network.keeping(~held_out), "new nodes", number)
    return Examples(
        inner, pairs, np.arange(len(pairs)) < held_out.sum(), 1 / (1 - (1 - per_draw) ** draws)
    )
