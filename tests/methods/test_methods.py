import math
from dataclasses import replace
from itertools import product

import networkx as nx
import numpy as np
import pytest

import linkbench
from linkbench.methods import BUILT_IN
from linkbench.methods.lookup import resolve
from linkbench.methods.task import Task
from tests import plain
from tests.helpers import all_scores


def scores(name, network, **setting):
    method = BUILT_IN[name]
    (model,) = method.fit(Task(network), [setting or method.grid[len(method.grid) // 2]])
    return all_scores(model)


def assert_scores(name, network, formula, **setting):
    pairs = np.argwhere(network.candidate_mask())
    found = scores(name, network, **setting)[tuple(pairs.T)]
    np.testing.assert_allclose(found, [formula(x, y) for x, y in pairs], atol=1e-10)


@pytest.mark.parametrize(
    ("name", "index"),
    [
        ("aa", nx.adamic_adar_index),
        ("ra", nx.resource_allocation_index),
        ("jaccard", nx.jaccard_coefficient),
        ("pa", nx.preferential_attachment),
    ],
)
def test_local_indices_match_networkx(name, index):
    network = linkbench.load("karate")
    graph = plain.as_networkx(network)
    assert_scores(name, network, lambda x, y: next(index(graph, [(x, y)]))[2])


@pytest.mark.parametrize(("directed", "weighted"), list(product([False, True], repeat=2)))
def test_path_methods_match_their_formulas(directed, weighted):
    network = plain.random_network(14, 0.25, directed, weighted)
    a, nodes, power = network.adjacency.toarray(), range(14), np.linalg.matrix_power
    k = a.sum(axis=1)
    both = k + a.sum(axis=0) * directed

    def through(weight):
        return lambda x, y: sum(a[x, z] * a[z, y] * weight(k[z]) for z in nodes if a[z, y])

    def three(x, y):
        paths = [(u, v) for u in nodes for v in nodes if a[u, v]]
        return sum(a[x, u] * a[u, v] * a[v, y] / math.sqrt(both[u] * both[v]) for u, v in paths)

    def overlap(x, y):
        out, into = a[x] > 0, a[:, y] > 0
        return (out & into).sum() / max((out | into).sum(), 1)

    log = (lambda k: 1 / math.log(1 + k)) if weighted else (lambda k: k > 1 and 1 / math.log(k))
    assert_scores("cn", network, through(lambda k: 1))
    assert_scores("aa", network, through(log))
    assert_scores("ra", network, through(lambda k: 1 / k))
    assert_scores("l3", network, three)
    assert_scores("jaccard", network, overlap)
    assert_scores("pa", network, lambda x, y: k[x] * a[:, y].sum())
    assert_scores("lp", network, lambda *at: (a @ a + 0.1 * power(a, 3))[at], epsilon=0.1)

    walks = sum(power(0.5 * a / np.linalg.norm(a, 2), length) for length in range(1, 60))
    assert_scores("katz", network, lambda *at: walks[at], damping=0.5)
    visits = sum(0.5 * power(0.5 * a / np.maximum(k, 1e-9)[:, None], t) for t in range(60))
    assert_scores("rwr", network, lambda *at: (visits + visits.T * (not directed))[at], restart=0.5)
    a = a / a[a > 0].mean()
    fitted = a @ np.linalg.solve(0.1 * a.T @ a + np.eye(14), 0.1 * a.T @ a)
    assert_scores("lo", network, lambda *at: fitted[at], alpha=0.1)


@pytest.mark.parametrize("length", [2, 3])
@pytest.mark.parametrize("density", [0.12, 0.35])
def test_cannistraci_hebb_matches_a_walk_over_the_paths(length, density):
    network = plain.random_network(18, density, seed=1)
    graph = plain.as_networkx(network)

    def formula(x, y):
        paths = [p[1:-1] for p in nx.all_simple_paths(graph, x, y, length) if len(p) == length + 1]
        community = {node for path in paths for node in path}
        ratio = {
            z: (1 + len(community & set(graph[z]))) / (1 + len(set(graph[z]) - community - {x, y}))
            for z in community
        }
        return sum(math.prod(ratio[z] for z in path) ** (1 / len(path)) for path in paths)

    assert_scores(f"ch2-l{length}", network, formula)


def test_mpd_is_robust_pca_of_the_same_draws_as_spm():
    network = plain.random_network(25, 0.2, directed=True)
    a = network.adjacency.toarray()
    with_direction = scores("spm", network) + (a - a.T) / 2
    np.testing.assert_allclose(scores("spm-directed", network), with_direction)
    expected = plain.robust_pca(with_direction, 0.2)
    np.testing.assert_allclose(scores("mpd", network, **{"lambda": 0.2}), expected, atol=2e-3)
    np.testing.assert_allclose(
        scores("lr", network, **{"lambda": 0.2}), plain.robust_pca(a, 0.2), atol=1e-7
    )


AWKWARD = {
    "star": nx.star_graph(6),
    "path": nx.path_graph(4),
    "matching and loners": nx.disjoint_union_all([nx.path_graph(n) for n in (2, 2, 2, 1, 1)]),
    "one pair short of full": nx.from_edgelist(list(nx.complete_graph(5).edges)[1:]),
    "out-star": nx.DiGraph([(0, 1), (0, 2), (0, 3), (0, 4)]),
    "directed ring": nx.cycle_graph(6, nx.DiGraph),
}


@pytest.mark.parametrize("name", BUILT_IN)
def test_every_method_keeps_the_contract_on_awkward_networks(name):
    for graph in AWKWARD.values():
        network = linkbench.load(graph)
        if "directed networks" in BUILT_IN[name].obstacle(network):
            continue
        before, found = network.adjacency.toarray(), scores(name, network)
        assert found.shape == before.shape and np.isfinite(found).all()
        assert network.directed or np.allclose(found, found.T)
        assert np.array_equal(network.adjacency.toarray(), before)
    assert np.array_equal(
        scores(name, linkbench.load(AWKWARD["star"])), scores(name, linkbench.load(AWKWARD["star"]))
    )


@pytest.mark.parametrize("name", ["cn", "ra", "l3", "pa", "katz", "rwr", "lo", "spm", "mpd"])
def test_the_unit_of_the_weights_changes_no_result(name):
    network = plain.random_network(30, 0.2, weighted=True)
    method = {"mpd": {"lambda": 0.2}} if name == "mpd" else name
    usual, *others = (
        linkbench.evaluate(replace(network, weights=network.weights * unit), [method], splits=2)
        for unit in (1, 1e-12, 1e12)
    )
    for other in others:
        assert other["mean"].tolist() == pytest.approx(usual["mean"].tolist(), abs=1e-3)


def test_katz_tells_distant_pairs_apart():
    found = scores("katz", linkbench.load(nx.path_graph(40)), damping=0.1)
    assert (np.diff(found[0, 1:]) < 0).all()


@pytest.mark.parametrize("name", ["ra", "aa", "l3", "katz", "rwr", "lo", "ch2-l3"])
def test_pairs_that_are_alike_tie(name):
    found = scores(name, linkbench.load(nx.circulant_graph(21, [1, 2, 5])))
    assert len({found[u, (u + 3) % 21] for u in range(21)}) == 1


def test_the_default_grid_is_the_papers():
    typed = resolve({"mpd": {"lambda": {"start": 0.01, "stop": 0.39, "step": 0.01}}})
    assert typed.grid == resolve("mpd").grid == resolve("LR").grid
    assert len(typed.grid) == 39


@pytest.mark.parametrize(
    ("choice", "message"),
    [
        ("mdp", "Did you mean 'mpd'"),
        ({"mpd": {"lamda": 0.1}}, "Did you mean 'lambda'"),
        ({"mpd": {"lambda": 0}}, "over 0"),
        ({"mpd": {"lambda": float("nan")}}, "over 0"),
        ({"mpd": {"lambda": True}}, "must be a number"),
        ({"mpd": {"lambda": {"start": 0.1, "stop": 1e9, "step": 0.01}}}, "10,000 settings"),
        ({"mpd": {"lambda": {"start": 0.3, "stop": 0.1, "step": 0.01}}}, "give lambda a value"),
        ({"rwr": {"restart": 1}}, "between 0 and 1"),
        ({"cn": {"function": abs}}, "built-in"),
        ({"cn": {"method": "pa"}}, "built-in method has this name"),
        ({"network": {"method": "pa"}}, "first column has this name"),
        ({"mpd": {"lambda": {"start": 0.01, "stop": 1e300, "step": 1e-20}}}, "10,000 settings"),
        ({"mpd": {"lambda": {"start": 0.01, "stop": 1e300, "step": 1e299}}}, "under 1e"),
        ({"mpd": {"lambda": range(1, 10**30)}}, "10,000 settings"),
        ({"mpd": 0.1}, "options need names"),
    ],
)
def test_faulty_method_choices_name_their_cure(choice, message):
    with pytest.raises(linkbench.LinkbenchError, match=message):
        resolve(choice)
