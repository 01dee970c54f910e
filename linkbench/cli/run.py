"""linkbench run"""

from typing import Any

import click

from linkbench.cli.common import FOLDER, config_options, jobs_option, names


@click.command("run", short_help="Run a config and write its tables.")
@config_options
@click.option("--methods", metavar="A,B", callback=names, help="Only these methods.")
@click.option(
    "--fast/--no-fast",
    default=None,
    help="Drop beaten parameter values early, or try each on every split.  [default: as in CONFIG]",
)
@jobs_option
@click.option("--out", type=FOLDER, metavar="DIR", help="[default: the config's `output`]")
@click.option("--scheduler", metavar="ADDRESS", help="Compute on a Dask cluster.")
@click.option("--device", type=click.Choice(["cpu", "cuda"]), default="cpu", show_default=True)
def command(config: str, **options: Any) -> None:
    """Measure methods on networks, and write the tables.

    CONFIG is a YAML file, or one of: quick, undirected, directed, beyond, beyond-uniform,
    seal-hits, icon550. A run can be stopped at any time; the same command resumes it.

    \b
    Examples:
      linkbench run quick
      linkbench run directed --networks bison,polbooks --splits 10
    """
    from linkbench.experiment.runner import IncompleteRunError, run

    try:
        _show(run(config, **options))
    except IncompleteRunError as error:
        _show(error.summary)
        raise


def _show(summary: Any) -> None:
    from linkbench.reporting.results import Results
    from linkbench.reporting.summaries import groups_markdown
    from linkbench.reporting.tables import metric_markdown

    folder = summary.attrs["folder"]
    tables = [
        (groups_markdown if results.by_group else metric_markdown)(results, metric)
        for results in map(Results.read, summary.attrs["folders"])
        for metric in results.metrics
    ]
    click.echo("\n".join(tables), nl=False)
    click.echo(f"\nThe tables are in {folder}. For figures: linkbench report {folder}", err=True)
