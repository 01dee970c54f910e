import os
import subprocess
import sys

import networkx as nx
import numpy as np
import pytest
from scipy import sparse

from linkbench.numerics import paths
from linkbench.numerics.paths import SUMS, Step, best_partners, clustering_coefficients, path_sums


def random_matrix(n, density, directed, weighted, seed=0):
    rng = np.random.default_rng(seed)
    a = (rng.random((n, n)) < density) * (rng.uniform(0.1, 1, (n, n)) if weighted else 1.0)
    a = a * (1 - np.eye(n)) if directed else np.triu(a, 1) + np.triu(a, 1).T
    a[0], a[:, 0] = 0, 0  # a node with no link
    return a


def steps(a):
    return Step.of(sparse.csr_array(a)), Step.of(sparse.csr_array(a.T))


def plain_sums(a, clustering, u, v):
    k, k_in, nodes = a.sum(axis=1), a.sum(axis=0), range(len(a))
    c = a @ a[u]
    c[u] = 0
    like = np.divide(c, k[u] + k - c, out=np.zeros(len(a)), where=c > 0)
    two = [(z, a[u, z] * a[z, v]) for z in nodes if a[u, z] * a[z, v]]
    three = [(z, w, a[u, z] * a[w, z] * a[w, v]) for z in nodes for w in nodes if w != u]
    three = [path for path in three if path[2]]
    inner = [w for w in nodes if a[w, v] and c[w]]
    found = {
        "overlap": c[v],
        "overlap_ra": sum(a[u, z] * a[v, z] / k_in[z] for z in nodes if k_in[z]),
        "shared": sum(x for _, x in two),
        "ra": sum(x / k[z] for z, x in two),
        "rarest": max((1 / k[z] for z, _ in two), default=0),
        "clustered": sum(x * clustering[z] for z, x in two),
        "triangles": sum(x * c[z] / k[z] for z, x in two),
        "inward": sum(x * (1 + c[z]) / max(k[z] - c[z], 1) for z, x in two),
        "paths": sum(x for *_, x in three),
        "l3": sum(x / np.sqrt(k_in[z] * k[w]) for z, w, x in three),
        "walk": sum(x / (k_in[z] * k[w]) for z, w, x in three),
        "likest": like[inner].max(initial=0),
        "nested": max((c[w] / min(k[u], k[w]) for w in inner), default=0),
        "all_likest": like.max(),
    }
    for name, power in (("like", 1), ("like_3", 3), ("like_8", 8)):
        found |= {name: a[:, v] @ like**power, f"all_{name}": (like**power).sum()}
    return [found[name] for name in SUMS]


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("weighted", [False, True])
def test_path_sums_match_their_formulas(directed, weighted):
    a, clustering = random_matrix(13, 0.35, directed, weighted), np.linspace(0, 1, 13)
    pairs = np.random.default_rng(0).permutation(np.argwhere(~np.eye(13, dtype=bool)))
    found = path_sums(*steps(a), clustering, *pairs.T)
    expected = [plain_sums(a, clustering, u, v) for u, v in pairs]
    np.testing.assert_allclose(found.T, expected, rtol=1e-4, atol=1e-12)


def test_a_link_of_weight_zero_is_absent():
    a, (u, v) = random_matrix(13, 0.4, True, True), np.nonzero(~np.eye(13, dtype=bool))
    gone, (out, into) = np.argwhere(a)[:9], steps(a)
    found = path_sums(out.without(gone), into.without(gone[:, ::-1]), np.ones(13), u, v)
    a[tuple(gone.T)] = 0
    np.testing.assert_allclose(found, path_sums(*steps(a), np.ones(13), u, v), rtol=1e-5)


def test_only_hubs_are_sampled_and_the_steps_grow_as_the_links():
    def step(graph):
        return Step.of(nx.to_scipy_sparse_array(graph))

    assert step(nx.complete_graph(300)).followed(np.inf) >= 299
    limits = {step(nx.star_graph(n)).followed(np.inf) for n in (5000, 20_000)}
    assert limits == {2 * paths.STEPS_PER_LINK - 1}


def test_sums_over_a_sample_of_a_hub_stand_for_all_its_links(monkeypatch):
    a = nx.to_numpy_array(nx.complete_bipartite_graph(1, 900))
    a[1, 2:601] = a[2:601, 1] = 1
    a[0, 1] = a[1, 0] = 0
    monkeypatch.setattr(paths, "STEPS_PER_LINK", 1)
    shared = path_sums(*steps(a), np.zeros(901), np.array([1]), np.array([0]))[SUMS.index("shared")]
    assert shared != 599 and shared == pytest.approx(599, abs=10)


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("quota", [1, 4, 100])
def test_best_partners_are_those_of_ra_and_l3(directed, quota):
    a, nodes = random_matrix(60, 0.15, directed, False), np.arange(60)
    k, k_in = a.sum(axis=1).clip(1), a.sum(axis=0).clip(1)
    alike = a / np.sqrt(k_in) @ a.T * (1 - np.eye(60))
    scores = a / k_in @ a.T, alike / np.sqrt(k) @ a
    found = best_partners(*steps(a), sparse.csr_array(a), nodes, np.full((60, 2), quota), 60)
    for (pairs, values), matrix in zip(found, scores, strict=True):
        matrix = matrix * (a == 0) * (1 - np.eye(60))
        np.testing.assert_allclose(values, matrix[tuple(pairs.T)], rtol=1e-5)
        for node in nodes:
            best = np.sort(matrix[node][matrix[node] > 0])[-quota:]
            np.testing.assert_allclose(np.sort(values[pairs[:, 0] == node]), best, rtol=1e-5)


def test_clustering_matches_networkx():
    graph = nx.powerlaw_cluster_graph(80, 3, 0.5, seed=0)
    found = clustering_coefficients(nx.to_scipy_sparse_array(graph))
    np.testing.assert_allclose(found, list(nx.clustering(graph).values()))


@pytest.mark.slow
def test_a_kernel_runs_where_its_code_cannot_be_saved(tmp_path):
    (tmp_path / "__pycache__").touch()  # a file, so that not even root can write inside it
    (tmp_path / "mine.py").write_text(
        "from linkbench.numerics.compiled import kernel\nprint(kernel(lambda x: x + 1)(1))"
    )
    nowhere = dict.fromkeys(("HOME", "XDG_CACHE_HOME"), str(tmp_path / "__pycache__"))
    env = os.environ | nowhere | {"NUMBA_CACHE_DIR": ""}
    done = subprocess.run([sys.executable, "mine.py"], env=env, capture_output=True, text=True)
    assert done.stdout == "2\n", done.stderr
