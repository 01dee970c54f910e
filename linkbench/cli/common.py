"""Options and output that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from linkbench.errors import LinkbenchError
from linkbench.files import write_whole

FILE = click.Path(dir_okay=False, path_type=Path)
FOLDER = click.Path(file_okay=False, path_type=Path)


def together(*options: Callable[[Any], Any]) -> Callable[[Any], Any]:
    """Several options as one decorator."""

    def decorate(command: Any) -> Any:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def names(context: click.Context, option: click.Parameter, text: str | None) -> list[str] | None:
    """'a, b' as a list."""
    return None if text is None else [name.strip() for name in text.split(",") if name.strip()]


table_options = together(
    click.option("--header/--no-header", default=None, help="Whether the first row names columns."),
    click.option("--sheet", metavar="NAME", help="The sheet of a workbook, or a .mat variable."),
    click.option("--decimal", type=click.Choice([".", ","]), help="The decimal mark, if in doubt."),
)
link_options = together(
    click.option(
        "--directed/--undirected", default=None, help="[default: as the file says, else undirected]"
    ),
    click.option(
        "--source", metavar="COLUMN", help="Where links start: a name, or a number from 1."
    ),
    click.option("--target", metavar="COLUMN", help="Where links end."),
    click.option("--exclude", metavar="NODE", multiple=True, help="Leave a node out. Repeatable."),
    click.option(
        "--spellings",
        type=click.Choice(["merge", "keep"]),
        help="If names differ only as Fox and fox do.",
    ),
    table_options,
)
network_options = together(
    click.option(
        "--two-sided/--one-sided",
        default=None,
        help="Whether links only join two kinds of node, as plants and pollinators.  "
        "[default: as the file says]",
    ),
    click.option("--weighted", is_flag=True, help="Use the links' weights."),
    click.option("--weight", metavar="COLUMN", help="Use the weights in this column."),
    click.option("--log-weights", is_flag=True, help="Use log(1 + weight)."),
    link_options,
)
jobs_option = click.option(
    "--jobs", type=click.IntRange(1), metavar="N", help="Processes.  [default: one for each core]"
)
config_options = together(
    click.argument("config"),
    click.option("--networks", metavar="A,B", callback=names, help="Only these networks."),
    click.option("--splits", type=click.IntRange(1), metavar="N", help="How many splits."),
    click.option("--seed", type=click.IntRange(0), metavar="N", help="The seed of the splits."),
)


def check_outputs(inputs: list[Any], outputs: list[Path | None]) -> None:
    """Refuse, before any work, to write over an input or to write two things to one file."""
    taken = [Path(path).resolve() for path in inputs if path]
    for path in filter(None, outputs):
        if path.resolve() in taken:
            raise LinkbenchError(
                f"{path} would be overwritten. Choose another name for the output."
            )
        taken.append(path.resolve())


def emit(table: Any, path: Path | None) -> None:
    """A DataFrame as CSV on standard output, or in a file: a workbook if it is named .xlsx."""
    from linkbench.markup import csv_text, workbook

    if path is None:
        click.echo(csv_text(table), nl=False)
    else:
        write_whole(path, workbook(table) if path.suffix.lower() == ".xlsx" else csv_text(table))
