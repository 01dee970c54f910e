"""The examples to learn from: held-out links, and a weighted sample of the other pairs."""

import numpy as np

from linkbench.graph.pairs import among, pairs_of
from linkbench.graph.splits import Split
from linkbench.methods.shortlist import promising
from linkbench.methods.task import Task

MOST_LINKS = 15_000
HARD_PER_LINK, RANDOM_PER_LINK = 12, 3


def of_split(split: Split, task: Task):
    network, rng = split.training, task.rng("examples")
    links = split.probe[np.sort(rng.permutation(len(split.probe))[:MOST_LINKS])]
    count = (HARD_PER_LINK + RANDOM_PER_LINK) * len(links)
    if split.non_link_count <= count:
        others = split.sample_non_links(count, rng)
        weights = np.ones(len(links) + len(others))
    else:
        all_listed = listed = promising(network, len(split.probe), None, task.cores)
        listed = listed[~among(listed, split.not_non_links)]
        hard = np.sort(rng.choice(listed, min(HARD_PER_LINK * len(links), len(listed)), replace=False))
        drawn = network.keys(split.sample_non_links(RANDOM_PER_LINK * len(links), rng))
        rest = drawn[~among(drawn, listed)]
        others = pairs_of(np.r_[hard, rest], network.n)
        stand_for = len(listed) / max(len(hard), 1), split.non_link_count / len(drawn)
        weights = np.where(among(network.keys(np.r_[links, others]), all_listed), *stand_for)
    weights = weights * len(links) / len(split.probe)
    return np.r_[links, others], np.arange(len(weights)) < len(links), weights.astype(np.float32)
