"""A filtered network as a plot, or as GraphML for Gephi and Cytoscape."""

import io
from os import PathLike
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
from scipy.sparse.csgraph import shortest_path
from scipy.spatial.distance import cdist

from linkbench.errors import LinkbenchError
from linkbench.files import write_whole

MAX_PLOT_NODES, MAX_PLOT_ARCS = 2_000, 20_000
_ALL_NAMED, _SOME_NAMED = 60, 15


def graphml(arcs: pd.DataFrame, nodes: pd.DataFrame, path: str | PathLike[str]) -> None:
    """Write the arcs, and the nodes as `influence` gives them, with all their columns."""
    graph = nx.DiGraph()
    graph.add_nodes_from((str(row.pop("node")), row) for row in nodes.to_dict("records"))
    rows = arcs.drop(columns="type").to_dict("records")
    graph.add_edges_from((str(row.pop("source")), str(row.pop("target")), row) for row in rows)
    data = io.BytesIO()
    nx.write_graphml_xml(graph, data)
    write_whole(Path(path), data.getvalue())


def plot_kind(path: str | PathLike[str]) -> str:
    if (kind := Path(path).suffix.lower()[1:]) not in ("png", "pdf", "svg"):
        raise LinkbenchError(f"a plot's name must end in .png, .pdf or .svg, and {path} does not.")
    return kind


def plot(arcs: pd.DataFrame, nodes: pd.DataFrame, path: str | PathLike[str]) -> None:
    """Draw the nodes that have an arc, coloured by group and sized by influence."""
    from matplotlib.figure import Figure

    from linkbench import drawing

    kind = plot_kind(path)
    groups = nodes.get("group", pd.Series("", nodes.index))
    nodes = nodes.assign(group=groups)[nodes["node"].isin([*arcs["source"], *arcs["target"]])]
    if not 0 < len(nodes) <= MAX_PLOT_NODES or len(arcs) > MAX_PLOT_ARCS:
        raise LinkbenchError(
            f"a plot takes up to {MAX_PLOT_NODES:,} nodes and {MAX_PLOT_ARCS:,} arcs, and at least "
            f"one; there are {len(nodes):,} and {len(arcs):,}. Use another filter, or --graphml."
        )
    place = {name: at for at, name in enumerate(nodes["node"])}
    graph = nx.empty_graph(len(nodes), nx.DiGraph)
    graph.add_edges_from(zip(arcs["source"].map(place), arcs["target"].map(place), strict=True))
    xy, few = _layout(graph), len(nodes) <= _ALL_NAMED
    share = nodes["influence"].clip(lower=0).to_numpy() / max(nodes["influence"].max(), 1e-300)
    areas = (40 + 420 * share) if few else (4 + 110 * share**2)

    with drawing.styled():
        figure = Figure(figsize=(10, 8))
        axes = figure.add_subplot()
        axes.set_axis_off()
        nx.draw_networkx_edges(
            graph,
            xy,
            ax=axes,
            node_size=areas,
            edge_color="#a8a8a8",
            **({"connectionstyle": "arc3,rad=0.07"} if few else {"arrows": False}),
            width=0.9 if few else 0.3,
        )
        for at, group in enumerate(nodes["group"].value_counts().index):
            mine, colour = (
                (nodes["group"] == group).to_numpy(),
                drawing.COLOURS[at % len(drawing.COLOURS)],
            )
            marker = "osD^v"[at // len(drawing.COLOURS) % 5]
            axes.scatter(
                xy[mine, 0],
                xy[mine, 1],
                areas[mine],
                c=colour,
                marker=marker,
                edgecolors="white",
                linewidths=0.4,
                zorder=3,
            )
            axes.plot([], [], marker, c=colour, label=f" {group}")
        for name, at in list(place.items())[: _ALL_NAMED if few else _SOME_NAMED]:
            box = {
                "facecolor": "white",
                "alpha": 0 if few else 0.75,
                "pad": 0.6,
                "edgecolor": "none",
            }
            offset = (0, areas[at] ** 0.5 / 2 + 3)
            axes.annotate(
                str(name),
                xy[at],
                offset,
                textcoords="offset points",
                ha="center",
                fontsize=8,
                bbox=box,
            )
        if groups.any():
            figure.legend(loc="outside right upper")
        arrows = " An arrow points to the node that depends." if few else ""
        axes.set_title(
            f"{len(nodes):,} nodes, {len(arcs):,} arcs. Larger nodes have more influence.{arrows}"
        )
        write_whole(Path(path), drawing.rendered(figure, kind))


def _layout(graph: nx.DiGraph) -> np.ndarray:
    """Places whose distances match the graph's, by stress majorisation from classical scaling."""
    n = len(graph)
    steps = shortest_path(
        nx.to_scipy_sparse_array(graph, format="csr").toarray(), "D", False, unweighted=True
    )
    steps[np.isinf(steps)] = steps[np.isfinite(steps)].max() + 1
    centred = np.eye(n) - 1 / n
    values, vectors = np.linalg.eigh(-centred @ steps**2 @ centred / 2)
    xy = vectors[:, -2:] * np.abs(values[-2:]) ** 0.5 + np.random.default_rng(0).normal(
        0, 0.05, (n, 2)
    )
    np.fill_diagonal(steps, np.inf)
    weights = steps**-2.0
    spread = np.linalg.inv(np.diag(weights.sum(axis=1)) - weights + 1 / n)
    for _ in range(200):
        pull = 1 / (steps * np.maximum(cdist(xy, xy), 1e-9))
        xy = spread @ (pull.sum(axis=1)[:, None] * xy - pull @ xy)
    return xy
