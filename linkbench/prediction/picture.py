"""A picture of the first listed pairs among their neighbours."""

from itertools import pairwise
from pathlib import Path

import numpy as np
import pandas as pd

from linkbench.graph.network import Network
from linkbench.support.errors import LinkbenchError, counted
from linkbench.support.network_plot import EdgeStyle, plot_network

MOST_PAIRS = 30
_STYLES = {
    "Known link": EdgeStyle(),
    "Listed known link": EdgeStyle("#D55E00", 2.4, opacity=1),
    "Predicted link": EdgeStyle("#D55E00", 2.4, "dashed", 1),
}


def draw(network: Network, pairs: np.ndarray, path: Path) -> None:
    """Draw each pair with a few of the paths that join it. All links would be a hairball."""
    if not len(pairs := pairs[:MOST_PAIRS]):
        raise LinkbenchError("no pair has a score, so there is nothing to draw.")
    plain, ends = network.plain(), pd.unique(pairs.ravel())
    each = 2 if len(pairs) > 10 else 3
    steps = np.array([step for pair in pairs for step in _context(plain, pair, each)], dtype=int)
    shown = pd.unique(np.r_[ends, steps.ravel()])
    nodes = pd.DataFrame({"node": network.names[shown], "bold": np.isin(shown, ends)})
    if network.left is not None:
        nodes["group"] = np.where(network.left[shown], "First side", "Second side")

    known, listed, predicted = _STYLES
    drawn = np.isin(plain.keys(network.links), plain.keys(steps.reshape(-1, 2)))
    links = network.links[drawn & ~np.isin(network.keys(network.links), network.keys(pairs))]
    edges = pd.DataFrame(network.names[np.r_[links, pairs]], columns=["source", "target"])
    kinds = np.where(network.is_link(pairs), listed, predicted)
    edges["style"] = [known] * len(links) + kinds.tolist()
    styles = {name: style for name, style in _STYLES.items() if name in set(edges["style"])}
    title = f"{network.name}: {counted(len(pairs), 'listed pair')}, each with up to {each} paths"
    plot_network(nodes, edges, network.directed, path, title=title, styles=styles)


def _context(plain: Network, pair: np.ndarray, count: int) -> list[tuple[int, int]]:
    """The links of a pair's best paths of two, or else of three, or else of its two ends.

    A path through nodes with few links says more.
    """
    a, (u, v) = plain.adjacency, pair
    degree = np.diff(a.indptr)
    of_u, of_v = (np.setdiff1d(a[[node]].indices, pair) for node in pair)
    i, j = a[of_u][:, of_v].nonzero()
    for inner in (np.intersect1d(of_u, of_v)[:, None], np.column_stack([of_u[i], of_v[j]])):
        if len(inner):
            best = inner[np.argsort(degree[inner].sum(axis=1), kind="stable")[:count]]
            return [step for path in best for step in pairwise([u, *path, v])]
    return [(end, x) for end, near in ((u, of_u), (v, of_v)) for x in near[:count]]
