"""The usual statistics of a network: the paper's Tables 5 and 6."""

import logging
import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from linkbench.evaluation.metrics import precision
from linkbench.evaluation.ranking import rank
from linkbench.graph.network import Network
from linkbench.graph.splits import Splitter
from linkbench.io.loading import load
from linkbench.methods.models import row_blocks
from linkbench.numerics.arrays import quotient
from linkbench.numerics.perturbation import Perturbation
from linkbench.numerics.rounding import digits_of_largest
from linkbench.support.markup import ABSENT, Grid
from linkbench.support.resources import threads_for
from linkbench.support.seeds import generator

EXACT_DISTANCE_NODES, SAMPLED_SOURCES = 20_000, 1024
CONSISTENCY_NODES = 3_000
CONSISTENCY_LINKS, MOST_DRAWS = 1000, 40  # enough draws to remove so many links between them
log = logging.getLogger(__name__)
_COLUMNS = {
    "nodes": ("Nodes", ","),
    "links": ("Links", ","),
    "mean_degree": ("Mean degree", ".2f"),
    "clustering": ("Clustering", ".3f"),
    "assortativity": ("Assortativity", ".3f"),
    "mean_distance": ("Mean distance", ".2f"),
    "heterogeneity": ("Heterogeneity", ".2f"),
    "reciprocity": ("Reciprocity", ".3f"),
    "consistency": ("Consistency", ".3f"),
    "total_weight": ("Total weight", ",.6g"),
}


def describe(*networks: Any, **options: Any) -> pd.DataFrame:
    """Compute the usual statistics of networks.

    Args:
        networks: Each is anything that `load` takes. Keyword options are passed to `load`.

    Returns:
        A row for each network: its size, clustering, assortativity, mean distance and more.

    >>> describe("karate")[["nodes", "links", "clustering"]].round(3)
       nodes  links  clustering
    0     34     78       0.571
    """
    loaded = [load(network, **options) for network in networks]
    for one in loaded:
        log.info(one.account)
    return pd.DataFrame([{"network": one.name, **statistics(one)} for one in loaded])


def statistics(network: Network) -> dict[str, Any]:
    """Links and reciprocity count arcs; the rest is of the undirected form, without weights.

    What is undefined, or too costly at this size, is None.
    """
    arcs, plain = network.adjacency.sign(), network.plain()
    a = plain.adjacency
    k = a.sum(axis=1)
    ends = k.repeat(np.diff(a.indptr)), k[a.indices]
    return {
        "directed": network.directed,
        "nodes": network.n,
        "links": network.m,
        "mean_degree": float(k.mean()),
        "clustering": float(_clustering(a).mean()),
        "assortativity": float(np.corrcoef(*ends)[0, 1]) if np.ptp(ends[0]) else None,
        "mean_distance": _mean_distance(a),
        "heterogeneity": float((k**2).mean() / k.mean() ** 2),
        "reciprocity": float(arcs.multiply(arcs.T).sum() / network.m) if network.directed else None,
        "consistency": _structural_consistency(plain),
    } | ({} if network.weights is None else {"total_weight": float(network.weights.sum())})


def statistics_grid(described: Sequence[Mapping[Any, Any]]) -> Grid:
    """The rows of `describe`, without the columns that are empty."""
    columns = {k: x for k, x in _COLUMNS.items() if any(pd.notna(row.get(k)) for row in described)}
    rows = [
        [row["network"], "yes" if row["directed"] else "no"]
        + [
            format(row[k], spec) if pd.notna(row.get(k)) else ABSENT
            for k, (_, spec) in columns.items()
        ]
        for row in described
    ]
    return Grid(["Network", "Directed", *(title for title, _ in columns.values())], rows, names=2)


def _mean_distance(a: sparse.csr_array) -> float:
    """Over connected pairs. On a very large network, from a sample of the nodes."""
    linked = np.flatnonzero(np.diff(a.indptr))
    a, n = a[linked][:, linked], len(linked)
    sources = np.arange(n)
    if n > EXACT_DISTANCE_NODES:
        sources = generator("distance").choice(n, SAMPLED_SOURCES, replace=False)
    batches = np.array_split(sources, -(-len(sources) // 64))
    total, pairs = np.sum([_distances_from(a, batch) for batch in batches], axis=0)
    return float(total / pairs)


def _distances_from(a: sparse.csr_array, sources: np.ndarray) -> tuple[float, int]:
    """The sum and the number of distances from up to 64 nodes, each one a bit of a word."""
    seen = np.zeros(a.shape[0], dtype=np.uint64)
    seen[sources] = np.uint64(1) << np.arange(len(sources), dtype=np.uint64)
    frontier, total, pairs = seen, 0, 0
    for distance in range(1, 200):
        frontier = np.bitwise_or.reduceat(frontier.take(a.indices), a.indptr[:-1]) & ~seen
        if not (reached := int(np.bitwise_count(frontier).sum())):
            return total, pairs
        seen, total, pairs = seen | frontier, total + distance * reached, pairs + reached
    # Each level costs a pass over all links, so a long thin network is better searched plainly.
    distances = sparse.csgraph.dijkstra(a, indices=sources, unweighted=True)
    found = distances[np.isfinite(distances)]
    return found.sum(), len(found) - len(sources)


def _clustering(a: sparse.csr_array) -> np.ndarray:
    """The share of each node's pairs of neighbours that are linked.

    Each triangle is found once, along links that point to the end of higher degree. A hub then has
    few outgoing links, so it does not cost the square of its degree.
    """
    k = a.sum(axis=1)
    order = np.argsort(k, kind="stable")
    up = sparse.triu(a[order][:, order], format="csr")
    down, triangles = up.T.tocsr(), np.zeros(len(k))
    out = np.diff(up.indptr)
    for rows in row_blocks(up @ out + down @ out):
        closed = (up[rows] @ up).multiply(up[rows])  # by a triangle's lowest and highest node
        triangles += closed.sum(axis=0)
        triangles[rows] += closed.sum(axis=1) + (down[rows] @ up).multiply(up[rows]).sum(axis=1)
    return quotient(2 * triangles, (k * (k - 1))[order])


def _structural_consistency(network: Network) -> float | None:
    """The mean precision of a perturbation against the links that it removed (Lü et al. 2015)."""
    if network.n > CONSISTENCY_NODES or network.m < 2 or not network.candidate_count:
        return None
    tenth, rng, a = Splitter(probe_fraction=0.1), generator("consistency"), network.adjacency
    draws = min(math.ceil(CONSISTENCY_LINKS / tenth.size(network.m)), MOST_DRAWS)
    perturbation, non_links, values = Perturbation(a, False), network.candidate_mask(), []
    with threads_for(network.n):
        for _ in range(draws):
            removed = network.links[tenth.held_out(network, rng)]
            scores = perturbation.mean([removed])
            probe, others = (scores[where] for where in (tuple(removed.T), non_links))
            largest = max(np.abs(probe).max(), np.abs(others).max())
            probe, others = (digits_of_largest(x, largest) for x in (probe, others))
            values.append(precision(rank(probe, [others])))
    return float(np.mean(values))
