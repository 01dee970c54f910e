from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

import linkbench
from linkbench.experiment.datasets import Dataset
from linkbench.graph.splits import Splitter
from tests import plain

seeds = st.integers(0, 10**6)


@given(seeds, st.booleans())
def test_reachable_is_the_rule_as_worded(seed, directed):
    network = plain.random_network(25, 0.14, directed, seed=seed)
    graph, expected = plain.as_networkx(network), []
    for link in np.random.default_rng(seed).permutation(network.m):
        graph.remove_edge(*network.links[link])
        if len(expected) < -(-network.m // 10) and nx.has_path(graph, *network.links[link]):
            expected.append(link)
        else:
            graph.add_edge(*network.links[link])
    held_out = Splitter(rule="reachable").held_out(network, np.random.default_rng(seed))
    assert np.flatnonzero(held_out).tolist() == sorted(expected)


def test_the_probe_set_is_a_tenth_rounded_up():
    assert [Splitter().size(m) for m in (1, 10, 11, 30, 70, 78)] == [1, 1, 2, 3, 7, 8]


@pytest.mark.parametrize(
    ("graph", "rule", "message"),
    [
        (nx.balanced_tree(2, 3), "reachable", "rule: uniform"),
        (nx.complete_graph(5), "uniform", "already linked"),
        (nx.path_graph(2), "uniform", "already linked"),
        (nx.path_graph(9), "time", "no times"),
    ],
)
def test_networks_that_cannot_be_split_say_why(graph, rule, message):
    with pytest.raises(linkbench.LinkbenchError, match=message):
        linkbench.evaluate(graph, rule=rule)


def test_a_split_by_time_ranks_only_the_nodes_known_at_the_cut():
    rows = [f"n{at},n{at + 1},2020-01-{at + 1:02}" for at in range(18)] + ["n1,n0,2021-01-01"]
    rows += ["n3,n9,2020-02-01", "n4,new,2020-02-02"]
    Path("t.csv").write_text("\n".join(["from,to,date", *rows]))
    dataset = Dataset.of(linkbench.load("t.csv", timed=True), Splitter(rule="time"))
    split = dataset.split(0)
    assert (dataset.count, split.training.names[split.probe].tolist()) == (1, [["n3", "n9"]])
    assert "new" not in split.training.nodes and split.training.m == 18
    caption = linkbench.evaluate("t.csv", ["ra"], rule="time").attrs["caption"]
    assert "unknown at the cut were left out: t (1)" in caption


def test_having_no_link_yet_tells_nothing_in_a_split_by_time():
    rng, growth = np.random.default_rng(0), nx.barabasi_albert_graph(200, 2, seed=0)
    links = [(u, v, max(u, v)) for u, v in growth.edges]
    links += [(*rng.integers(t, size=2), t) for t in range(20, 200)]

    def newcomers(adjacency):
        alone = adjacency.sum(axis=1) == 0
        return alone[:, None] | alone

    frame = pd.DataFrame(links, columns=["source", "target", "time"])
    assert linkbench.evaluate(frame, [newcomers], rule="time", metrics=["auc"])["mean"][0] == 0.5


@settings(max_examples=60)
@given(
    seeds, st.sampled_from(["sampled", "degree-matched"]), st.sampled_from([1, 3, 50]), st.data()
)
def test_sampled_negatives_are_distinct_non_links(seed, negatives, per_link, data):
    density, directed = data.draw(st.sampled_from([0.1, 0.8])), data.draw(st.booleans())
    network = plain.random_network(20, density, directed, seed=seed)
    if data.draw(st.booleans()):
        network = linkbench.load(nx.bipartite.random_graph(9, 14, density + 0.05, seed, directed))
    how = {"negatives": negatives, "negatives_per_link": per_link, "unused_fraction": 0.2}
    split = Dataset.of(network, Splitter(seed=seed, **how)).split(1)
    count = min(per_link * len(split.probe), network.candidate_count)
    assert len(set(map(tuple, split.negatives))) == len(split.negatives) == count
    assert network.candidate_mask()[tuple(split.negatives.T)].all()
    assert split.training.m + len(split.probe) + len(split.unused) == network.m
    assert np.array_equal(split.probe, Dataset.of(network, Splitter(seed=seed)).split(1).probe)


def test_every_non_link_is_as_likely_to_be_sampled():
    split = Dataset.of(linkbench.load("karate"), Splitter()).split(0)
    rng, counts = np.random.default_rng(0), np.zeros((34, 34))
    for _ in range(300):
        counts[tuple(split.sample_non_links(40, rng).T)] += 1
    assert stats.chisquare(counts[split.non_links]).pvalue > 0.01


def test_degree_cannot_tell_degree_matched_negatives_from_links():
    graph = nx.barabasi_albert_graph(1500, 4, seed=0)
    aucs = [
        linkbench.evaluate(graph, ["pa"], splits=3, metrics=["auc"], negatives=kind)["mean"][0]
        for kind in ("sampled", "degree-matched")
    ]
    assert aucs[0] > 0.65 and aucs[1] == pytest.approx(0.5, abs=0.01)


def test_prefer_reachable_makes_up_the_number_with_other_links():
    tree, karate = nx.balanced_tree(2, 4), linkbench.load("karate")
    tree.add_edge(29, 30)
    split = Dataset.of(linkbench.load(tree), Splitter(rule="prefer-reachable")).split(0)
    assert len(split.probe) == 4 and nx.is_forest(plain.as_networkx(split.training))
    strict, lenient = (
        Dataset.of(karate, Splitter(rule=x)) for x in ("reachable", "prefer-reachable")
    )
    assert np.array_equal(strict.split(3).probe, lenient.split(3).probe)
