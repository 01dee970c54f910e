from dataclasses import replace

import networkx as nx
import numpy as np
import pytest

import linkbench
from linkbench.evaluation.top_k import top_k
from linkbench.methods.local import resource_allocation
from linkbench.methods.shortlist import shortlist
from tests import plain

NETWORKS = {
    "undirected": plain.random_network(60, 0.05),
    "directed": plain.random_network(60, 0.05, directed=True),
    "two-sided": linkbench.load(nx.davis_southern_women_graph(), two_sided=True),
    "no paths": linkbench.load([(2 * x, 2 * x + 1) for x in range(30)]),
}
each_network = pytest.mark.parametrize("network", NETWORKS.values(), ids=NETWORKS)


@each_network
@pytest.mark.parametrize("top", [5, 150])
def test_it_lists_enough_distinct_candidates_and_no_forbidden_pair(network, top):
    network = replace(network, forbidden=shortlist(network, 5, None)[:5])
    pairs = shortlist(network, top, None)
    assert network.candidate_mask()[tuple(pairs.T)].all()
    assert len(np.unique(pairs, axis=0)) == len(pairs) >= top


@each_network
def test_each_node_gets_its_top_in_both_directions(network):
    pairs = shortlist(network, 4, nodes := np.arange(0, network.n, 3))
    assert network.candidate_mask()[tuple(pairs.T)].all()
    for ends in pairs.T if network.directed else [pairs.ravel()]:
        assert np.bincount(ends, minlength=network.n)[nodes].min() >= 4


@pytest.mark.parametrize("name", ["pb", "pb-directed"])
def test_it_holds_the_best_pairs_by_ra_and_every_reverse_arc(name):
    network = linkbench.load(name)
    wanted = top_k(resource_allocation(network), 100).pairs
    if network.directed:
        wanted = np.r_[wanted, network.links[~network.is_link(network.links[:, ::-1]), ::-1]]
    listed = shortlist(network, 100, None)
    assert np.isin(network.keys(wanted), network.keys(listed)).all()
    assert len(listed) < network.candidate_count / 8
