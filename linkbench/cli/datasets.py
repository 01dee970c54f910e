"""linkbench datasets"""

import click


@click.group(
    "datasets", invoke_without_command=True, short_help="List or fetch the catalogue's networks."
)
@click.option("--cite", is_flag=True, help="Show each network's source and terms.")
@click.pass_context
def command(context: click.Context, cite: bool) -> None:
    """List the catalogue, and where each network's file is.

    \b
    Examples:
      linkbench datasets --cite
      linkbench datasets fetch yeast usair
    """
    if context.invoked_subcommand:
        return
    from linkbench.io import catalog
    from linkbench.support.markup import ABSENT, Grid

    networks, collections = catalog.entries().values(), catalog.collections().values()
    listed: list[catalog.Entry | catalog.Collection] = [*networks, *collections]
    if cite:
        for x in listed:
            click.echo(f"{x.id}\n  {x.citation}\n  From: {x.publisher}\n  Terms: {x.licence}")
            click.echo(f"  {x.note}\n" if x.note else "")
        return
    rows = []
    for x in listed:
        place = found[0] if (found := catalog.local_file(x)) else "not fetched"
        if isinstance(x, catalog.Collection):
            rows.append([x.id, x.title, f"{x.networks:,} networks", place, ABSENT, ABSENT])
        else:
            kind = "directed" if x.directed else "undirected"
            rows.append([x.id, x.title, kind, place, f"{x.nodes:,}", f"{x.links:,}"])
    header = ["Id", "Network", "Kind", "File", "Nodes", "Links"]
    click.echo(Grid(header, rows, names=4).markdown(), nl=False)


@command.command()
@click.argument("names", nargs=-1, metavar="[NAME...]")
def fetch(names: tuple[str, ...]) -> None:
    """Download networks and collections now, all of them if none is named.

    \b
    Example:
      linkbench datasets fetch yeast usair
    """
    from linkbench.io import catalog

    collections = catalog.collections()
    names = names or (*catalog.entries(), *collections)
    wanted = [collections.get(name.lower()) or catalog.entry(name) for name in names]
    for name, path in catalog.fetch(wanted).items():
        click.echo(f"{name}: {path}")
