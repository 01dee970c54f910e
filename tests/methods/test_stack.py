import subprocess
import sys
from dataclasses import replace

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

import linkbench
from linkbench.evaluation.top_k import top_k
from linkbench.graph.splits import Splitter
from linkbench.methods.stack import examples, fitting, model
from linkbench.methods.task import Task
from tests import plain


def measure(network, metric, methods=("stack",), **options):
    return linkbench.evaluate(network, methods, splits=2, metrics=[metric], **options)["mean"]


def test_it_learns_what_common_neighbours_cannot_see():
    sides = [nx.bipartite.random_graph(12, 12, 0.7, seed=seed) for seed in range(3)]
    network = linkbench.load(nx.disjoint_union_all(sides), two_sided=False)
    common, stacked = measure(network, "auc", ["cn", "stack"])
    assert common < 0.5 < 0.95 < stacked


def test_it_learns_that_arcs_are_returned():
    returned = nx.gnm_random_graph(80, 200, seed=0).to_directed()
    assert measure(returned, "precision", directed=True).item() > 0.8


def test_it_learns_which_way_arcs_point():
    rng = np.random.default_rng(0)
    ranked = np.triu(rng.random((40, 40)) < 0.3, 1)
    scores = linkbench.predict(nx.DiGraph(ranked), top=100)
    assert (scores["source"] < scores["target"]).mean() > 0.95


def test_it_learns_that_heavy_links_close_triangles():
    rng, graph = np.random.default_rng(0), nx.Graph()
    graph.add_edges_from(nx.gnm_random_graph(120, 500, seed=0).edges, weight=1)
    for trio in rng.permutation(120).reshape(-1, 3):
        graph.add_edges_from(nx.complete_graph(trio.tolist()).edges, weight=9)
    blind, weighted = (measure(graph, "precision", weighted=x).item() for x in (False, True))
    assert weighted > 2 * blind


def test_the_unit_of_the_weights_changes_nothing():
    network = plain.random_network(30, 0.2, weighted=True)
    tiny = replace(network, weights=network.weights * 1e-12)
    assert linkbench.predict(network).equals(linkbench.predict(tiny))


@pytest.fixture(scope="module")
def blogs():
    split = Splitter().split(linkbench.load("pb"), np.random.default_rng(0))
    return split, fitting.fitted(Task(split.training, for_prediction=True))


@pytest.mark.slow
def test_the_scores_are_the_chances_of_held_out_links(blogs):
    split, fitted = blogs
    top = top_k(fitted, 20_000)
    real = np.isin(split.training.keys(top.pairs), split.training.keys(split.probe))
    for ranks in (slice(200), slice(200, 2000), slice(2000, None)):
        assert top.scores[ranks].sum() == pytest.approx(real[ranks].sum(), rel=0.2)


@pytest.mark.slow
def test_the_shortlist_loses_nothing_from_the_top(blogs):
    _, fitted = blogs
    assert not fitted.ranks_every_pair
    assert np.array_equal(
        top_k(fitted, 50).pairs, top_k(replace(fitted, max_pairs=10**6), 50).pairs
    )


@pytest.mark.slow
def test_a_score_depends_neither_on_the_cores_nor_on_the_other_pairs(blogs, monkeypatch):
    split, fitted = blogs
    alone = fitted.score(split.probe)
    monkeypatch.setattr(model, "_BLOCK", 97)
    threaded = fitting.fitted(Task(split.training, cores=3, for_prediction=True))
    assert np.array_equal(threaded.score(split.probe[::-1])[::-1], alone)


def test_a_tree_is_not_expected_to_lack_its_likeliest_pairs():
    table = linkbench.predict(nx.random_labeled_tree(200, seed=0))
    assert table.attrs["expected"] == pytest.approx(table["score"].sum())
    assert table.attrs["expected"] < 0.5


@pytest.mark.parametrize("sampler", [examples.missing_links, examples.new_nodes])
@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("density", [0.02, 0.7])
def test_examples_stand_for_all_non_links_and_for_no_other_pair(sampler, directed, density):
    network = plain.random_network(200, density, directed)
    free = np.argwhere(network.candidate_mask())
    network = replace(network, unobserved=free[::4], forbidden=free[1::4])
    found = sampler(Task(network, for_prediction=True), 0)
    assert network.is_link(found.pairs[found.held_out]).all()
    assert not found.task.network.is_link(found.pairs).any()
    allowed = np.r_[free[2::4], free[3::4]]
    assert np.isin(network.keys(found.pairs[~found.held_out]), network.keys(allowed)).all()
    if sampler is examples.new_nodes:
        new = np.setdiff1d(network.links, found.task.network.links)
        allowed = allowed[np.isin(allowed, new).any(axis=1)]
    assert found.boost[~found.held_out].sum() == pytest.approx(len(allowed), rel=0.2)


def web(kind):
    """Links that follow an attribute, and the table of it with a column of noise."""
    rng = np.random.default_rng(0)
    mass, group = rng.uniform(0, 10, 90), np.arange(90) % 5
    traits = pd.DataFrame({"noise": np.where(rng.random(90) < 0.2, np.nan, rng.random(90))})
    if kind == "numbers":  # a species eats those a little smaller
        linked, traits["mass"] = np.abs(mass[:, None] - mass - 2) < 1, 10**mass
    elif kind == "categories":
        linked, traits["diet"] = (group[:, None] + 1) % 5 == group, np.array(list("abcde"))[group]
    else:
        linked = group[:, None] == group
        words = rng.random((90, 400)) < np.where(np.arange(400) % 5 == group[:, None], 0.2, 0.01)
        traits = pd.DataFrame(words.astype(float)).add_prefix("word ")
    return linked & (rng.random((90, 90)) < 0.7) & ~np.eye(90, dtype=bool), traits


@pytest.mark.parametrize("kind", ["numbers", "categories", "words"])
def test_a_node_with_no_links_is_ranked_by_its_attributes(kind, monkeypatch):
    linked, traits = web(kind)
    links = np.argwhere(linked)
    network = linkbench.load(
        links[(links != 7).all(axis=1)].tolist(), directed=True, attributes=traits
    )
    table = linkbench.predict(network, node=7, top="all")
    assert roc_auc_score(linked[table["source"], table["target"]], table["score"]) > 0.9
    monkeypatch.setattr(fitting, "MAX_PAIRS_FOR_PREDICTION", 0)
    assert linkbench.predict(network, node=7, top=3).equals(table[:3])


@pytest.mark.parametrize(
    "column",
    [
        [1.0] * 34,
        [np.nan] * 34,
        [f"name {x}" for x in range(34)],
        [1e300, -1e300, 0, np.nan] * 8 + [1, 2],
    ],
    ids=["constant", "empty", "all different", "huge"],
)
def test_attributes_that_say_nothing_do_no_harm(column):
    traits = pd.DataFrame({"x": column}, range(1, 35)).reindex(range(1, 37))
    scores = linkbench.predict("karate", top="all", attributes=traits)["score"]
    assert scores.between(0, 1).all() and scores.nunique() > 300


def test_a_split_by_time_may_drop_nodes_that_have_attributes():
    links = nx.to_pandas_edgelist(nx.barabasi_albert_graph(60, 4, seed=0))
    links["time"] = np.random.default_rng(0).random(len(links)) + links["target"] / 60
    traits = pd.DataFrame({"age": np.arange(60.0)})
    assert measure(links, "auc", rule="time", attributes=traits).item() > 0.5


@pytest.mark.slow
def test_a_command_without_a_kernel_does_not_import_numba():
    code = "import sys, linkbench; linkbench.predict('karate', 'ra'); print('numba' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"
