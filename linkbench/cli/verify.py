"""linkbench verify"""

from pathlib import Path

import click

from linkbench.cli.common import FOLDER
from linkbench.support.errors import LinkbenchError, counted


@click.command("verify", short_help="Compare a run with the published figures.")
@click.argument("folder", type=FOLDER, metavar="DIR")
@click.option("--against", type=FOLDER, metavar="DIR", help="Compare with another run instead.")
@click.option(
    "--max-misses",
    type=click.IntRange(0),
    metavar="N",
    help="Fail beyond this many.  [default: 5% of the cells; none with --against]",
)
def command(folder: Path, against: Path | None, max_misses: int | None) -> None:
    """Show each cell in DIR beside its published value.

    A cell agrees within 0.02 (LR: 0.04), or with --against within 0.005 (LR: 0.015). Only the
    paper's Table 4 counts towards failure; other papers' figures are shown for interest, with
    their methods that linkbench lacks, such as SEAL.

    \b
    Example:
      linkbench verify results/directed
    """
    from linkbench.reporting.published import RIVALS_NOTE, allowed_misses, comparison_grid, verify
    from linkbench.reporting.results import metric_title

    cells = verify(folder, against, rivals=True)
    if cells.empty:
        raise LinkbenchError(
            f"no cell in {folder} has a counterpart in {against or 'the published figures'}. "
            "Those need the same network, metric, split settings and kind of non-links."
        )
    several = cells["probe_fraction"].nunique() > 1
    tables = cells.groupby(["probe_fraction", "source", "metric"], sort=False)
    for (fraction, source, metric), group in tables:
        at = f" at probe fraction {fraction:g}" * several
        click.echo(f"## {metric_title(metric)}{at}: ours / {source}\n")
        click.echo(comparison_grid(group).markdown())
    if cells["ours"].isna().any():
        click.echo(RIVALS_NOTE)
    binding = cells[cells["binding"]]
    if binding.empty:
        click.echo("None of these cells is in the paper's Table 4, so none can fail.")
        return
    misses = binding[~binding["agrees"]]
    for x in misses.itertuples():
        at = f" at probe fraction {x.probe_fraction:g}" * several
        click.echo(f"Miss: {x.network} {x.method} {x.metric}{at} is off by {x.difference:+.3f}.")
    if max_misses is None:
        max_misses = 0 if against else allowed_misses(cells)
    agreeing = f"{len(binding) - len(misses)} of {counted(len(binding), 'cell')} agree"
    click.echo(f"{agreeing} with {against or 'Table 4'}; {max_misses} may miss.")
    if len(misses) > max_misses:
        raise LinkbenchError(f"too many cells disagree: {len(misses)}.")
