"""Dependency networks against the plain ways, and their tests against simulated truth."""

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
from tests.dependency import simulated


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
    yield from _repeated_analyses(market(452))
    yield _quick_test(market(5000))
    yield from _error_rates()


def _repeated_analyses(returns: pd.DataFrame) -> Iterator[Row]:
    """Surrogates and windows, against as many bare correlations and dependency matrices."""
    x = np.ascontiguousarray(returns)

    def bare(tables: list[np.ndarray]) -> None:
        for rows in tables:
            dependency_matrix(np.corrcoef(rows.T), returns.columns)

    windows = [x[start : start + 250] for start in range(0, 1000, 20)]
    for job, tables, repeats, call in (
        ("1,000 surrogates", [x] * 1000, 1, lambda: dependency.significance(returns, 1000)),
        ("50 windows", windows, 5, lambda: dependency.rolling_influence(returns[:1230], 250, 20)),
    ):
        theirs, ours = timed(bare, tables, repeats=repeats)[0], timed(call, repeats=repeats)[0]
        yield _cost(f"{job}, N = 452, against bare matrices", ours, theirs, 1.5)


def _quick_test(returns: pd.DataFrame) -> Row:
    theirs, d = timed(dependency.activity, returns)
    ours = timed(dependency.leaders, dependency.influence(d), returns)[0]
    return _cost("Quick noise test, N = 5,000, against the matrix", ours, theirs, 0.15)


def _cost(job: str, ours: float, theirs: float, most: float) -> Row:
    return Row(
        job, ours / theirs, most, at_most=True, detail=f"{ours:.3g} s against {theirs:.3g} s"
    )


def _error_rates(tables: int = 500) -> Iterator[Row]:
    """False alarms on noise, and planted effects found. The seeds are not those of the tests."""
    seeds = range(10_000, 10_000 + tables)

    def share(job: str, found: list, target: float, at_most: bool = True) -> Row:
        each = 100 * np.array([np.mean(x) for x in found])
        error = each.std() / len(each) ** 0.5
        limit = round(target + 2 * error, 1) if at_most else target  # two standard errors of slack
        return Row(job, each.mean(), limit, "%", at_most, f"± {error:.1f}")

    noise = [simulated.noise(seed) for seed in seeds]
    tested, pairs = [dependency.significance(x) for x in noise], ~np.eye(12, dtype=bool)
    yield share("Noise: nodes with p ≤ 0.05", [x.nodes["p"] <= 0.05 for x in tested], 5)
    yield share("Noise: arcs with p ≤ 0.05", [x.p.to_numpy()[pairs] <= 0.05 for x in tested], 5)
    yield share(
        "Noise: tables with a node at q ≤ 0.05", [x.nodes["q"].min() <= 0.05 for x in tested], 5
    )
    yield share(
        "Noise: tables with an arc at q ≤ 0.05", [x.q.min(axis=None) <= 0.05 for x in tested], 5
    )
    named = [dependency.leaders(dependency.influence(dependency.activity(x)), x) for x in noise]
    yield share("Noise: tables with a leader by the quick test", list(map(bool, named)), 1)

    tested = [dependency.significance(simulated.driven(seed)) for seed in seeds]
    yield share("Driver: arcs to noise with p ≤ 0.05", [x.p["v0"][5:] <= 0.05 for x in tested], 5)
    yield share(
        "Driver: found at q ≤ 0.05", [x.nodes["q"]["v0"] <= 0.05 for x in tested], 90, False
    )
    yield share(
        "Driver: its arcs found at q ≤ 0.05", [x.q["v0"][1:5] <= 0.05 for x in tested], 90, False
    )

    def compared(pull: float) -> list[pd.DataFrame]:
        studies = (simulated.study(seed, pull=pull) for seed in seeds[:200])
        nodes = (dependency.subject_influence(x, "subject", "condition") for x in studies)
        return [dependency.compare_conditions(x).set_index("node") for x in nodes]

    same = compared(0)
    yield share("Equal conditions: nodes with p ≤ 0.05", [x["p"] <= 0.05 for x in same], 5)
    yield share(
        "Equal conditions: studies with a node at q ≤ 0.05", [x["q"].min() <= 0.05 for x in same], 5
    )
    yield share(
        "Planted difference: found at q ≤ 0.05",
        [x["q"]["v4"] <= 0.05 for x in compared(1)],
        80,
        False,
    )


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
