"""Cannistraci-Hebb indices, for undirected networks, without weights.

A pair's local community is the inner nodes of the paths of one length that join it. Such a node z
has i(z) links within the community and e(z) links to nodes that are neither in it nor the pair.

CH2 is from Muscoloni, Abdelhamid and Cannistraci, bioRxiv 346916 (2018). CH3 and CHA are as in
Muscoloni and Cannistraci, iScience 26:105697 (2023).
"""

from typing import Any

import numpy as np
from scipy import sparse

from linkbench.graph.network import Network
from linkbench.methods.contract import method
from linkbench.methods.models import DenseModel, Model, SparseModel, row_blocks
from linkbench.numerics.rounding import digits_of_largest, significant_digits

CH2, CH3 = 0, 1  # their rows in what the kernel returns
_TWO: dict[str, Any] = {"directed": False, "bytes_per_link": 100, "seconds_per_link": 5e-6}
_THREE = _TWO | {"seconds_per_link": 6e-5}


@method("ch2-l2", "Cannistraci-Hebb 2, paths of two", **_TWO)
def ch2_l2(network: Network) -> Model:
    """Σ over the paths x–z–y of (1 + i(z)) / (1 + e(z))."""
    return _index(network, CH2, length=2)


@method("ch2-l3", "Cannistraci-Hebb 2, paths of three", **_THREE)
def ch2_l3(network: Network) -> Model:
    """Σ over the paths x–u–v–y of √((1 + i(u)) (1 + i(v)) / ((1 + e(u)) (1 + e(v))))."""
    return _index(network, CH2, length=3)


@method("ch3-l2", "Cannistraci-Hebb 3, paths of two", **_TWO)
def ch3_l2(network: Network) -> Model:
    """Σ over the paths x–z–y of 1 / (1 + e(z))."""
    return _index(network, CH3, length=2)


@method("ch3-l3", "Cannistraci-Hebb 3, paths of three", **_THREE)
def ch3_l3(network: Network) -> Model:
    """Σ over the paths x–u–v–y of 1 / √((1 + e(u)) (1 + e(v)))."""
    return _index(network, CH3, length=3)


@method(
    "cha",
    "Cannistraci-Hebb adaptive: the best of the four",
    directed=False,
    max_nodes=10_000,
    bytes_per_pair=64,
    decompositions=6,
    seconds_per_link=6e-5,
)
def adaptive(network: Network) -> Model:
    """Whichever of the four indices best tells the known links from the other pairs.

    That is judged by the area under the precision-recall curve, after `sub_ranked` has broken each
    index's ties. A score is a rank: its whole part counts the lower values of the chosen index.
    """
    upper = ~np.tri(network.n, dtype=bool)
    linked = network.adjacency.astype(bool).toarray()[upper]
    pairs = np.nonzero(upper)
    indices = [x for length in (2, 3) for x in _kernel(network, length)(*pairs)]
    del pairs
    bounds = [_area_bound(significant_digits(index), linked) for index in indices]
    best, ranks = (-1.0, 0), indices[0]
    # Breaking ties takes most of the time, so an index is skipped if it cannot win anyway.
    for at in np.argsort(bounds)[::-1]:
        if bounds[at] >= best[0]:
            tried = sub_ranked(network, indices[at], linked, upper)
            if (merit := (precision_recall_area(tried, linked), -at)) > best:
                best, ranks = merit, tried
    scores = np.zeros(upper.shape)
    scores[upper] = scores.T[upper] = ranks
    return DenseModel(network, scores)


def sub_ranked(
    network: Network, index: np.ndarray, linked: np.ndarray, upper: np.ndarray
) -> np.ndarray:
    """Scores in the order of an index, with its ties broken by SPcorr.

    Each link gets the length 1 / (1 + its index). SPcorr is Spearman's correlation between the two
    nodes' distances to every node. `index` and `linked` are over the pairs in the mask `upper`.
    """
    from scipy.sparse.csgraph import dijkstra
    from scipy.stats import rankdata

    n = network.n
    lengths = sparse.csr_array((1 / (1 + index[linked]), tuple(network.links.T)), (n, n))
    ranks = dijkstra(lengths + lengths.T)
    for rows in row_blocks(np.full(n, 8 * n)):
        # Centred ranks are multiples of ½, so their products below are exact.
        ranks[rows] = rankdata(significant_digits(ranks[rows]), axis=1) - (n + 1) / 2
    products = ranks @ ranks.T
    norms = np.sqrt(products.diagonal())
    products /= np.outer(norms, norms, out=ranks)
    correlation = digits_of_largest(products[upper], 1)
    return np.unique(index).searchsorted(index) + (1 + correlation) / 4


def precision_recall_area(scores: np.ndarray, linked: np.ndarray) -> float:
    """The mean height of the precision-recall curve, by trapezoids, from its first point on."""
    hits, above, tied = _levels(scores, linked)
    found = hits.cumsum()
    after = found / (above + tied)
    if not (later := above > 0).any():
        return float(after[0])
    before = (found - hits)[later] / above[later]
    return float(np.average((before + after[later]) / 2, weights=hits[later]))


def _area_bound(scores: np.ndarray, linked: np.ndarray) -> float:
    """An area that no breaking of ties can pass: each link has the best precision in its tie."""
    hits, above, _ = _levels(scores, linked)
    return float(np.average(hits.cumsum() / (above + hits), weights=hits))


def _levels(scores: np.ndarray, linked: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each score of a link, highest first: the links with it, the pairs above, and with it."""
    levels, hits = np.unique(-scores[linked], return_counts=True)
    ordered = np.sort(-scores)
    above = ordered.searchsorted(levels)
    return hits, above, ordered.searchsorted(levels, "right") - above


def _kernel(network: Network, length: int) -> Any:
    from linkbench.numerics.cannistraci_hebb import index_function

    return index_function(network.adjacency, length)


def _index(network: Network, kind: int, length: int) -> Model:
    """A power of A finds the pairs that have a path, and the kernel scores those."""
    indices = _kernel(network, length)

    def finish(x: np.ndarray, y: np.ndarray, walks: np.ndarray) -> np.ndarray:
        x, y = np.broadcast_arrays(x, y)
        order, scores = np.argsort(x, kind="stable"), np.empty(len(x))
        scores[order] = indices(x[order], y[order])[kind]
        return scores

    return SparseModel(network, (network.adjacency.sign(),) * length, finish)
