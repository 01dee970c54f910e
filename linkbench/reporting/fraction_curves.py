"""The report on a run with several probe fractions: each metric as a curve over them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from linkbench.reporting import figures
from linkbench.reporting.comparisons import Subset, counting, subsets
from linkbench.reporting.document import Block, Heading, Link, Table, picture
from linkbench.reporting.results import Results, method_title, metric_title
from linkbench.reporting.sections import meaning, protocol
from linkbench.reporting.summaries import methods_row, numbers
from linkbench.support.markup import Grid


@dataclass(frozen=True, eq=False)
class FractionCurves:
    """One metric over the probe fractions.

    A method counts on a network only if it ran there at every fraction, so that all the points of
    a curve are means over the same graphs.
    """

    parts: Sequence[Results]
    metric: str

    def subsets(self, among: Sequence[int] | None = None) -> list[Subset]:
        known = sum(means.isna() for means in self._tables["mean"].values()) == 0
        return subsets(self.parts[0], known, among)

    def curve(self, subset: Subset, what: str = "mean") -> pd.DataFrame:
        """A row for each fraction and a column for each method: its `mean` or its `stderr`."""
        tables = self._tables[what].items()
        return pd.DataFrame({fraction: subset.by_graph(x).mean() for fraction, x in tables}).T

    def table(self) -> pd.DataFrame:
        """The rows of the CSV file."""
        rows = [
            (subset.name, subset.size, fraction, method, mean)
            for subset in self.subsets()
            for (fraction, method), mean in self.curve(subset).stack().items()
        ]
        return pd.DataFrame(rows, columns=["subset", "graphs", "probe_fraction", "method", "mean"])

    @cached_property
    def _tables(self) -> dict[str, dict[float, pd.DataFrame]]:
        """The means and the errors at each fraction, on the first part's networks and methods."""
        first = self.parts[0]
        names = [record.network for record in first.records]
        return {
            what: {
                x.settings.probe_fraction: x.means(self.metric, what).reindex(
                    index=names, columns=first.methods
                )
                for x in self.parts
            }
            for what in ("mean", "stderr")
        }


def fraction_blocks(parts: Mapping[str, Results]) -> Iterator[Block]:
    """The report, from each fraction's results by the relative path of their folder."""
    results = list(parts.values())
    yield (
        "A growing share of each network's links, the probe fraction, was hidden, and each method "
        "was measured by how high it ranked them. Each fraction has a full report of its own."
    )
    for path, part in parts.items():
        yield Link(f"Probe fraction {part.settings.probe_fraction:g}", f"{path}/report.html")
    for metric in results[0].metrics:
        yield Heading(metric_title(metric), 2)
        yield from _curves(FractionCurves(results, metric))


def _curves(curves: FractionCurves) -> Iterator[Block]:
    results, metric, found = curves.parts[0], curves.metric, curves.subsets()
    if not found:
        yield "No method has this metric at every probe fraction."
        return
    how = protocol(curves.parts, metric)
    yield f"{meaning(metric)} {how}"
    name, counts = f"{metric_title(metric)} against the probe fraction", counting(results, found)
    means = [(subset.title("Mean"), curves.curve(subset), None) for subset in found]
    figure = figures.against_fraction(results, metric, means)
    yield picture(f"{metric}-fractions", figure, f"{name}, as a mean over graphs. {counts}")
    rows = [
        methods_row(subset.title(f"{fraction:g}"), numbers(row), results.methods)
        for subset in found
        for fraction, row in curves.curve(subset).iterrows()
    ]
    grid = Grid(["Probe fraction", *map(method_title, results.methods)], rows)
    caption = f"{name}: the mean over graphs, with the best in bold. {counts}"
    yield Table(f"{metric}-fractions", grid, caption, how)

    panels = [
        (x.title(title), curves.curve(x), None)
        if results.by_group
        else (title, curves.curve(x), curves.curve(x, "stderr"))
        for title, members in results.parts()
        for x in curves.subsets(members)
    ]
    if len(results.parts()) > 1:
        noun = results.part_noun.lower()
        caption = f"{name}, by {noun}. " + (
            counts if results.by_group else "Bars are standard errors."
        )
        figure = figures.against_fraction(results, metric, panels)
        yield picture(f"{metric}-fractions-by-{noun}", figure, caption)
