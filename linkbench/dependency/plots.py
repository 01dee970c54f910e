"""Plots of a dependency network, of influence through time, and of two conditions."""

from collections.abc import Sequence
from os import PathLike
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from linkbench.dependency import ranks
from linkbench.dependency.pvalues import LEVEL
from linkbench.dependency.subjects import two_conditions

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_NAMED_LINES, _COMPARED_NODES = 6, 30


def plot(
    arcs: pd.DataFrame,
    nodes: pd.DataFrame,
    path: str | PathLike[str],
    leaders: Sequence[Any] | None = None,
) -> None:
    """Draw the nodes that have an arc, coloured by group and sized by the arcs that leave them.

    Args:
        arcs: What `arcs` returns. If it has a column `q`, the arcs above 0.05 are dashed.
        nodes: What `influence` returns.
        path: A .png, .pdf or .svg file.
        leaders: The nodes to label in bold. By default, the most influential.

    >>> from linkbench.dependency import activity, arcs, influence
    >>> d = activity("fmri")
    >>> plot(arcs(d, "mst"), influence(d, "fmri-groups"), "brain.png")  # doctest: +SKIP
    """
    from linkbench.support.network_plot import EdgeStyle, check_size, plot_network

    leaders = ranks.leaders(nodes) if leaders is None else leaders
    nodes = nodes[nodes["node"].isin([*arcs["source"], *arcs["target"]])]
    check_size(len(nodes), len(arcs), "Use another filter, or --graphml.")
    sent = nodes["node"].map(arcs["source"].value_counts()).fillna(0).to_numpy()
    bold = nodes["node"].isin(leaders[: max(len(nodes) // 4, 1)]).to_numpy()
    # The power keeps a sector's hub visible beside the hub of a whole market.
    nodes = nodes.assign(size=sent**0.7, bold=bold).iloc[np.lexsort((-sent, ~bold))]
    plain = EdgeStyle(None if "group" in nodes else "#777777")
    styles = {"": plain}
    if "q" in arcs:
        styles = {f"q > {LEVEL}": EdgeStyle("#b0b0b0", line="dashed"), f"q ≤ {LEVEL}": plain}
        arcs = arcs.assign(style=np.take(list(styles), arcs["q"] <= LEVEL))
    title = (
        f"{len(nodes):,} nodes and {len(arcs):,} arcs. An arrow points to the node that depends, "
        "and a larger node is the source of more arcs."
    ) + " The most influential are in bold." * bool(bold.any())
    plot_network(nodes, arcs, True, path, title=title, styles=styles)


def plot_windows(windows: pd.DataFrame, path: str | PathLike[str]) -> None:
    """Draw influence through time: of the leading nodes, and of the groups if there are any.

    Args:
        windows: What `rolling_influence` returns.
        path: A .png, .pdf or .svg file.

    >>> from linkbench.dependency import rolling_influence
    >>> plot_windows(rolling_influence("fmri", 100, 10), "time.png")  # doctest: +SKIP
    """
    from matplotlib.figure import Figure

    from linkbench.support import drawing

    windows = windows.assign(window=windows.groupby("node", sort=False).cumcount())
    ends = windows.drop_duplicates("window")["end"].astype(str).to_numpy()
    panels = [("node", "Influence", _NAMED_LINES)]
    if "group" in windows:
        panels.append(("group", "Mean influence in the group", len(drawing.COLOURS)))
    with drawing.styled():
        figure = Figure(figsize=(9, 1 + 2.8 * len(panels)), layout="constrained")
        stacked = figure.subplots(len(panels), sharex=True, squeeze=False)[:, 0]
        for axes, (column, label, named) in zip(stacked, panels, strict=True):
            lines = windows.groupby(["window", column], sort=False)["influence"].mean().unstack()
            _draw_lines(axes, lines, drawing.COLOURS[:named])
            axes.set_ylabel(label)
        ticks = np.unique(np.linspace(0, len(ends) - 1, 6).round().astype(int))
        stacked[-1].set_xticks(ticks, ends[ticks])
        stacked[-1].set_xlabel("End of the window")
        drawing.save(figure, path)


def plot_conditions(
    comparison: pd.DataFrame, nodes: pd.DataFrame, path: str | PathLike[str]
) -> None:
    """Draw each subject's influence by condition, for the 30 nodes that differ most clearly.

    Args:
        comparison: What `compare_conditions` returns.
        nodes: What `subject_influence` returns.
        path: A .png, .pdf or .svg file.

    >>> from linkbench.dependency import compare_conditions, subject_influence
    >>> nodes = subject_influence("simulated-patients", "subject", "condition")
    >>> plot_conditions(compare_conditions(nodes), nodes, "groups.png")  # doctest: +SKIP
    """
    from matplotlib.figure import Figure

    from linkbench.support import drawing

    shown = comparison[:_COMPARED_NODES]
    nodes = nodes.assign(row=pd.Index(shown["node"]).get_indexer(nodes["node"])).query("row >= 0")
    with drawing.styled():
        figure = Figure(figsize=(7, 1.2 + 0.36 * len(shown)), layout="constrained")
        axes = figure.add_subplot(xlabel="Influence: a dot for each subject, a bar for the mean")
        conditions = two_conditions(nodes["condition"])
        for condition, offset, colour in zip(
            conditions, (-0.17, 0.17), drawing.COLOURS, strict=False
        ):
            own = nodes[nodes["condition"] == condition]
            dots: dict = {"ms": 4, "mew": 0, "alpha": 0.6, "c": colour, "label": f" {condition}"}
            axes.plot(own["influence"], own["row"] + offset, "o", **dots)
            means = own.groupby("row")["influence"].mean()
            axes.plot(means, means.index + offset, "|", ms=11, mew=2, c=colour)
        labels = [f"{x.node}  (q = {x.q:.2g})" for x in shown.itertuples()]
        axes.set_yticks(range(len(shown)), labels)
        for label, q in zip(axes.get_yticklabels(), shown["q"], strict=True):
            label.set_fontweight("bold" if q <= LEVEL else "normal")
        axes.invert_yaxis()
        figure.legend(loc="outside upper right", ncols=2)
        drawing.save(figure, path)


def _draw_lines(axes: "Axes", lines: pd.DataFrame, colours: list[str]) -> None:
    """Draw the columns with the highest means in colour, over all the others in grey."""
    from matplotlib.collections import LineCollection

    order = lines.mean().sort_values(ascending=False, kind="stable").index
    others = [np.column_stack([lines.index, lines[name]]) for name in order[len(colours) :]]
    axes.add_collection(LineCollection(others, colors="#d4d4d4", lw=0.5, zorder=1))
    for name, colour in zip(order, colours, strict=False):
        axes.plot(lines[name], ".-" if len(lines) <= 40 else "-", c=colour, label=f" {name}")
    axes.legend(loc="upper left", bbox_to_anchor=(1, 1))
