"""From a name, a file or a Python object to a network."""

from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from linkbench.graph.network import Network
from linkbench.io import catalog
from linkbench.io.attributes import with_attributes
from linkbench.io.cleaning import clean
from linkbench.io.formats import read_listing
from linkbench.io.formats.frames import from_frame
from linkbench.io.formats.graphs import from_networkx
from linkbench.io.formats.matrix import from_matrix
from linkbench.io.listing import Listing
from linkbench.io.options import Reading
from linkbench.io.source import open_source, reading_from
from linkbench.support.errors import LinkbenchError, suggestion


def load(network: Any, /, *, name: str | None = None, **options: Any) -> Network:
    """Read a network.

    Args:
        network: A catalogue id, a path, a networkx graph, a matrix, a DataFrame or a list of links.
        name: What to call it. By default, its id or its file's name.
        options: Those of the command line: `directed`, `two_sided`, `weighted`, `log_weights`,
            `min_weight`, `layout`, `header`, `source`, `target`, `weight`, `time`, `sheet`,
            `decimal`, `spellings`, `exclude` and `attributes`, which may be a DataFrame.

    Returns:
        The network. Its `notes` say how it was read.

    >>> load("karate")
    <Network karate: 34 nodes, 78 undirected links>
    >>> web = pd.DataFrame({"predator": ["fox", "fox", "owl"], "prey": ["hare", "vole", "vole"]})
    >>> load(web, directed=True).nodes
    ('fox', 'hare', 'owl', 'vole')
    """
    reading = Reading.of(options)
    if isinstance(network, Network):
        if replace(reading, attributes=None) != Reading():
            raise LinkbenchError("this network is already read. Give the options to load().")
        return with_attributes(replace(network, name=name) if name else network, reading)
    if not isinstance(network, str | PathLike):
        found = clean(from_object(network, reading), name or "network", reading)
        return with_attributes(found, reading)
    path = Path(network)
    if isinstance(network, str) and not path.is_file() and network.lower() in catalog.entries():
        return load_entry(catalog.entries()[network.lower()], reading, name)
    if str(path) != "-" and not path.exists():
        hint = "" if path.suffix else " " + suggestion(str(network), catalog.entries())
        raise LinkbenchError(f"there is no file or catalogue network called '{network}'.{hint}")
    with reading_from("standard input" if str(path) == "-" else path):
        found = clean(read_listing(open_source(path), reading), name or name_of(path), reading)
    return with_attributes(found, reading)


def name_of(path: Path) -> str:
    """What a file's network is called: 'web' for web.csv.gz, 'cattle' for KONECT's out.cattle."""
    name = path.stem if path.suffix in (".gz", ".bz2", ".xz") else path.name
    return "stdin" if name == "-" else Path(name.removeprefix("out.")).stem


def load_entry(entry: catalog.Entry, reading: Reading, name: str | None = None) -> Network:
    """A catalogue network, checked against the counts that the catalogue states."""
    path = catalog.fetch([entry])[entry.id]
    stated = Reading(directed=entry.directed, timed=reading.timed, time=entry.time_column)
    with reading_from(entry.id):
        listing = read_listing(open_source(path), replace(stated, weighted=reading.needs_weights))
        listing.mutual = False if entry.edges_as_arcs else listing.mutual
        listing.notes, listing.typed, listing.declared = [], False, False
        unwanted = _stray_nodes(clean(listing, entry.id, stated), entry)
        network = clean(listing, entry.id, replace(stated, exclude=unwanted))
        if (network.n, network.m) != (entry.nodes, entry.links):
            raise LinkbenchError(
                f"{path} has {network.n} nodes and {network.m} links, "
                f"not the catalogue's {entry.nodes} and {entry.links}."
            )
        directed = entry.directed if reading.directed is None else reading.directed
        asked = replace(reading, directed=directed, exclude=[*reading.exclude, *unwanted])
        network = clean(listing, name or entry.id, asked)
    notes = network.notes[:1] + network.notes[1 + bool(asked.exclude) :]  # not of the stray nodes
    return with_attributes(replace(network, notes=notes), reading)


def from_object(value: Any, reading: Reading) -> Listing:
    """List the links of a DataFrame, a matrix, a networkx graph or a list of links."""
    if isinstance(value, pd.DataFrame):
        return from_frame(value, reading)
    if isinstance(value, np.ndarray) and value.ndim == 2:
        square = value.shape[0] == value.shape[1] and value.dtype.kind not in "OU"
        if reading.layout != "matrix" and (reading.layout or not square):
            return from_frame(pd.DataFrame(value), reading)
    if isinstance(value, np.ndarray) or sparse.issparse(value):
        return from_matrix(value, reading)
    if hasattr(value, "is_directed") and hasattr(value, "adj"):
        return from_networkx(value, reading)
    if isinstance(value, list) and all(isinstance(link, tuple | list) for link in value):
        width = max(map(len, value), default=0)
        if min(map(len, value), default=0) < width:
            value = np.array([[*row, *[None] * (width - len(row))] for row in value], object)
        frame = pd.DataFrame(value)
        if reading.layout in (None, "edges"):
            frame = frame.rename(columns=dict(enumerate(["source", "target", "weight"])))
        return from_frame(frame, reading)
    raise LinkbenchError(
        f"a {type(value).__name__} is not a network. Give a catalogue id, a path, "
        "a networkx graph, a matrix, a DataFrame or a list of links."
    )


def _stray_nodes(network: Network, entry: catalog.Entry) -> list[Any]:
    """The nodes that the catalogue drops: those with no link, or off the largest component."""
    _, component = sparse.csgraph.connected_components(network.adjacency, directed=False)
    size = np.bincount(component)[component]
    least = size.max() if entry.largest_component else 1 if entry.unlinked_nodes else 2
    return [network.nodes[at] for at in np.flatnonzero(size < least)]
