"""`report`: every table, the figures, and one self-contained page."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path

import pandas as pd

from linkbench.reporting import sections, tables
from linkbench.reporting.comparisons import Comparison
from linkbench.reporting.document import Block, Picture
from linkbench.reporting.fraction_curves import FractionCurves, fraction_blocks
from linkbench.reporting.fractions import has_records, read_fractions
from linkbench.reporting.latex import latex_files
from linkbench.reporting.outputs import Outputs
from linkbench.reporting.page import page
from linkbench.reporting.results import Results
from linkbench.reporting.times import read_times, seconds_table, times_text
from linkbench.support import drawing
from linkbench.support.markup import csv_text

Files = dict[str, str | bytes]


def report(
    folder: str | PathLike[str],
    *,
    methods: Sequence[str] | None = None,
    metrics: Sequence[str] | None = None,
) -> Path:
    """Rebuild a run's tables from its records, and add LaTeX, figures and an HTML page.

    Args:
        folder: A folder that `run` wrote. With several probe fractions, each gets a report in its
            own folder, and this one gets the curves over them.
        methods: The methods to show, in order. By default all, with your plug-ins first.
        metrics: The metrics to show, in order. The CSV and Markdown files always have everything.

    Returns:
        The path of the page.

    >>> from tempfile import TemporaryDirectory
    >>> from linkbench import run
    >>> with TemporaryDirectory() as out:
    ...     _ = run({"networks": ["karate"], "methods": ["cn", "ra"]}, splits=5, jobs=1, out=out)
    ...     page = report(out, methods=["ra"], metrics=["auc"])
    ...     page.name, sorted(path.name for path in page.parent.glob("*.tex"))
    ('report.html', ['auc.tex', 'networks.tex', 'report.tex', 'times.tex'])
    """
    folder, parts = Path(folder), read_fractions(Path(folder))
    methods, metrics = ([x] if isinstance(x, str) else x for x in (methods, metrics))
    shown = {path: results.select(methods, metrics) for path, results in parts.items()}
    files = {path: _data_files(path, results) for path, results in parts.items()}
    if folder not in parts:
        files[folder] = _combined_data_files(folder, list(parts.values()))
    outputs = {path: Outputs(path) for path in files}
    for path, output in outputs.items():  # before the figures, which take a while
        output.check([*files[path], "report.html", "report.tex"])

    with drawing.styled():
        for path, results in shown.items():
            comparisons = [Comparison(results, metric) for metric in results.metrics]
            blocks = sections.report_blocks(comparisons, seconds_table(read_times(path), results))
            suffix = "" if path == folder else f"-{results.settings.probe_fraction:g}"
            files[path] |= _documents(results, list(blocks), suffix)
        if folder not in parts:
            blocks = fraction_blocks({x.relative_to(folder).as_posix(): shown[x] for x in shown})
            files[folder] |= _documents(next(iter(shown.values())), list(blocks))
    for path, output in outputs.items():  # so that a refusal leaves every folder as it was
        output.check(files[path])
    for path, output in outputs.items():
        output.write(files[path], remove_others=True)
    return folder / "report.html"


def _data_files(folder: Path, results: Results) -> Files:
    """The CSV and Markdown files, which have every method and metric."""
    files: Files = {**tables.table_files(results)}
    if times := read_times(folder):
        files["times.csv"] = times_text(times, results)
    for metric in results.metrics:
        comparison = Comparison(results, metric)
        files[f"{metric}-groups.csv"] = csv_text(comparison.group_table(), "%.6g")
        files[f"{metric}-wins.csv"] = csv_text(comparison.wins.reset_index())
    return files


def _combined_data_files(folder: Path, parts: list[Results]) -> Files:
    """The CSV files over all probe fractions. Those of an earlier run with one are kept."""
    files = _data_files(folder, Results.read(folder)) if has_records(folder) else {}
    files["summary.csv"] = tables.summary_text(pd.concat([x.summary() for x in parts]))
    for metric in parts[0].metrics:
        files[f"{metric}-fractions.csv"] = csv_text(FractionCurves(parts, metric).table(), "%.6g")
    return files


def _documents(results: Results, blocks: list[Block], label_suffix: str = "") -> Files:
    """The page, the LaTeX and the figures."""
    files: Files = {"report.html": page(sections.title(results), blocks)}
    for block in blocks:
        if isinstance(block, Picture):
            files |= {f"figures/{block.name}.{kind}": x for kind, x in block.images.items()}
    return files | latex_files(blocks, label_suffix)
