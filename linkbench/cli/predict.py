"""linkbench predict"""

from typing import Any

import click

from linkbench.cli.common import FILE, emit, jobs_option, reading_options


@click.command("predict", short_help="List a network's likeliest missing links.")
@click.argument("network")
@click.option("--method", metavar="M", help="See `linkbench methods`, or give file.py:function.")
@click.option(
    "--lambda",
    "lambda_",
    type=float,
    metavar="X",
    help="λ for mpd or lr.  [default: by validation]",
)
@click.option("--top", metavar="K|all", default="20", show_default=True, help="How many links.")
@click.option("--node", metavar="NAME", multiple=True, help="This node's top K. Repeatable.")
@click.option("--nodes", metavar="FILE", help="The top K of each node in this file.")
@click.option("--pairs", metavar="FILE", help="Score these pairs, in their order.")
@click.option("--forbid", metavar="FILE", help="Pairs that cannot be links.")
@click.option("--spurious", is_flag=True, help="Rank the known links, least plausible first.")
@click.option("--explain", is_flag=True, help="Add the evidence for each link.")
@click.option("--estimate/--no-estimate", default=True, help="Say how many to expect to be real.")
@click.option("--seed", type=click.IntRange(0), metavar="N", default=0, show_default=True)
@jobs_option
@click.option("--out", "--output", "-o", type=FILE, help="Write .csv, .tsv, .xlsx or .graphml.")
@click.option("--plot", type=FILE, help="Draw the links among their neighbours: .png, .pdf, .svg.")
@reading_options()
def command(network: str, node: tuple[str, ...], **options: Any) -> None:
    """Print the likeliest missing links as CSV, best first.

    NETWORK is a file, a catalogue id, or - for standard input.

    \b
    Examples:
      linkbench predict web.xlsx --top 50
      linkbench predict dolphin --node Beak --node Fish --top 3
      linkbench predict dolphin --spurious
    """
    from linkbench.prediction.predict import predict

    table = predict(network, node=list(node) or None, **options)
    if not options["out"]:
        emit(table, None)
