"""linkbench report"""

from pathlib import Path

import click

from linkbench.cli.common import FOLDER, names


@click.command("report", short_help="Write a run's tables, figures and HTML page.")
@click.argument("folder", type=FOLDER, metavar="DIR")
@click.option("--methods", metavar="A,B", callback=names, help="Show these methods, in order.")
@click.option("--metrics", metavar="A,B", callback=names, help="Show these metrics, in order.")
def command(folder: Path, methods: list[str] | None, metrics: list[str] | None) -> None:
    """Rebuild the tables in DIR from its records, and add LaTeX, figures and report.html.

    The options shape the page, the LaTeX and the figures. The CSV and Markdown files always have
    every method and metric.

    \b
    Examples:
      linkbench report results/quick
      linkbench report results/quick --methods ra,spm,mpd --metrics auc
    """
    from linkbench.reporting.report import report

    click.echo(report(folder, methods=methods, metrics=metrics))
