"""The rival methods, each against its literal formula or a case whose answer is known."""

import math
import subprocess
import sys
from collections import Counter
from dataclasses import replace
from itertools import combinations, islice, product

import networkx as nx
import numpy as np
import pytest
from scipy import stats
from scipy.special import gammaln, logsumexp
from sklearn.decomposition import NMF
from sklearn.metrics import precision_recall_curve

import linkbench
from linkbench.methods import BUILT_IN, community, embeddings
from linkbench.methods.task import Task
from linkbench.numerics import block_sampler
from linkbench.numerics.biased_walks import biased_walks
from tests import plain
from tests.helpers import all_scores

INDICES = list(product((2, 3), repeat=2))  # path length, then CH2 or CH3
SEEDED = {"sbm": {}, "nmf": {"rank": 4}, "netmf": {"window": 3, "dimensions": 8}, "node2vec": {}}


def fitted(name, network, seed=0, **setting):
    method = BUILT_IN[name]
    (model,) = method.fit(Task(network, (seed,)), [method.grid[0] | setting])
    return model


def by_paths(graph, x, y, length, kind):
    """A Cannistraci-Hebb index from networkx's list of the paths."""
    paths = [p[1:-1] for p in nx.all_simple_paths(graph, x, y, length) if len(p) == length + 1]
    inner = {node for path in paths for node in path}
    ratio = {
        z: (1 + len(inner & set(graph[z])) * (kind == 2))
        / (1 + len(set(graph[z]) - inner - {x, y}))
        for z in inner
    }
    return sum(math.prod(ratio[z] for z in path) ** (1 / len(path)) for path in paths)


def plain_area(scores, linked):
    precision, recall, _ = (x[-2::-1] for x in precision_recall_curve(linked, scores))
    return precision[0] if recall[0] == 1 else np.trapezoid(precision, recall) / (1 - recall[0])


def plain_cha(graph):
    """The ranks of all pairs by CHA, and which index it chose."""
    pairs, rankings = list(combinations(graph, 2)), []
    for variant in INDICES:
        index = {pair: round(by_paths(graph, *pair, *variant), 9) for pair in pairs}
        lengths = {link: 1 / (1 + by_paths(graph, *link, *variant)) for link in graph.edges}
        nx.set_edge_attributes(graph, lengths, "length")
        distances = nx.floyd_warshall_numpy(graph, weight="length").round(9)
        correlation = stats.spearmanr(distances).statistic.round(9)
        rows = [(index[pair], correlation[pair]) for pair in pairs]
        rankings.append(np.unique(rows, axis=0, return_inverse=True)[1])
    best = np.argmax([plain_area(x, [graph.has_edge(*pair) for pair in pairs]) for x in rankings])
    return rankings[best], INDICES[best]


@pytest.mark.parametrize(("length", "kind"), INDICES)
@pytest.mark.parametrize("source", ["karate", plain.random_network(16, 0.4, weighted=True)])
def test_cannistraci_hebb_matches_the_paths_however_it_is_asked(source, length, kind):
    network = linkbench.load(source)
    graph, model = plain.as_networkx(network), fitted(f"ch{kind}-l{length}", network)
    expected = np.zeros((network.n, network.n))
    for x, y in combinations(graph, 2):
        expected[x, y] = expected[y, x] = by_paths(graph, x, y, length, kind)
    np.testing.assert_allclose(all_scores(model), expected)
    ((keys, scores),) = model.candidates(1)
    assert sorted(keys) == np.flatnonzero(expected * network.candidate_mask()).tolist()
    np.testing.assert_allclose(scores, expected.ravel()[keys])
    for node, others, scores in model.partners(np.arange(network.n), 1):
        np.testing.assert_allclose(scores, expected[node, others])


def test_cha_matches_its_plain_recipe_whichever_index_it_chooses():
    graphs = [
        *(nx.powerlaw_cluster_graph(20, 3, 0.8, seed=seed) for seed in range(3)),
        *(nx.gnp_random_graph(20, 0.1, seed=seed) for seed in range(3)),  # in several pieces
        *(nx.bipartite.random_graph(8, 10, 0.4, seed=seed) for seed in range(3)),
        nx.balanced_tree(2, 3),
    ]
    chosen = set()
    for graph in graphs:
        network = linkbench.load(graph)
        expected, variant = plain_cha(plain.as_networkx(network))
        found = all_scores(fitted("cha", network))[np.triu_indices(network.n, 1)]
        assert np.array_equal(np.unique(found, return_inverse=True)[1], expected)
        chosen.add(variant)
    assert chosen == set(INDICES)


def test_no_breaking_of_ties_passes_the_bound_by_which_cha_skips_an_index():
    rng = np.random.default_rng(0)
    for _ in range(300):
        index, linked = rng.integers(4, size=12) * 1.0, rng.permutation(12) < rng.integers(1, 12)
        scores = index + (rng.integers(3, size=12) + linked * rng.integers(4)) / 10
        area = community.precision_recall_area(scores, linked)
        assert area == pytest.approx(plain_area(scores, linked))
        assert area <= community._area_bound(index, linked) + 1e-12


def test_reciprocity_on_a_case_worked_by_hand():
    arcs = [(0, 1), (1, 0), (2, 0), (2, 1), (2, 3), (3, 2), (3, 0)]
    table = linkbench.predict(nx.DiGraph(arcs), "reciprocity", top=3)
    # Nodes 0 and 1 return 1 of 3 and 1 of 2 arcs. Nodes 2 and 3 get 1 of 3 and 1 of 2 returned.
    expected = {(0, 2): 2 / 5 * 2 / 5, (1, 2): 2 / 4 * 2 / 5, (0, 3): 2 / 5 * 2 / 4}
    assert {(x, y): s for x, y, s in table.itertuples(index=False)} == pytest.approx(expected)
    with pytest.raises(linkbench.LinkbenchError, match="is for directed networks"):
        linkbench.predict("karate", "reciprocity")


def test_reciprocity_is_a_strong_rival_on_messages(mirror):
    table = linkbench.evaluate("collegemsg", ["reciprocity"], splits=3, metrics=["precision"])
    assert table["mean"].item() == pytest.approx(0.365, abs=0.02)


def partitions(n):
    labellings = [()]
    for _ in range(n):
        labellings = [(*x, new) for x in labellings for new in range(max(x, default=-1) + 2)]
    return labellings


def log_joint(links, block, directed):
    """The log chance of a list of links and a partition, for every α_in, α_out and γ.

    Each link is drawn in turn from Pólya urns, which is what the Dirichlet priors come to.
    """
    alphas, gammas = block_sampler.ALPHAS, block_sampler.GAMMAS
    inside, between, gamma = np.meshgrid(alphas, alphas, gammas)
    sizes, seen = np.bincount(block), Counter()
    pairs = len(sizes) * (len(sizes) - 1) / (1 if directed else 2)
    log = gammaln(sizes).sum()
    for drawn, link in enumerate(links):
        r, s = ends = tuple((list if directed else sorted)(block[x] for x in link))
        log += np.log(seen[ends] + (inside if r == s else between))
        log -= np.log(drawn + len(sizes) * inside + pairs * between)
        log += math.log(2) * (r == s and not directed)
        seen[ends] += 1
        for x, side in zip(link, (0, directed), strict=True):
            node, group = ("node", x, side), ("block", block[x], side)
            log += np.log((seen[node] + gamma) / (seen[group] + gamma * sizes[block[x]]))
            seen.update([node, group])
    return logsumexp(log)


@pytest.mark.slow
@pytest.mark.parametrize("directed", [False, True])
def test_the_block_sampler_matches_a_sum_over_every_partition(monkeypatch, directed):
    monkeypatch.setattr(block_sampler, "ALPHAS", np.array([0.1, 0.5, 2]))  # fewer mix faster
    arcs = [(0, 2), (0, 3), (0, 4), (1, 2), (1, 3), (4, 1), (3, 4)]
    network = linkbench.load((nx.DiGraph if directed else nx.Graph)(arcs))
    links, every = network.links.tolist(), partitions(5)
    logs = np.array([log_joint(links, block, directed) for block in every])
    rng = np.random.default_rng(0)
    chain = block_sampler.sampled_rates(network.adjacency, directed, np.arange(5), 5, 50, rng)
    samples = list(islice(chain, 2000))

    def summary(block):
        return [len(set(block)) / 5, *(block[x] == block[y] for x, y in combinations(range(5), 2))]

    exact = np.exp(logs - logsumexp(logs)) @ [summary(block) for block in every]
    np.testing.assert_allclose(np.mean([summary(x[0]) for x in samples], axis=0), exact, atol=0.03)
    for x, y in np.argwhere(network.candidate_mask()):
        with_link = logsumexp([log_joint([*links, (x, y)], block, directed) for block in every])
        chance = np.mean([rates[b[x], b[y]] * at[0, x] * at[-1, y] for b, rates, at in samples])
        assert chance * (2 - directed) == pytest.approx(
            np.exp(with_link - logsumexp(logs)), rel=0.1
        )


def planted(directed):
    """Three blocks: one linked within itself, and the second linked to the third."""
    block = np.arange(90) % 3
    chances = np.array([[0.5, 0.01, 0.01], [0.01, 0.01, 0.5], [0.01, 0.01, 0.01]])
    chances = (chances if directed else np.maximum(chances, chances.T))[np.ix_(block, block)]
    a = np.random.default_rng(0).random(chances.shape) < chances
    return linkbench.load(1.0 * (a if directed else np.triu(a) | np.triu(a).T)), chances


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("name", SEEDED)
def test_planted_blocks_are_found_and_the_seed_alone_decides_the_scores(name, directed):
    network, chances = planted(directed)
    first, again, other = (all_scores(fitted(name, network, x, **SEEDED[name])) for x in (0, 0, 1))
    assert np.array_equal(first, again) and not np.array_equal(first, other)
    free = network.candidate_mask()
    likely, unlikely = first[free & (chances > 0.1)], first[free & (chances < 0.1)]
    assert (likely[:, None] > unlikely).mean() > (0.8 if name == "node2vec" else 0.9)


def test_sbm_estimates_the_planted_chances():
    network, chances = planted(directed=False)
    free = network.candidate_mask()
    assert np.abs(all_scores(fitted("sbm", network)) - chances)[free].mean() < 0.04


def test_nmf_fits_as_well_as_a_converged_solver():
    a = (network := linkbench.load("bup")).adjacency.toarray()
    solver = NMF(8, init="nndsvda", max_iter=2000).fit(a)
    error = np.linalg.norm(a - all_scores(fitted("nmf", network, rank=8)))
    assert error == pytest.approx(solver.reconstruction_err_, rel=0.03)


@pytest.mark.parametrize("window", [1, 2, 10])
def test_netmf_matches_its_formula(window):
    network = plain.random_network(30, 0.2, weighted=True)
    a = network.adjacency.toarray()
    k = a.sum(axis=1)
    walks = sum(np.linalg.matrix_power(a / k[:, None], t + 1) for t in range(window))
    u, s, _ = np.linalg.svd(np.log(np.maximum(a.sum() / window * walks / k, 1)))
    rng = np.random.default_rng(0)
    vectors = embeddings.netmf_vectors(network.adjacency, rng, window, dimensions=20)
    np.testing.assert_allclose(vectors @ vectors.T, (u * s)[:, :20] @ u[:, :20].T, atol=1e-8)


@pytest.mark.parametrize(("p", "q", "weighted"), [(1, 1, False), (1, 1, True), (4, 0.5, True)])
def test_walks_step_as_node2vec_defines(p, q, weighted):
    adjacency = plain.random_network(7, 0.5, weighted=weighted).adjacency
    walks = biased_walks(adjacency, np.arange(7).repeat(300), 200, p, q, np.random.default_rng(0))
    a, counts = adjacency.toarray(), np.zeros((7, 7, 7))
    np.add.at(counts, (walks[:, :-2], walks[:, 1:-1], walks[:, 2:]), 1)
    for before, here in np.argwhere(a):
        odds = a[here] * np.where(np.arange(7) == before, 1 / p, np.where(a[before], 1, 1 / q))
        found = counts[before, here]
        np.testing.assert_allclose(found / found.sum(), odds / odds.sum(), atol=0.025)


def test_a_walk_first_steps_by_weight_alone():
    star = linkbench.load(nx.star_graph(3)).adjacency
    walks = biased_walks(star, np.zeros(3000), 2, 1e-9, 1e9, np.random.default_rng(0))
    assert np.bincount(walks[:, 1])[1:] == pytest.approx([1000] * 3, rel=0.1)


@pytest.mark.parametrize("name", ["cha", *SEEDED])
def test_the_unit_of_the_weights_changes_no_ranking(name):
    network = plain.random_network(30, 0.2, weighted=True)
    usual, *others = (
        all_scores(fitted(name, replace(network, weights=network.weights * unit)))
        for unit in (1, 1e-12, 1e12)
    )
    for other in others:
        assert np.corrcoef(usual.ravel(), other.ravel())[0, 1] > 0.9999


@pytest.mark.parametrize("command", ["run quick --methods cn,", "predict karate --method "])
def test_node2vec_asks_for_its_extra_before_any_work(cli, monkeypatch, computed, command):
    monkeypatch.setitem(sys.modules, "gensim", None)
    assert "pip install gensim" in cli(*f"{command}node2vec".split(), status=1).stderr
    assert not computed


def test_declaring_the_methods_imports_nothing_that_only_some_need():
    code = "import sys, linkbench.methods; print({'numba', 'gensim', 'sklearn'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
