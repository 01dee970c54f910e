"""The tables of a report: means with their errors and marks, groups, wins, settings and times."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence

import numpy as np
import pandas as pd

from linkbench.methods import BUILT_IN
from linkbench.reporting.comparisons import OUTCOMES, Comparison, counting, subsets
from linkbench.reporting.records import Column
from linkbench.reporting.results import ALL, Results, method_title, metric_title, parameter_title
from linkbench.reporting.tables import markdown_section
from linkbench.support.errors import some
from linkbench.support.markup import ABSENT, Grid, Value

AHEAD, LEVEL_WITH_BEST = "*", "†"
Row = list[str | Value]


def methods_row(title: str, cells: Mapping[str, str | Value], methods: Sequence[str]) -> Row:
    """A row with a cell for each method, and a dash for any that has none."""
    return [title, *(cells.get(name, ABSENT) for name in methods)]


def numbers(
    values: pd.Series, digits: str = "{:z.3f}", best: Callable[[Iterable[float]], float] = max
) -> dict[str, Value]:
    """Each method's number. If there are several, those that print as the best are bold."""
    top = digits.format(best(values)) if len(values) > 1 else None
    texts = {name: digits.format(value) for name, value in values.items()}
    return {name: Value(text, bold=text == top) for name, text in texts.items()}


def overview_grid(comparisons: Sequence[Comparison]) -> Grid:
    """What each method is, and its mean by each metric."""
    results = comparisons[0].results
    columns = {
        subset.title(metric_title(x.metric)): numbers(x.standings(subset)["mean"])
        for x in comparisons
        for subset in x.subsets()
    }
    rows = [
        [method_title(name), _what(results, name), *(x.get(name, ABSENT) for x in columns.values())]
        for name in results.methods
    ]
    return Grid(["Method", "What it is", *columns], rows, names=2)


def results_grid(comparison: Comparison) -> Grid:
    """Each network's means ± standard errors with marks, and under them the means and ranks."""
    results, methods = comparison.results, comparison.results.methods
    rows, totals = [], []
    for record, verdicts in zip(results.records, comparison.verdicts, strict=True):
        cells = results.row(record, comparison.metric)
        marks = _marks({name: x.mean for name, x in cells.items()}, methods, verdicts)
        top = max((round(cell.mean, 3) for cell in cells.values()), default=None)
        shown = {
            name: Value(
                f"{cell.mean:z.3f}",
                f"±{cell.stderr:.3f}" if record.splits > 1 else "",
                marks.get(name, ""),
                bold=len(cells) > 1 and round(cell.mean, 3) == top,
            )
            for name, cell in cells.items()
        }
        rows.append(methods_row(results.title(record), shown, methods))
    for subset in comparison.subsets() if len(rows) > 1 else ():
        standings = comparison.standings(subset)
        totals.append(methods_row(subset.title("Mean"), numbers(standings["mean"]), methods))
        if len(subset.methods) > 1:
            ranks = numbers(standings["rank"], "{:.2f}", min)
            totals.append(methods_row(subset.title("Rank"), ranks, methods))
    return Grid(["Network", *map(method_title, methods)], rows + totals, totals=len(totals))


def groups_grid(comparison: Comparison) -> Grid:
    """Each group's means, with the win rates in brackets."""
    methods, rows = comparison.results.methods, []
    for group, subset in comparison.grouped():
        standings = comparison.standings(subset)
        rates = standings["win_rate"].map("({:.0%})".format) if len(standings) > 1 else {}
        cells = {
            name: Value(x.number, rates.get(name, ""), bold=x.bold)
            for name, x in numbers(standings["mean"]).items()
        }
        rows.append(methods_row(subset.title(group), cells, methods))
    return Grid(["Group", *map(method_title, methods)], rows, totals=len(comparison.subsets()))


def groups_caption(comparison: Comparison) -> str:
    return (
        f"{metric_title(comparison.metric)} by group: the mean, with the best in bold, and the win "
        "rate, which is the share of graphs on which a method has the highest mean. A tie is a win "
        f"for each. {counting(comparison.results, comparison.subsets())}"
    )


def groups_markdown(results: Results, metric: str) -> str:
    """What `run` prints in place of a table with a row for each of many networks."""
    comparison = Comparison(results, metric)
    caption = f"{groups_caption(comparison)} {results.caption(metric, brackets=False)}"
    return markdown_section(metric, groups_grid(comparison), caption)


def wins_grid(comparison: Comparison, rows: Sequence[str]) -> Grid:
    """The wins/ties/losses of some methods against each of the others."""
    counts = comparison.wins[OUTCOMES[:3]]
    texts = {
        pair: "/".join(map(str, x)) if x.any() else ABSENT
        for pair, x in zip(counts.index, counts.to_numpy(), strict=True)
    }
    others = [name for name in comparison.results.methods if list(rows) != [name]]
    cells = [[method_title(one), *(texts.get((one, x), "") for x in others)] for one in rows]
    if len(rows) == 1:
        pairs = zip(map(method_title, others), cells[0][1:], strict=True)
        return Grid([f"{cells[0][0]} against", "Wins/ties/losses"], list(pairs))
    return Grid(["Method", *(f"vs {method_title(name)}" for name in others)], cells)


def tuned_methods(results: Results) -> dict[str, Column]:
    """A column of each method that had settings to choose between."""
    columns = {name: x for record in results.records for name, x in record.methods.items()}
    return {
        name: columns[name] for name in results.methods if name in columns and varied(columns[name])
    }


def varied(column: Column) -> list[str]:
    """The parameters that had more than one value."""
    return [name for name, values in column.parameters.items() if len(values) > 1]


def settings_grid(results: Results, metric: str) -> Grid:
    """The setting chosen for each tuned method on each network, or most often in each group."""
    methods, rows = list(tuned_methods(results)), []
    for title, members in results.parts():
        cells = [results.row(results.records[at], metric) for at in members]
        counts = {name: Counter(x[name].setting for x in cells if name in x) for name in methods}
        usual = {name: count.most_common(1)[0][0] for name, count in counts.items() if count}
        rows.append(methods_row(title, usual, methods))
    return Grid([results.part_noun, *map(method_title, methods)], rows)


def parameters_text(column: Column) -> str:
    """Such as 'λ from 0.01 to 0.39 (39 values), depth in {2, 3}, rate = 0.1'."""
    parts = []
    for name, values in column.parameters.items():
        if len(values) == 1:
            span = f"= {values[0]}"
        elif len(values) > 5 and all(isinstance(x, int | float) for x in values):
            span = f"from {min(values):g} to {max(values):g} ({len(values)} values)"
        else:
            span = f"in {{{some(values)}}}"
        parts.append(f"{parameter_title(name)} {span}")
    return ", ".join(parts)


def times_grid(results: Results, seconds: pd.DataFrame) -> Grid:
    """Seconds on each network, or their mean in each group, and under them the mean of all."""
    methods, known = results.methods, seconds.notna()

    def means(start: str, among: Sequence[int] | None = None) -> list[Row]:
        return [
            methods_row(x.title(start), _seconds(x.by_graph(seconds).mean()), methods)
            for x in subsets(results, known, among)
        ]

    if results.by_group:
        groups = results.groups if len(results.groups) > 1 else {}
        rows = [row for name, members in groups.items() for row in means(name, members)]
    else:
        rows = [
            methods_row(results.title(record), _seconds(row.dropna()), methods)
            for record, (_, row) in zip(results.records, seconds.iterrows(), strict=True)
        ]
    totals = means(ALL if results.by_group else "Mean") if len(seconds) > 1 else []
    return Grid([results.part_noun, *map(method_title, methods)], rows + totals, totals=len(totals))


def sizes_grid(results: Results) -> Grid:
    """How many networks each group has, and their median size with its range."""
    rows: list[Row] = []
    for title, members in results.parts():
        described = pd.DataFrame([results.records[at].statistics for at in members])
        sizes = [
            Value(f"{x.median():,.0f}", f"({x.min():,}–{x.max():,})")
            for x in (described["nodes"], described["links"])
        ]
        rows.append([title, f"{len(members):,}", f"{described['directed'].sum():,}", *sizes])
    return Grid(["Group", "Networks", "Directed", "Nodes", "Links"], rows)


def _marks(means: dict[str, float], methods: list[str], verdicts: np.ndarray) -> dict[str, str]:
    """Mark those that are not significantly behind the best, or the best if there are none."""
    if len(means) < 2 or np.isnan(verdicts).all():
        return {}
    best = max(means, key=means.__getitem__)
    against = zip(methods, verdicts[methods.index(best)], strict=True)
    level = [name for name, verdict in against if verdict == 0 and name != best]
    return dict.fromkeys(level, LEVEL_WITH_BEST) or {best: AHEAD}


def _seconds(values: pd.Series) -> dict[str, str]:
    """To two significant digits, or whole."""
    return {
        name: f"{x:,.0f}" if x >= 10 else np.format_float_positional(float(f"{x:.2g}"), trim="-")
        for name, x in values.items()
    }


def _what(results: Results, name: str) -> str:
    if name in BUILT_IN:
        return BUILT_IN[name].summary
    column = next((x.methods[name] for x in results.records if name in x.methods), None)
    if column is None:
        return ""
    what = "Your plug-in" if name in results.own else method_title(column.identity.split()[0])
    return what + (f", with {parameters_text(column)}" if column.parameters else "")
