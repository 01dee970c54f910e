"""Slow, literal versions of the formulas, for the tests and benchmarks to check against."""

import networkx as nx
import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import shortest_path

import linkbench


def random_network(n, density, directed=False, weighted=False, seed=0):
    rng = np.random.default_rng(seed)
    a = (rng.random((n, n)) < density) * (rng.uniform(0.5, 4, (n, n)) if weighted else 1.0)
    a[0, 1] = a[1, 2] = a[2, 3] = 1
    a = a if directed else np.triu(a) + np.triu(a).T
    return linkbench.load(a, directed=directed, weighted=weighted)


def as_networkx(network):
    kind = nx.DiGraph if network.directed else nx.Graph
    return nx.from_scipy_sparse_array(network.adjacency, create_using=kind)


def robust_pca(m, lam):
    s = np.linalg.norm(m, 2)
    y, mu, low = m / max(s, np.abs(m).max() / lam), 1.25 / s, np.zeros_like(m)
    for _ in range(200):
        x = m - low + y / mu
        noise = np.sign(x) * np.maximum(np.abs(x) - lam / mu, 0)
        u, values, vt = np.linalg.svd(m - noise + y / mu, full_matrices=False)
        low = (u * np.maximum(values - 1 / mu, 0)) @ vt
        y, mu = y + mu * (m - low - noise), min(1.5 * mu, 1.25e7 / s)
        if np.linalg.norm(m - low - noise) < 1e-7 * np.linalg.norm(m):
            return low
    raise AssertionError("no convergence")


def perturbation(a, removed):
    rest, delta = (a - removed + (a - removed).T) / 2, (removed + removed.T) / 2
    w, v = np.linalg.eigh(rest)
    equal = np.abs(w[:, None] - w) <= 1e-9 * np.abs(w).max()
    return rest + v @ (v.T @ delta @ v * equal) @ v.T


def activity_by_slabs(c):
    n = len(c)
    d = np.zeros((n, n))
    for j in range(n):
        scale = np.sqrt(1 - np.where(np.arange(n) == j, 0, c[j] ** 2))
        slab = c - (c - np.outer(c[j], c[j])) / np.outer(scale, scale)
        slab[:, j] = slab[j] = 0
        d[:, j] = slab.sum(axis=1) / (n - 1)
    return d


def closeness(a):
    distances = shortest_path(a, "D", unweighted=True)
    np.fill_diagonal(distances, np.inf)
    return 1 / distances


def structure_column(a, whole, j):
    """Column j of D, given `whole = closeness(a)`."""
    others = np.arange(a.shape[0]) != j
    column = np.zeros(a.shape[0])
    column[others] = (whole[others][:, others] - closeness(a[others][:, others])).sum(axis=1)
    return column / (a.shape[0] - 1)


def structure(a):
    a = sparse.csr_array(a)
    whole = closeness(a)
    return np.column_stack([structure_column(a, whole, j) for j in range(a.shape[0])])


def ranked_pairs(d):
    stronger = np.maximum(d, d.T)
    pairs = [(i, j) for i in range(len(d)) for j in range(i + 1, len(d)) if stronger[i, j] > 0]
    return sorted(pairs, key=lambda pair: -stronger[pair])


def greedy(n, pairs, fits, most):
    graph, kept = nx.empty_graph(n), []
    for pair in pairs:
        graph.add_edge(*pair)
        if fits(graph):
            kept.append(pair)
            if len(kept) == most:
                break
        else:
            graph.remove_edge(*pair)
    return kept
