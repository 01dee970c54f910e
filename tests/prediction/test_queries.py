"""Questions about chosen pairs and nodes, forbidden pairs, and doubtful links."""

import gzip
import io
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

import linkbench
from linkbench import LinkbenchError, predict
from tests import plain

NETWORKS = {
    "undirected": linkbench.load("karate"),
    "directed": plain.random_network(25, 0.15, directed=True),
    "two-sided": linkbench.load(nx.davis_southern_women_graph()),
}
each_network = pytest.mark.parametrize("network", NETWORKS.values(), ids=NETWORKS)
each_method = pytest.mark.parametrize("method", ["l3", {"rwr": {"restart": 0.5}}, "stack"], ids=str)


def pairs_of(table):
    return list(zip(table["source"], table["target"], strict=True))


@each_network
@each_method
def test_given_pairs_keep_their_order_and_get_their_scores(network, method):
    expected = predict(network, method, "all").sample(30, random_state=0)
    asked = [*pairs_of(expected), tuple(network.names[network.links[0]])]
    found = predict(network, method, pairs=asked)
    assert pairs_of(found) == asked and found["known"].tolist() == [False] * 30 + [True]
    assert found["score"][:30].tolist() == pytest.approx(expected["score"].tolist())


def test_unknown_names_keep_their_rows_and_get_near_matches(cli):
    Path("pairs.csv").write_text("from,to\nbeak,Fish\nBaek,Grin\nFish,Fish\nZap,Beak\n")
    result = cli("predict", "dolphin", "--method", "cn", "--pairs", "pairs.csv")
    assert result.stdout.splitlines()[2:4] == ["Baek,Grin,,False", "Fish,Fish,,False"]
    assert result.stdout.splitlines()[1].startswith("Beak,Fish,") and "True" in result.stdout
    assert (
        "'Baek' (did you mean 'Beak'?)" in result.stderr and "No score for 1 pair" in result.stderr
    )


@each_network
@each_method
def test_each_node_gets_its_own_top(network, method):
    everything, nodes = predict(network, method, "all"), list(network.names[[9, 2, 20]])
    found = predict(network, method, 4, node=nodes)
    assert found["node"].tolist() == list(np.repeat(nodes, 4)) and found.attrs["expected"] >= 0
    for node, own in found.groupby("node"):
        mine = everything[(everything["source"] == node) | (everything["target"] == node)]
        assert own["score"].tolist() == pytest.approx(mine["score"][:4].tolist())
        assert network.directed or set(own["source"]) == {node}


def test_nodes_may_be_repeated_or_come_from_a_file(cli):
    Path("nodes.txt").write_text("name\nBeak\nFish\nNobody\n")
    words = ["predict", "dolphin", "--method", "ra", "--top", 2]
    repeated, listed = (
        cli(*words, "--node", "Beak", "--node", "Fish"),
        cli(*words, "--nodes", "nodes.txt"),
    )
    assert repeated.stdout == listed.stdout and "no node 'Nobody'" in listed.stderr
    assert list(pd.read_csv(io.StringIO(listed.stdout))["node"]) == ["Beak", "Beak", "Fish", "Fish"]


def test_the_estimate_for_some_nodes_is_their_hits_on_held_out_links():
    network = linkbench.load("bup")
    nodes, hits = list(network.nodes[::2]), []
    for seed in range(20):
        hidden = np.random.default_rng(seed).permutation(network.m) < network.m / 10
        listed = predict(network.keeping(~hidden), "ra", 3, node=nodes, estimate=False)
        real = set(map(frozenset, network.names[network.links[hidden]]))
        hits.append(len(real & set(map(frozenset, pairs_of(listed)))))
    expected = predict(network, "ra", 3, node=nodes).attrs["expected"]
    assert expected == pytest.approx(np.mean(hits), rel=0.25)


def test_a_node_with_no_links_is_said_to_have_none():
    graph = nx.karate_club_graph()
    graph.add_node("newcomer")
    assert "newcomer has no links" in " ".join(predict(graph, "ra", node="newcomer").attrs["notes"])


@each_network
@each_method
def test_forbidden_pairs_are_never_listed(network, method):
    everything = pairs_of(predict(network, method, "all"))
    allowed = predict(network, method, "all", forbid=everything[:40])
    assert set(pairs_of(allowed)) == set(everything[40:])
    own = predict(network, method, "all", node=everything[0][0], forbid=everything[:40])
    assert not set(pairs_of(own)) & set(everything[:40])


def test_forbidden_and_unobserved_pairs_are_not_learned_from_as_non_links():
    # In each group only pairs of unlike parity can be linked, and all of those are.
    graph = nx.Graph(
        [(u, v) for u in range(36) for v in range(u) if u // 12 == v // 12 and (u + v) % 2]
    )
    alike = [(u, v) for u in range(36) for v in range(u) if u // 12 == v // 12 and not (u + v) % 2]
    graph.add_edges_from((u, u + 2) for u in range(0, 34, 3) if u // 12 == (u + 2) // 12)
    alike = [pair for pair in alike if not graph.has_edge(*pair)]
    matrix = nx.to_pandas_adjacency(graph, range(36))
    for u, v in alike:
        matrix.loc[u, v] = matrix.loc[v, u] = np.nan
    matrix.add_prefix("n").rename("n{}".format).to_csv("m.csv", na_rep="NA")
    plain_estimate = predict(graph, "cn", 10).attrs["expected"]
    assert predict(graph, "cn", 10, forbid=alike).attrs["expected"] > plain_estimate + 3
    assert predict("m.csv", "cn", 10).attrs["expected"] > plain_estimate + 3


@each_network
def test_a_spurious_link_is_scored_without_its_own_help(network):
    ranked = predict(network, lambda a: a, "all", spurious=True)
    assert len(ranked) == network.m and not ranked["score"].any()


@pytest.mark.parametrize("method", ["ra", "stack"])
def test_planted_false_links_come_first(method):
    graph, false = (
        nx.connected_caveman_graph(8, 8),
        [(at * 8 + 3, (at * 8 + 28) % 64) for at in range(8)],
    )
    graph.add_edges_from(false)
    ranked = predict(graph, method, "all", spurious=True)
    truth = [set(pair) in map(set, false) for pair in pairs_of(ranked)]
    assert ranked["score"].is_monotonic_increasing and roc_auc_score(truth, -ranked["score"]) > 0.95


def test_only_one_question_at_a_time():
    with pytest.raises(LinkbenchError, match="only one at a time"):
        predict("karate", node=1, spurious=True)


def test_a_file_is_written_in_the_format_that_its_name_promises(cli):
    words = ["predict", "karate", "--method", "cn", "--top", 1, "--out"]
    assert "must end in" in cli(*words, "x.xls", status=1).stderr and not Path("x.xls").exists()
    cli(*words, "x.tsv.gz")
    assert gzip.decompress(Path("x.tsv.gz").read_bytes()) == b"source\ttarget\tscore\n3\t34\t6\n"


@each_network
def test_graphml_has_the_known_and_the_predicted_links(network):
    table = predict(network, "l3", 5, out="x.graphml", plot="x.svg")
    edges = nx.to_pandas_edgelist(nx.read_graphml("x.graphml"))
    predicted = edges[edges["predicted"]]
    assert len(edges) == network.m + 5 and edges["score"].notna().sum() == 5
    scores = {
        frozenset(map(str, x)): score
        for x, score in zip(pairs_of(table), table["score"], strict=True)
    }
    assert predicted["score"].tolist() == [scores[frozenset(x)] for x in pairs_of(predicted)]
    assert all(f"<!-- {name} -->" in Path("x.svg").read_text() for name in table["source"])
    predict(network, "l3", 3, spurious=True, out="y.graphml")
    edges = nx.to_pandas_edgelist(nx.read_graphml("y.graphml"))
    assert not edges["predicted"].any() and edges["score"].notna().sum() == 3
