"""Figures of a metric against each parameter that was tuned."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import product
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from linkbench.methods import BUILT_IN
from linkbench.methods.contract import label
from linkbench.reporting.document import Picture, picture
from linkbench.reporting.panels import log_scale, method_styles, panels
from linkbench.reporting.results import Results, method_title, metric_title, parameter_title
from linkbench.reporting.summaries import tuned_methods, varied
from linkbench.support.files import file_stem

MOST_LINES = 6  # for the values of a method's other parameters. With more, only the best is drawn
_BARS = 0.2  # the share of a panel's height that shows the numbers of splits
_BASELINE: dict[str, Any] = {"color": "#777777", "linewidth": 0.8, "linestyle": "--"}


@dataclass(frozen=True)
class Curve:
    """A method's metric along one parameter, with any others held fixed."""

    label: str
    colour: Any
    values: list[Any]  # of the parameter
    means: np.ndarray
    splits: np.ndarray  # how many lie behind each mean
    complete: np.ndarray  # whether those are all the splits
    chosen: tuple[int, float] | None  # the index of the chosen value, and the height of its mark


@dataclass(frozen=True)
class Panel:
    """The curves of a network or a group, and the best mean of its untuned methods."""

    title: str
    curves: list[Curve]
    baseline: float | None


def sensitivity(results: Results, metric: str) -> Iterator[Picture]:
    """A figure for each parameter. Built-in methods share one if it is their only parameter."""
    figures: dict[str, tuple[str, list[str]]] = {}
    for method, column in tuned_methods(results).items():
        for parameter in varied(column):
            shared = method not in results.own and len(varied(column)) == 1
            words = (metric, parameter) if shared else (metric, method, parameter)
            name = file_stem("-".join(words).lower())
            figures.setdefault(name, (parameter, []))[1].append(method)
    for name, (parameter, methods) in figures.items():
        if found := curve_panels(results, metric, methods, parameter):
            caption = " ".join(_caption(results, metric, methods, parameter, found))
            yield picture(name, _figure(results, metric, parameter, found), caption)


def curve_panels(results: Results, metric: str, methods: list[str], parameter: str) -> list[Panel]:
    """A panel for each network, or each group of many, on which one of the methods has a curve."""
    found = []
    for title, members in results.parts():
        curves = [x for name in methods for x in _curves(results, metric, members, name, parameter)]
        untuned = []
        if results.settings.tuning == "probe" and not results.by_group:
            cells = results.row(results.records[members[0]], metric).values()
            untuned = [cell.mean for cell in cells if not cell.curve]
        if curves:
            found.append(Panel(title, curves, max(untuned, default=None)))
    return found


def _curves(
    results: Results, metric: str, members: Sequence[int], method: str, parameter: str
) -> Iterator[Curve]:
    """A method's curves on one network, or their mean over the graphs of a group."""
    found = [
        (results.graphs[at], results.records[at], cell)
        for at in members
        if (cell := results.row(results.records[at], metric).get(method)) and cell.curve
    ]
    if not found:
        return
    graphs, records, cells = zip(*found, strict=True)
    forms, column = Counter(graphs), records[0].methods[method]
    average = partial(np.average, axis=0, weights=[1 / forms[graph] for graph in graphs])
    means = average([cell.curve for cell in cells])
    splits = np.array(
        [x.curve_splits or [record.methods[method].swept] * len(means) for _, record, x in found]
    )
    complete = (splits == [[record.splits] for record in records]).all(axis=0)

    parameters = column.parameters
    grid = [dict(zip(parameters, x, strict=True)) for x in product(*parameters.values())]
    chosen = {label(setting): at for at, setting in enumerate(grid)}.get(cells[0].setting)
    chosen = None if results.by_group else chosen
    # A row of grid indices for each setting of the other parameters.
    lines = np.arange(len(grid)).reshape([len(values) for values in parameters.values()])
    lines = np.moveaxis(lines, list(parameters).index(parameter), -1)
    lines = lines.reshape(-1, len(parameters[parameter]))
    if len(lines) > MOST_LINES:
        lines = lines[(lines == (np.argmax(means) if chosen is None else chosen)).any(axis=1)]
    for at, line in enumerate(lines):
        name, colour, mark = method_title(method), method_styles(results)[method]["color"], None
        if len(lines) > 1:
            others = (x for x in varied(column) if x != parameter)
            name = ", ".join(f"{parameter_title(x)} = {grid[line[0]][x]}" for x in others)
            colour = colormaps["viridis"](0.85 * at / (len(lines) - 1))
        if chosen is not None and chosen in line:
            height = cells[0].mean if results.settings.tuning == "probe" else means[chosen]
            mark = line.tolist().index(chosen), height
        counts = average(splits)[line].round()
        yield Curve(name, colour, parameters[parameter], means[line], counts, complete[line], mark)


def _figure(results: Results, metric: str, parameter: str, found: list[Panel]) -> Figure:
    curves = [curve for panel in found for curve in panel.curves]
    legend = {curve.label: {"color": curve.colour} for curve in curves}
    counts = _split_range(found) if _some_on_fewer(found) else None
    if counts:
        legend["On fewer splits"] = {"color": "#555555", "linestyle": ":", "linewidth": 1}
        legend["Number of splits"] = {"color": "#555555", "alpha": 0.3, "linewidth": 5}
    if any(panel.baseline is not None for panel in found):
        legend["Best untuned"] = _BASELINE
    y_label = metric_title(metric) + " (validation)" * (results.settings.tuning != "probe")
    titles = [panel.title for panel in found]
    figure, all_axes = panels(titles, parameter_title(parameter), y_label, list(legend.items()))
    values = list({repr(x): x for curve in curves for x in curve.values}.values())
    for axes, panel in zip(all_axes, found, strict=True):
        places = _x_axis(axes, values)
        for curve in panel.curves:
            x = np.array([places[repr(value)] for value in curve.values])
            _draw(axes, x, curve, counts[-1] if counts else None)
        if panel.baseline is not None:
            axes.axhline(panel.baseline, **_BASELINE)
        if counts:  # make room for the bars, and label them
            text = "–".join(map(str, _split_range([panel])))
            axes.text(
                0.98, 0.02, text, fontsize=6, ha="right", va="bottom", transform=axes.transAxes
            )
            low, high = axes.get_ylim()
            axes.set_yticks([y for y in axes.get_yticks() if low <= y <= high])
            axes.set_ylim(high - (high - low) / (1 - _BARS), high)
    return figure


def _x_axis(axes: Axes, values: list[Any]) -> dict[str, float]:
    """Set the axis up for a parameter's values, and return their places by their `repr`."""
    numeric = all(type(value) in (int, float) for value in values)
    places = np.array(values if numeric else range(len(values)), dtype=float)
    if numeric and places.min() > 0 and places.max() / places.min() >= 100:
        log_scale(axes, 3)
    elif not numeric or len(values) <= 3:
        axes.set_xticks(places, map(str, values))
    axes.update_datalim(np.c_[places, places], updatey=False)  # the same in every panel
    return dict(zip(map(repr, values), places, strict=True))


def _draw(axes: Axes, x: np.ndarray, curve: Curve, most_splits: int | None) -> None:
    """Draw a curve, solid only between means over all the splits, and bars for their numbers."""
    order, colour = np.argsort(x), curve.colour
    dots: dict[str, Any] = {"marker": ".", "markersize": 3} if len(x) <= 12 else {}
    whole = np.where(curve.complete, curve.means, np.nan)
    axes.plot(x[order], whole[order], color=colour, linewidth=1.3, **dots)
    if not curve.complete.all():
        axes.plot(x[order], curve.means[order], ":", color=colour, linewidth=1.2)
    if most_splits:
        heights, foot = 0.9 * _BARS * curve.splits[order] / most_splits, axes.get_xaxis_transform()
        axes.fill_between(
            x[order], heights, step="mid", color=colour, alpha=0.35, linewidth=0, transform=foot
        )
    if curve.chosen:
        at, height = curve.chosen
        axes.plot(x[at], height, "D", color=colour, markersize=3.5, mec="k", mew=0.5, clip_on=False)


def _some_on_fewer(found: list[Panel]) -> bool:
    """Whether some point rests on fewer than all the splits."""
    return not all(curve.complete.all() for panel in found for curve in panel.curves)


def _split_range(found: list[Panel]) -> list[int]:
    """The fewest and the most splits behind a point, or the one number if they are equal."""
    splits = np.concatenate([curve.splits for panel in found for curve in panel.curves])
    return sorted({int(splits.min()), int(splits.max())})


def _caption(
    results: Results, metric: str, methods: list[str], parameter: str, found: list[Panel]
) -> Iterator[str]:
    on_probe, tuned = results.settings.tuning == "probe", tuned_methods(results)
    yield (
        f"{metric_title(metric)} of {' and '.join(map(method_title, methods))} against "
        f"{parameter_title(parameter)}, on the {'probe' if on_probe else 'validation'} links."
    )
    parameters = tuned[methods[0]].parameters
    if math.prod(map(len, parameters.values())) > MOST_LINES * len(parameters[parameter]):
        yield "The other parameters are at their best values."
    if results.by_group:
        yield "Each line is the mean over a group's graphs."
    elif not on_probe:
        yield "A diamond marks the setting most often chosen."
    else:
        yield "A diamond marks the chosen setting, and the mean that the table gives."
        originals = (BUILT_IN.get(tuned[name].identity.split()[0]) for name in methods)
        if any(method and method.rough_fit for method in originals):
            yield "The lines come from rough solves, so they may miss it."
    if _some_on_fewer(found):
        yield (
            f"Bars show how many splits lie behind each point{', on average' * results.by_group}, "
            "and the numbers beside them give the range. "
            "Dotted points are means over only the first splits. They are noisier, and a step "
            "between points on different numbers of splits may be due to the splits alone."
        )
    elif not on_probe and any(tuned[name].raced for name in methods):
        yield "The values were raced within each split, so worse ones rest on fewer inner splits."
