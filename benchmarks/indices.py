"""The local indices against networkx."""

from collections.abc import Iterator

import networkx as nx
import numpy as np
from sklearn.metrics import roc_auc_score

import linkbench
from benchmarks.measuring import Row, ratio, timed
from linkbench.experiment.datasets import Dataset
from linkbench.graph.splits import Splitter
from tests.plain import as_networkx


def against_networkx() -> Iterator[Row]:
    network = linkbench.load("pb")
    split = Dataset.of(network, Splitter()).split(0)
    graph, probe = as_networkx(split.training), set(map(tuple, split.probe.tolist()))

    def their_aucs() -> list[float]:
        pairs = list(nx.non_edges(graph))
        truth = [(min(pair), max(pair)) in probe for pair in pairs]
        scores = [[len(nx.common_neighbors(graph, *pair)) for pair in pairs]]
        for index in (nx.adamic_adar_index, nx.resource_allocation_index):
            scores.append([score for *_, score in index(graph, pairs)])
        return [roc_auc_score(truth, column) for column in scores]

    theirs, expected = timed(their_aucs)
    ours, table = timed(linkbench.evaluate, network, ["cn", "aa", "ra"], splits=1, repeats=3)
    np.testing.assert_allclose(table.loc[table["metric"] == "auc", "mean"], expected, atol=1e-4)
    yield ratio("A split of PB with CN, AA and RA", theirs, ours, 20)

    # The size of the Facebook network. networkx is timed on one pair in twenty, and scaled.
    graph = nx.powerlaw_cluster_graph(4039, 22, 0.8, seed=0)
    pairs = [pair for at, pair in enumerate(nx.non_edges(graph)) if at % 20 == 0]
    theirs, _ = timed(lambda: list(nx.resource_allocation_index(graph, pairs)))
    ours, _ = timed(linkbench.predict, graph, "ra", 50)
    yield ratio("predict by RA, 4,039 nodes", 20 * theirs, ours, 20)
