"""linkbench methods"""

import click


@click.command("methods", short_help="List the methods.")
def command() -> None:
    """List the methods, with the parameter that each tunes and the nodes that it can take.

    \b
    Example:
      linkbench methods
    """
    from linkbench.methods import BUILT_IN, TABLE_ORDER
    from linkbench.methods.lookup import installed
    from linkbench.support.markup import Grid

    rows = [
        [
            method.name,
            method.summary
            + " (undirected)" * (not method.directed)
            + " (directed)" * (not method.undirected),
            ", ".join(
                f"{name} {x[0]:g} to {x[-1]:g}" for name, x in method.parameters.items() if x[1:]
            ),
            f"{method.max_nodes:,}" if method.max_nodes else "any",
        ]
        for method in map(BUILT_IN.__getitem__, TABLE_ORDER)
    ]
    rows += [[name, f"Installed: {point.value}", "", ""] for name, point in installed().items()]
    click.echo(Grid(["Method", "What it is", "Tunes", "Nodes"], rows, names=3).markdown(), nl=False)
