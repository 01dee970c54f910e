"""What the report's figures share: their widths, a grid of panels, and each method's look."""

import math
import textwrap
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.gridspec import GridSpec
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from linkbench.reporting.results import Results
from linkbench.support.drawing import COLOURS

COLUMN, PAGE = 3.3, 6.6  # inches, in a two-column article
_OWN = "#000000"
_MARKERS = "os^Dv"
_LETTER = 0.068  # inches, in a legend or a title


def method_styles(results: Results, **changes: Any) -> dict[str, dict[str, Any]]:
    """A colour and a marker for each method, as options for `plot`.

    The paper's methods keep theirs from one report to the next, and the user's first plug-in is a
    black star.
    """
    usual, own = ["mpd", "lr", "spm", "cn", "aa", "ra"], results.own[:1]
    others = [name for name in results.methods if name not in usual + own]
    # The others take the places of absent ones, before any colour is used twice.
    order = [others.pop(0) if others and x not in results.methods else x for x in usual] + others
    colours = [colour for colour in COLOURS if colour != _OWN]
    styles = {
        name: {"color": colours[at % len(colours)], "marker": _MARKERS[at % 5], "markersize": 3.5}
        for at, name in enumerate(order)
    }
    styles |= {name: {"color": _OWN, "marker": "*", "markersize": 7, "zorder": 3} for name in own}
    return {name: style | changes for name, style in styles.items()}


def panels(
    titles: Sequence[str],
    x_label: str,
    y_label: str,
    legend: Sequence[tuple[str, dict[str, Any]]],
) -> tuple[Figure, list[Axes]]:
    """A figure with a panel for each title, under a legend of labels and their lines' styles.

    One panel is a column wide, and more are a page wide. Only the lowest panels number their x
    axes, so those in a column must be given the same. Margins are set in inches, as fitting them to
    the labels would take most of a report's time.
    """
    count = len(titles)
    across = count if count <= 4 else 3 if count in (5, 6, 9) else 4 if count <= 20 else 6
    down = math.ceil(count / across)
    width = COLUMN if count == 1 and len(legend) <= 12 else PAGE
    columns = _legend_columns([label for label, _ in legend], width)
    size = 8 if across <= 4 else 7
    letters = int((width - 0.4) / across / _LETTER * 8 / size)
    wrapped = [textwrap.wrap(x, letters, max_lines=2, placeholder="…") for x in titles]
    title = 0.07 + 0.13 * max(map(len, wrapped))
    panel, gap = min(0.6 * (width - 0.4) / across, 2.2), title + 0.08
    top, bottom = 0.1 + 0.16 * math.ceil(len(legend) / columns) + title, 0.45
    height = max(top + down * panel + (down - 1) * gap + bottom, 2)

    figure = Figure(figsize=(width, height))
    margins = {"left": 0.6 / width, "right": 1 - 0.2 / width, "wspace": 0.085 * across}
    margins |= {"top": 1 - top / height, "bottom": bottom / height, "hspace": gap / panel}
    grid = GridSpec(down, across, figure, **margins)
    for at, lines in enumerate(wrapped):
        axes = figure.add_subplot(grid[at])
        axes.set_title("\n".join(lines), fontsize=size, y=1, pad=4)
        axes.tick_params(labelsize=size - 1, length=2, pad=2, labelbottom=at + across >= count)
        axes.xaxis.set_major_locator(MaxNLocator(3 if across > 3 else 5, steps=[1, 2, 5, 10]))
        axes.yaxis.set_major_locator(MaxNLocator(4 if across > 3 else 6, steps=[1, 2, 5, 10]))
        axes.ticklabel_format(useOffset=False)
        for axis in (axes.xaxis, axes.yaxis):  # or each is measured, to place a label it lacks
            axis.set_label_coords(0, 0)
    # The space keeps matplotlib from hiding a label that starts with an underscore.
    figure.legend(
        [Line2D([], [], **style) for _, style in legend],
        [f" {label}" for label, _ in legend],
        loc="upper center",
        ncols=columns,
        fontsize=8,
        borderaxespad=0,
        columnspacing=1,
        handlelength=1.5,
        handletextpad=0.2,
        labelspacing=0.3,
    )
    figure.supxlabel(x_label, x=(width + 0.4) / 2 / width, y=0.05 / height, fontsize=9)
    figure.supylabel(y_label, x=0.03 / width, y=(height - top + bottom) / 2 / height, fontsize=9)
    return figure, figure.axes


def _legend_columns(labels: Sequence[str], inches: float) -> int:
    """The most columns that fit. Matplotlib fills them one after another."""
    widths = 0.36 + _LETTER * np.array([len(label) for label in labels])
    fitting = (
        count
        for count in range(len(labels), 0, -1)
        if sum(map(max, np.array_split(widths, count))) <= inches
    )
    return next(fitting, 1)


def log_scale(axes: Axes, ticks: int) -> None:
    """Make the x axis logarithmic, with about so many plain numbers on it."""
    axes.set_xscale("log")
    axes.xaxis.get_major_locator().set_params(numticks=ticks)  # type: ignore[call-arg]
    axes.xaxis.set_major_formatter("{x:g}")
    axes.minorticks_off()
