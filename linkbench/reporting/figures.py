"""The figures that compare methods: by rank, by CPU time, by probe fraction, and with a paper."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from linkbench.reporting.panels import COLUMN, PAGE, log_scale, method_styles, panels
from linkbench.reporting.published import TOLERANCE
from linkbench.reporting.results import Results, method_title, metric_title
from linkbench.reporting.significance import graphs_needed, indistinct_runs, mean_ranks
from linkbench.support.drawing import COLOURS

_LEAST_SECONDS = 1e-5  # a time that was rounded to 0 is drawn here


def critical_difference(means: pd.DataFrame, title: str, own: Sequence[str]) -> Figure:
    """Methods on an axis of mean rank, with bars that join those that cannot be told apart.

    With too few graphs for any test to be significant, a note takes the place of the bars.
    """
    ranks, testable = mean_ranks(means), len(means) >= graphs_needed(means.shape[1])
    runs = indistinct_runs(means) if testable else []
    labels = [f" {method_title(name)} ({rank:.2f}) " for name, rank in ranks.items()]
    count, half = len(ranks), math.ceil(len(ranks) / 2)
    before, after = (0.05 + 0.068 * max(map(len, x)) for x in (labels[:half], labels[half:]))
    width = max(COLUMN if count <= 8 else PAGE, before + after + 0.15 * min(count, 24))
    depth, top = 0.6 + 0.45 * len(runs), 0.45 if testable else 0.6
    height = top + 0.17 * (depth + half)
    figure = Figure(figsize=(width, height))
    axes = figure.add_axes((before / width, 0, 1 - (before + after) / width, 1 - top / height))
    for at, (name, rank) in enumerate(ranks.items()):
        left = at < half
        y, x = -depth - (at if left else count - 1 - at) - 0.4, 0.95 if left else count + 0.05
        axes.plot([rank, rank, x], [0, y, y], c="#555555", lw=0.7, clip_on=False)
        side, weight = "right" if left else "left", "bold" if name in own else "normal"
        axes.text(x, y, labels[at], ha=side, va="center", fontsize=8, weight=weight)
    for at, run in enumerate(runs):
        span = ranks.iloc[list(run)] + np.array([-0.04, 0.04])
        axes.plot(span, [-0.5 - 0.45 * at] * 2, c=COLOURS[0], lw=2.5, clip_on=False)
    ticks = range(1, count + 1, math.ceil(count / 24))
    axes.set(xlim=(1, count), ylim=(-depth - half, 0), xticks=ticks, yticks=[])
    note = "" if testable else "\nToo few graphs to test the differences"
    figure.suptitle(title + note, fontsize=8, y=1 - 0.04 / height)
    axes.xaxis.tick_top()
    axes.tick_params(labelsize=7, length=2, pad=2)
    axes.spines[["left", "bottom"]].set_visible(False)
    axes.spines["top"].set_visible(True)
    return figure


def against_time(results: Results, metric: str, points: Mapping[str, pd.DataFrame]) -> Figure:
    """A panel for each title in `points`, whose rows are methods with `seconds` and a `mean`."""
    styles = method_styles(results, linestyle="")
    for style in styles.values():
        style["markersize"] *= 1.5
    shown = [name for name in results.methods if any(name in x.index for x in points.values())]
    legend = [(method_title(name), styles[name]) for name in shown]
    figure, all_axes = panels(list(points), "CPU seconds for a split", metric_title(metric), legend)
    times = pd.concat(points.values())["seconds"].clip(lower=_LEAST_SECONDS)
    low, high = np.log10([times.min() / 1.2, times.max() * 1.2])
    for axes, table in zip(all_axes, points.values(), strict=True):
        table = table.sort_values("seconds")
        seconds = table["seconds"].clip(lower=_LEAST_SECONDS)
        axes.step(seconds, table["mean"].cummax(), where="post", color="#bbbbbb", linewidth=0.8)
        for name in table.index:
            axes.plot(seconds[name], table.at[name, "mean"], **styles[name], clip_on=False)
        log_scale(axes, 5)
        axes.set_xlim(10.0 ** math.floor(low), 10.0 ** math.ceil(high))
        axes.margins(y=0.1)
    return figure


def against_fraction(
    results: Results, metric: str, curves: Sequence[tuple[str, pd.DataFrame, pd.DataFrame | None]]
) -> Figure:
    """A panel for each title, with means and errors whose rows are fractions."""
    styles = method_styles(results, linewidth=1)
    shown = [name for name in results.methods if any(name in means for _, means, _ in curves)]
    legend = [(method_title(name), styles[name]) for name in shown]
    titles = [title for title, _, _ in curves]
    figure, all_axes = panels(titles, "Probe fraction", metric_title(metric), legend)
    for axes, (_, means, errors) in zip(all_axes, curves, strict=True):
        for name, y in means.items():
            axes.plot(means.index, y.to_numpy(), **styles[name])
        if errors is not None:
            low, high = ((means + sign * errors).to_numpy().ravel() for sign in (-1, 1))
            colours = [styles[name]["color"] for name in means]
            axes.vlines(means.index.repeat(means.shape[1]), low, high, colours, linewidth=0.7)
        if len(means) <= 5:
            axes.set_xticks(means.index, [f"{x:g}" for x in means.index])
    return figure


def against_published(results: Results, cells: pd.DataFrame) -> Figure:
    """Our value against the published one, with the band within which they agree."""
    styles = method_styles(results, linestyle="", markersize=2.5)
    legend = [(method_title(name), styles[name]) for name in cells["method"].unique()]
    what = " or ".join(map(metric_title, cells["metric"].unique()))
    figure, (axes,) = panels([""], f"Published {what}", f"{what} here", legend)
    values = cells[["ours", "theirs"]].to_numpy()
    ends = np.array([values.min() - 0.03, values.max() + 0.03])
    axes.fill_between(ends, ends - TOLERANCE, ends + TOLERANCE, color="#e8e8e8")
    axes.plot(ends, ends, c="#999999", lw=0.7)
    for name, group in cells.groupby("method", sort=False):
        axes.plot(group["theirs"], group["ours"], **styles[name])
    axes.set(xlim=ends, ylim=ends)
    return figure
