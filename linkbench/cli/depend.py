"""linkbench depend"""

from typing import Any

import click

from linkbench.cli.common import FILE, TABLE, names, reading_options, together
from linkbench.support.files import declare_outputs

_FILTERS = ["none", "threshold", "mst", "pmfg"]
_OUTPUTS = ("out", "arcs", "matrix", "influence", "group_influence", "graphml", "plot")
_NEEDS = {"step": "window", "condition": "subject", "arcs": "condition"}
_CLASHES = {
    "correlation": ("bootstrap surrogates window subject", "as a correlation matrix has no rows"),
    "window": (
        "bootstrap surrogates subject filter threshold quantile matrix graphml",
        "which gives influence and no arcs",
    ),
    "subject": ("graphml", "which gives several networks"),
    "triples": ("surrogates", "whose counts are not tested"),
}
_result_options = together(
    click.option("--filter", type=click.Choice(_FILTERS), help="[default: pmfg]"),
    click.option(
        "--threshold", type=float, metavar="X", help="Keep the arcs of at least this weight."
    ),
    click.option(
        "--quantile", type=float, metavar="Q", help="Or from this quantile up.  [default: 0.95]"
    ),
    click.option("--groups", metavar="FILE", help="Two columns: node, group."),
    click.option("--out", "--output", "-o", type=TABLE, help="Write here, not to standard output."),
    click.option(
        "--matrix", type=TABLE, help="Write D: the dependency of each row on each column."
    ),
    click.option("--influence", type=TABLE, help="Write the nodes ranked by influence."),
    click.option("--group-influence", type=TABLE, help="Write the groups ranked by influence."),
    click.option("--graphml", type=FILE, help="Write the network as GraphML."),
    click.option("--plot", type=FILE, help="Draw the result: .png, .pdf or .svg."),
)


@click.group("depend", short_help="Build a dependency network.")
def command() -> None:
    """Build a dependency network, and print its arcs as CSV.

    Each arc runs from the node that influences to the node that depends.

    \b
    Examples:
      linkbench depend activity fmri --plot brain.png
      linkbench depend structure karate --filter mst
    """


@command.command(short_help="From a table, by partial correlations.")
@click.argument("table")
@click.option("--prices", "--log-returns", is_flag=True, help="Take prices to log returns first.")
@click.option("--levels", is_flag=True, help="Use series that wander, like prices, as they are.")
@click.option("--correlation", is_flag=True, help="The table is a correlation matrix.")
@click.option("--columns", metavar="A,B", callback=names, help="Only these columns.")
@click.option("--exclude", metavar="A,B", callback=names, default="", help="Not these columns.")
@click.option(
    "--value", metavar="FIELD", help="Which field of each variable to take.  [default: its close]"
)
@click.option(
    "--control",
    metavar="NAME",
    multiple=True,
    help="Hold this variable fixed, such as a market index. Repeat for more.",
)
@click.option(
    "--variant",
    type=click.Choice(["signed", "clipped", "absolute", "fisher"]),
    default="signed",
    show_default=True,
)
@click.option(
    "--triples",
    type=float,
    metavar="C",
    is_flag=False,
    flag_value=2.0,
    help="Kenett's threshold network: count the triples C deviations out.  [C: 2]",
)
@click.option(
    "--bootstrap",
    type=click.IntRange(1),
    metavar="N",
    help="Add each arc's reliability over N resamples.",
)
@click.option(
    "--surrogates",
    type=click.IntRange(1),
    metavar="N",
    help="Add p and q to each arc and node, from N surrogates.",
)
@click.option(
    "--window", type=click.IntRange(1), metavar="N", help="Print influence in windows of N rows."
)
@click.option(
    "--step", type=click.IntRange(1), metavar="M", help="Rows between windows.  [default: N]"
)
@click.option("--subject", metavar="COLUMN", help="Build a network for each subject.")
@click.option("--condition", metavar="COLUMN", help="Print how two conditions differ in influence.")
@click.option("--arcs", type=TABLE, help="With --condition, write each subject's arcs.")
@click.option(
    "--seed",
    type=click.IntRange(0),
    metavar="N",
    default=0,
    help="For --bootstrap and --condition.",
)
@reading_options("header", "sheet", "decimal")
@_result_options
def activity(table: str, **options: Any) -> None:
    """From a table of series: a column for each variable, or a row for each time and variable.

    \b
    Examples, on bundled tables:
      linkbench depend activity fmri --groups fmri-groups --plot brain.png
      linkbench depend activity fmri --surrogates 200 --filter mst
      linkbench depend activity simulated-prices --prices --control INDEX
      linkbench depend activity simulated-prices --prices --window 120 --step 20
      linkbench depend activity simulated-patients --subject subject --condition condition
    """
    from linkbench.cli import depend_results

    _check_combination(options)
    how, groups, paths = _results_wanted(options)
    method = {key: options.pop(key) for key in ("variant", "triples")}
    tests = {key: options.pop(key) for key in ("surrogates", "bootstrap", "seed")}
    window, step = options.pop("window"), options.pop("step")
    if window:
        depend_results.of_windows(table, window, step, groups, paths, method | options)
    else:
        recipe = depend_results.Recipe(how, **method, **tests)
        depend_results.of_table(table, options, recipe, groups, paths)


@command.command(short_help="From a network, by shortest paths.")
@click.argument("network")
@reading_options(without=("two_sided", "weighted", "log_weights", "weight", "attributes"))
@_result_options
def structure(network: str, **options: Any) -> None:
    """From a network: how much longer each node's paths get without each other node.

    \b
    Example:
      linkbench depend structure karate --filter mst --influence ranks.csv
    """
    from linkbench.cli import depend_results

    how, groups, paths = _results_wanted(options)
    depend_results.of_structure(network, options, how, groups, paths)


def _check_combination(options: dict[str, Any]) -> None:
    """Refuse options that would be ignored."""
    given = {name for name, value in options.items() if value is not None and value is not False}
    for name, needed in _NEEDS.items():
        if name in given and needed not in given:
            raise click.UsageError(f"--{name} needs --{needed}.")
    for name, (others, reason) in _CLASHES.items():
        if name in given and (clashing := sorted(given.intersection(others.split()))):
            flag = clashing[0].replace("_", "-")
            raise click.UsageError(f"--{flag} does not go with --{name}, {reason}.")
    if {"subject", "plot"} <= given and "condition" not in given:
        raise click.UsageError(
            "with --subject, --plot draws the comparison, and needs --condition."
        )


def _results_wanted(options: dict[str, Any]) -> tuple[dict[str, Any], str | None, dict[str, Any]]:
    """Take the filter, the groups and the files to write out of the options, and check them."""
    how = {key: options.pop(key) for key in ("filter", "threshold", "quantile")}
    cut = how["threshold"] is not None or how["quantile"] is not None
    counts = options.get("triples") is not None
    how["filter"] = how["filter"] or ("threshold" if cut or counts else "pmfg")
    if counts and not cut and how["filter"] == "threshold":
        how["threshold"] = 1
    groups, paths = options.pop("groups"), {key: options.pop(key, None) for key in _OUTPUTS}
    if paths["group_influence"] and not groups:
        raise click.UsageError("--group-influence needs --groups.")
    if paths["plot"]:
        from linkbench.support.drawing import plot_kind

        plot_kind(paths["plot"])
    declare_outputs(*paths.values())
    return how, groups, paths
