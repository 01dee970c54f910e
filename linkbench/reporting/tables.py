"""The tables of a run, in the paper's layout."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from linkbench.files import write_whole
from linkbench.markup import Bold, Grid, csv_text, markdown_text
from linkbench.records import Cell
from linkbench.reporting.results import Results, method_title, metric_title

_STATISTICS = {
    "nodes": ("Nodes", ","),
    "links": ("Links", ","),
    "mean_degree": ("Mean degree", ".2f"),
    "clustering": ("Clustering", ".3f"),
    "assortativity": ("Assortativity", ".3f"),
    "mean_distance": ("Mean distance", ".2f"),
    "heterogeneity": ("Heterogeneity", ".2f"),
    "reciprocity": ("Reciprocity", ".3f"),
    "consistency": ("Consistency", ".3f"),
}
ABSENT = "–"


def write_tables(results: Results, folder: Path) -> None:
    """summary.csv, and CSV and Markdown for each metric and for the networks."""
    write_whole(folder / "summary.csv", csv_text(results.summary(), "%.6g"))
    for metric in results.metrics:
        write_whole(folder / f"{metric}.csv", csv_text(results.means(metric).reset_index(), "%.6g"))
        write_whole(folder / f"{metric}.md", metric_markdown(results, metric))
    described = pd.DataFrame([{"network": x.network, **x.statistics} for x in results.records])
    write_whole(folder / "networks.csv", csv_text(described, "%.6g"))
    write_whole(folder / "networks.md", networks_grid(results).markdown())


def metric_markdown(results: Results, metric: str) -> str:
    table, caption = metric_grid(results, metric).markdown(), markdown_text(results.caption())
    return f"## {metric_title(metric)}\n\n{table}\n{caption}\n"


def metric_grid(results: Results, metric: str, errors: bool = False) -> Grid:
    """Means to three places, the best of each row in bold."""
    rows = []
    for record in results.records:
        cells = results.row(record, metric)
        top = max((round(cell.mean, 3) for cell in cells.values()), default=None)
        shown = {
            name: _cell_text(cell, errors, round(cell.mean, 3) == top)
            for name, cell in cells.items()
        }
        rows.append([results.title(record), *(shown.get(name, ABSENT) for name in results.methods)])
    return Grid(["Network", *map(method_title, results.methods)], rows)


def networks_grid(results: Results) -> Grid:
    return statistics_grid([{"network": results.title(x), **x.statistics} for x in results.records])


def statistics_grid(described: Sequence[Mapping[Any, Any]]) -> Grid:
    """The rows of `describe`, without the columns that are empty."""
    columns = {k: x for k, x in _STATISTICS.items() if any(pd.notna(row[k]) for row in described)}
    rows = [
        [row["network"], "yes" if row["directed"] else "no"]
        + [format(row[k], spec) if pd.notna(row[k]) else ABSENT for k, (_, spec) in columns.items()]
        for row in described
    ]
    return Grid(["Network", "Directed", *(title for title, _ in columns.values())], rows, names=2)


def _cell_text(cell: Cell, errors: bool, bold: bool) -> str:
    text = f"{cell.mean:.3f}"
    if errors and len(cell.values) > 1:
        text += f" ± {cell.stderr:.3f}"
    if cell.setting:
        # 0.1 as 0.10, so that a column of λ lines up.
        text += f" ({cell.setting}{'0' * (cell.setting[:2] == '0.' and len(cell.setting) == 3)})"
    return Bold(text) if bold else text
