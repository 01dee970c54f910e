"""The tables of a run, in the paper's layout."""

from collections.abc import Iterable

import pandas as pd

from linkbench.reporting.records import Cell
from linkbench.reporting.results import Results, method_title, metric_title
from linkbench.reporting.statistics import statistics_grid
from linkbench.support.markup import ABSENT, Bold, Grid, csv_text, markdown_text


def file_names(metrics: Iterable[str]) -> list[str]:
    """The files that a run writes for these metrics."""
    tables = [f"{name}.{kind}" for name in (*metrics, "networks") for kind in ("csv", "md")]
    return ["summary.csv", "times.csv", *tables]


def table_files(results: Results) -> dict[str, str]:
    """summary.csv, and CSV and Markdown for each metric and for the networks."""
    files = {"summary.csv": summary_text(results.summary())}
    for metric in results.metrics:
        files[f"{metric}.csv"] = csv_text(results.means(metric).reset_index(), "%.6g")
        files[f"{metric}.md"] = metric_markdown(results, metric)
    described = pd.DataFrame([{"network": x.network, **x.statistics} for x in results.records])
    files["networks.csv"] = csv_text(described, "%.6g")
    return files | {"networks.md": networks_grid(results).markdown()}


def summary_text(summary: pd.DataFrame) -> str:
    return csv_text(summary, "%.6g")


def metric_markdown(results: Results, metric: str) -> str:
    return markdown_section(metric, metric_grid(results, metric), results.caption(metric))


def markdown_section(metric: str, grid: Grid, caption: str) -> str:
    return f"## {metric_title(metric)}\n\n{grid.markdown()}\n{markdown_text(caption)}\n"


def metric_grid(results: Results, metric: str) -> Grid:
    """Means to three places with the settings in brackets, the best of each row in bold."""
    rows = []
    for record in results.records:
        cells = results.row(record, metric)
        top = max((round(cell.mean, 3) for cell in cells.values()), default=None)
        shown = {name: _cell_text(cell, round(cell.mean, 3) == top) for name, cell in cells.items()}
        rows.append([results.title(record), *(shown.get(name, ABSENT) for name in results.methods)])
    return Grid(["Network", *map(method_title, results.methods)], rows)


def networks_grid(results: Results) -> Grid:
    return statistics_grid([{"network": results.title(x), **x.statistics} for x in results.records])


def _cell_text(cell: Cell, bold: bool) -> str:
    text = f"{cell.mean:.3f}"
    if cell.setting and (cell.curve or cell.choices or "=" not in cell.setting):
        # 0.1 as 0.10, so that a column of λ lines up.
        text += f" ({cell.setting}{'0' * (cell.setting[:2] == '0.' and len(cell.setting) == 3)})"
    return Bold(text) if bold else text
