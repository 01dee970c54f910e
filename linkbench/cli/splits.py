"""linkbench splits"""

from typing import Any

import click

from linkbench.cli.common import FOLDER, config_options


@click.command("splits", short_help="Export a config's splits as CSV files.")
@config_options
@click.option("--out", type=FOLDER, metavar="DIR", default="splits", show_default=True)
def command(config: str, **options: Any) -> None:
    """Write the training and probe links of every split that `run CONFIG` uses.

    \b
    Example:
      linkbench splits quick --networks karate --splits 5
    """
    from linkbench.experiment.export import export_splits

    for folder in export_splits(config, **options):
        click.echo(folder)
