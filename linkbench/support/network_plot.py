"""Draw a network: nodes by colour and size, edges by style, labels and a legend."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import product
from os import PathLike
from textwrap import fill

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from linkbench.support import drawing
from linkbench.support.errors import LinkbenchError
from linkbench.support.network_layout import label_positions, node_positions

MAX_NODES, MAX_EDGES = 2_000, 20_000
MOST_LABELS = 70
_COLOURS = [colour for colour in drawing.COLOURS if colour != "#F0E442"]  # too pale for a line
_LOOKS = [(colour, marker) for marker, colour in product("osD", _COLOURS)]
_BEND = 0.16
_MARGIN = 36  # every length here is in points
_LONGEST_LABEL = 32


@dataclass(frozen=True)
class EdgeStyle:
    """How one kind of edge is drawn. Without a colour, each edge takes that of its source."""

    colour: str | None = "#9a9a9a"
    width: float = 1.0
    line: str = "solid"  # or "dashed", "dotted"
    opacity: float = 0.6


def check_size(nodes: int, edges: int, cure: str = "") -> None:
    """Refuse a network that is empty or too large to draw. `cure` ends the message."""
    if not 0 < nodes <= MAX_NODES or edges > MAX_EDGES:
        raise LinkbenchError(
            f"a plot takes from 1 to {MAX_NODES:,} nodes and up to {MAX_EDGES:,} edges, and there "
            f"are {nodes:,} and {edges:,}. {cure}".strip()
        )


def plot_network(
    nodes: pd.DataFrame,
    edges: pd.DataFrame,
    directed: bool,
    path: str | PathLike[str],
    *,
    title: str = "",
    styles: Mapping[str, EdgeStyle] | None = None,
) -> None:
    """Draw a network into a .png, .pdf or .svg file.

    Args:
        nodes: A row for each node, with its name in `node`. The first `MOST_LABELS` are labelled,
            where there is room. Optional columns: `size`, to which a node's area is roughly
            proportional; `group`, which sets its colour; `bold`, which stresses its label.
        edges: A row for each edge, with `source` and `target`. An optional column `style` holds
            keys of `styles`.
        directed: Whether to draw arrowheads.
        path: The file to write.
        title: The text above the network.
        styles: The look of each kind of edge, by its name in the legend. Later kinds are drawn on
            top. The name '' stands for every edge, and needs no column `style`.

    >>> nodes = pd.DataFrame({"node": ["fox", "hare"], "group": ["hunter", "grazer"]})
    >>> edges = pd.DataFrame({"source": ["fox"], "target": ["hare"], "style": ["likely"]})
    >>> likely = EdgeStyle("red", line="dashed")
    >>> plot_network(nodes, edges, True, "web.png", styles={"likely": likely})  # doctest: +SKIP
    """
    drawing.plot_kind(path)
    with drawing.styled():
        drawing.save(network_figure(nodes, edges, directed, title, styles), path)


def network_figure(
    nodes: pd.DataFrame,
    edges: pd.DataFrame,
    directed: bool,
    title: str = "",
    styles: Mapping[str, EdgeStyle] | None = None,
) -> Figure:
    """Return the figure that `plot_network` saves. Call it within `drawing.styled()`."""
    check_size(len(nodes), len(edges))
    names = pd.Index(nodes["node"], tupleize_cols=False)
    ends = np.column_stack([names.get_indexer(edges[end]) for end in ("source", "target")])
    letters = sum(len(_short(str(name))) for name in names[:MOST_LABELS])
    canvas = np.clip(max(48 * len(nodes) ** 0.5, 26 * letters**0.5), 520, 1400) * np.array([1, 0.8])
    radii = _radii(nodes)
    xy = node_positions(ends, radii, canvas)

    page = np.array([(-_MARGIN, -_MARGIN / 2), canvas + np.array([_MARGIN, _MARGIN / 2])])
    figure = Figure(dpi=72)  # so that a pixel measures one point
    FigureCanvasAgg(figure)
    axes = figure.add_axes((0, 0, 1, 1))
    axes.set_axis_off()
    colours, legend = _draw_nodes(axes, nodes, xy, radii)
    thinning = np.clip(16 / max(len(edges), 1) ** 0.45, 0.3, 1)
    curves = _curves(ends, xy, radii)
    for name, style in (styles or {"": EdgeStyle()}).items():
        own = (edges["style"] == name).to_numpy() if name else slice(None)
        colour = style.colour or colours[ends[own, 0]]
        _draw_edges(
            axes, curves[own], colour, replace(style, width=style.width * thinning), directed
        )
        if name:
            line = {"lw": style.width, "ls": style.line, "c": style.colour or "grey"}
            legend.append(Line2D([], [], label=f" {name}", **line))  # type: ignore[arg-type]
    _draw_labels(axes, nodes, xy, radii, curves, page)
    _frame(axes, page, title, legend)
    return figure


def _radii(nodes: pd.DataFrame) -> np.ndarray:
    smallest = np.clip(34 / len(nodes) ** 0.4, 2, 6)
    size = np.asarray(nodes.get("size", np.zeros(len(nodes))), dtype=float)
    size = np.nan_to_num(size).clip(0)
    share = size / (size.max() or 1)
    # If most nodes are nearly the largest, the largest must be smaller.
    growth = min(14**2 - smallest**2, 2.5 * smallest**2 / max(share.mean(), 1e-9))
    return np.sqrt(smallest**2 + growth * share)


def _draw_nodes(
    axes: Axes, nodes: pd.DataFrame, xy: np.ndarray, radii: np.ndarray
) -> tuple[np.ndarray, list[Line2D]]:
    """Draw each group in its own colour and shape. Return the nodes' colours, and the legend."""
    groups = nodes.get("group", pd.Series("", nodes.index)).astype(object)
    groups = groups.map(lambda x: "" if pd.isna(x) else str(x))
    if len(order := groups.value_counts().index) > len(_LOOKS):
        groups = groups.where(groups.isin(order[: len(_LOOKS) - 1]), "(others)")
    colours, legend = np.empty(len(nodes), dtype=object), []
    for group, (colour, marker) in zip(groups.value_counts().index, _LOOKS, strict=False):
        own = (groups == group).to_numpy()
        colours[own] = colour
        area = (2 * radii[own]) ** 2 * (1 if marker == "o" else 0.6)
        x, y = xy[own].T
        axes.scatter(x, y, area, colour, marker=marker, edgecolors="w", lw=0.5, zorder=3)
        if group:
            legend.append(Line2D([], [], lw=0, c=colour, marker=marker, label=f" {_short(group)}"))
    return colours, legend


def _curves(ends: np.ndarray, xy: np.ndarray, radii: np.ndarray) -> np.ndarray:
    """Return points along each edge, from rim to rim: m × 9 × 2.

    Edges bend a little, which parts opposite arcs, and those between nodes that lie in a row.
    """
    source, target = xy[ends[:, 0], None], xy[ends[:, 1], None]
    chord = target - source
    rims = radii[ends] / np.maximum(np.linalg.norm(chord, axis=2), 1)
    t = np.linspace(rims[:, :1], 1 - rims[:, 1:], 9, axis=1)
    return source + t * chord + _BEND * t * (1 - t) * chord[..., ::-1] * (1, -1)


def _draw_edges(
    axes: Axes, curves: np.ndarray, colour: str | np.ndarray, style: EdgeStyle, directed: bool
) -> None:
    """Draw the curves, each with a triangle at its target if they are directed."""
    look: dict = {"colors": colour, "lw": style.width, "ls": style.line, "alpha": style.opacity}
    axes.add_collection(LineCollection(list(curves), zorder=2, **look))
    if directed:
        tip, back = curves[:, -1], curves[:, -2] - curves[:, -1]
        back *= (3.5 + 4 * min(style.width, 1.5)) / (np.linalg.norm(back, axis=1)[:, None] + 1e-9)
        side = back[:, ::-1] * (1, -1) / 3
        heads = np.stack([tip, tip + back + side, tip + back - side], axis=1)
        axes.add_collection(PolyCollection(list(heads), facecolors=colour, lw=0, zorder=2))


def _draw_labels(
    axes: Axes,
    nodes: pd.DataFrame,
    xy: np.ndarray,
    radii: np.ndarray,
    curves: np.ndarray,
    page: np.ndarray,
) -> None:
    """Label the first nodes. A label that has to stand off gets a line to its node."""
    named = nodes[:MOST_LABELS]
    box = {"facecolor": "white", "alpha": 0.8, "pad": 0.8, "edgecolor": "none"}
    look: dict = {"ha": "center", "va": "center", "size": 8.5, "bbox": box, "zorder": 5}
    texts = [
        axes.text(0, 0, _short(name), weight="bold" if bold else "normal", **look)
        for name, bold in zip(named["node"], named.get("bold", [False] * len(named)), strict=True)
    ]
    drawing.fit_fonts(axes.figure)  # type: ignore[arg-type]
    sizes = np.array([text.get_window_extent().size for text in texts]) + 2
    centres = label_positions(sizes, xy, radii, curves.reshape(-1, 2), page)
    for at, (text, centre, half) in enumerate(zip(texts, centres, sizes / 2, strict=True)):
        if np.isnan(centre[0]):
            text.remove()
            continue
        text.set_position(centre)
        nearest = xy[at].clip(centre - half, centre + half)
        if np.linalg.norm(nearest - xy[at]) > radii[at] + 3:
            axes.plot(*np.transpose([xy[at], nearest]), c="black", lw=0.6, zorder=2.5)


def _frame(axes: Axes, page: np.ndarray, title: str, entries: list[Line2D]) -> None:
    """Add the title and the legend, and size the figure so that a unit of the axes is a point."""
    (left, bottom), (right, top) = page
    title = fill(title, int((right - left) / 6))
    axes.text((left + right) / 2, top + 4, title, ha="center", va="bottom", size=10)
    if entries:
        legend = axes.legend(
            handles=entries,
            loc="upper left",
            bbox_to_anchor=(right, top),
            bbox_transform=axes.transData,
        )
        drawing.fit_fonts(axes.figure)  # type: ignore[arg-type]
        width, height = np.add(legend.get_window_extent().size, 12)
        right, bottom = right + width, min(bottom, top - height)
    top += 12 * title.count("\n") + 24
    axes.set(xlim=(left, right), ylim=(bottom, top))
    axes.figure.set_size_inches((right - left) / 72, (top - bottom) / 72)  # type: ignore[union-attr]


def _short(name: object) -> str:
    text = " ".join(str(name).split())
    return text if len(text) <= _LONGEST_LABEL else text[: _LONGEST_LABEL - 1] + "…"
