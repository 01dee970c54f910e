"""linkbench report"""

from pathlib import Path

import click

from linkbench.cli.common import FOLDER


@click.command("report", short_help="Write a run's tables, figures and HTML page.")
@click.argument("folder", type=FOLDER, metavar="DIR")
def command(folder: Path) -> None:
    """Rebuild the tables in DIR from its records, and add LaTeX, figures and report.html.

    \b
    Example:
      linkbench report results/quick
    """
    from linkbench.reporting.report import report

    click.echo(report(folder))
