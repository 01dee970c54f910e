"""Dependency networks against the plain ways, with the same results."""

from collections.abc import Iterator

import networkx as nx
import numpy as np
import pandas as pd
import rustworkx as rx

import linkbench
from benchmarks.measuring import Row, ratio, timed
from linkbench import dependency
from linkbench.dependency.correlations import dependency_matrix
from tests import plain


def market(stocks: int, days: int = 1257) -> pd.DataFrame:
    """Returns that follow the market and one of ten sectors."""
    rng = np.random.default_rng(stocks)
    sectors = rng.normal(size=(days, 10))[:, rng.integers(10, size=stocks)]
    common = rng.normal(size=(days, 1)) * rng.uniform(0.2, 1, stocks)
    own = rng.normal(size=(days, stocks))
    return pd.DataFrame(common + sectors * rng.uniform(0.1, 0.8, stocks) + own).add_prefix("s")


def against_plain() -> Iterator[Row]:
    c = np.corrcoef(market(452).T)
    theirs, expected = timed(plain.activity_by_slabs, c, repeats=2)
    ours, found = timed(dependency_matrix, c, range(452), repeats=5)
    np.testing.assert_allclose(found, expected, atol=1e-12)
    yield ratio("Activity matrix, N = 452", theirs, ours, 20)

    for n, name, loop, target in (
        (100, "networkx", _by_networkx, 100),
        (452, "rustworkx", _by_rustworkx, 15),
    ):
        d = dependency.activity(market(n)).to_numpy()
        theirs, expected = timed(loop, n, plain.ranked_pairs(d))
        ours, arcs = timed(dependency.arcs, pd.DataFrame(d), repeats=3)
        assert np.sort(arcs[["source", "target"]], axis=1).tolist() == list(map(list, expected))
        yield ratio(f"PMFG, N = {n}, against {name}", theirs, ours, target)

    for name, graph, target in [
        ("clustered, 400 nodes", nx.powerlaw_cluster_graph(400, 4, 0.4, seed=0), 30),
        ("grid, 900 nodes", nx.grid_2d_graph(30, 30), 30),
        ("PB, directed, 1,224 nodes", "pb-directed", 30),
        ("path, 600 nodes", nx.path_graph(600), 1),
        ("ring, 600 nodes", nx.cycle_graph(600), 1),
    ]:
        network = linkbench.load(graph)
        ours, d = timed(dependency.structure, network)
        # SciPy is timed on ten deletions, and scaled.
        a, sample = network.adjacency, np.linspace(0, network.n - 1, 12, dtype=int)[1:-1]
        whole = plain.closeness(a)
        times, columns = zip(
            *(timed(plain.structure_column, a, whole, j) for j in sample), strict=True
        )
        np.testing.assert_allclose(d.iloc[:, sample].T, columns, atol=1e-12)
        yield ratio(f"Structure, {name}", np.mean(times) * network.n, ours, target)


def _by_networkx(n: int, pairs: list[tuple[int, int]]) -> list[tuple[int, int]]:
    return plain.greedy(n, pairs, nx.is_planar, 3 * (n - 2))


def _by_rustworkx(n: int, pairs: list[tuple[int, int]]) -> list[tuple[int, int]]:
    graph = rx.PyGraph()
    graph.add_nodes_from(range(n))
    for pair in pairs:
        graph.add_edge(*pair, None)
        if not rx.is_planar(graph):
            graph.remove_edge(*pair)
        if graph.num_edges() == 3 * (n - 2):
            break
    return list(graph.edge_list())
