"""Graphs whose nodes and edges carry attributes: networkx's, and those of GML, GraphML and GEXF."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from io import BytesIO
from itertools import chain
from typing import Any
from xml.etree import ElementTree

import numpy as np
import pandas as pd

from linkbench.io import values
from linkbench.io.listing import Listing, listing_of, objects
from linkbench.io.options import Reading
from linkbench.support.errors import LinkbenchError

_WEIGHTS = ("weight", "Weight", "value")
_TIMES = ("time", "timestamp")


@dataclass
class Graph:
    """What a reader gathers from a file."""

    nodes: dict[str, dict[str, str]] = field(default_factory=dict)  # attributes, by id
    ends: list[str] = field(default_factory=list)  # the ids of each edge's source and target
    edges: list[dict[str, str]] = field(default_factory=list)  # each edge's attributes
    arcs: list[bool] = field(default_factory=list)  # whether each edge is directed
    notes: list[str] = field(default_factory=list)

    def add_edge(self, source: str, target: str, directed: bool, data: dict[str, str]) -> None:
        self.ends += source, target
        self.edges.append(data)
        self.arcs.append(directed)


def from_graph(graph: Graph, reading: Reading) -> Listing:
    """List a file's links. Its nodes are called by their labels, or else by their ids."""
    nodes = graph.nodes
    nodes.update({end: {} for end in graph.ends if end not in nodes})
    labels = [(data.get("label") or data.get("name") or "").strip() for data in nodes.values()]
    sides = [data.get("bipartite") for data in nodes.values()]
    listing = _listed(nodes, graph.ends, graph.edges, sides, reading)
    listing.nodes, listing.notes = objects(distinct_names(nodes, labels)), graph.notes
    listing.directed, listing.mutual = any(graph.arcs), ~np.array(graph.arcs, bool)
    # Parallel edges add up, whichever end each lists first.
    listing.ends[listing.mutual] = np.sort(listing.ends[listing.mutual], axis=1)
    return listing


def from_networkx(graph: Any, reading: Reading) -> Listing:
    """List a networkx graph's links. `reading.weight` and `reading.time` name edge attributes."""
    if pd.isna(objects(graph)).any():
        raise LinkbenchError("a node has NaN or None for a name. Name it, or drop its links.")
    # One flat list, since millions of tuples would keep the garbage collector busy.
    ends = list(chain.from_iterable(graph.edges(data=True)))
    edges = ends[2::3]
    del ends[2::3]
    sides = [side for _, side in graph.nodes(data="bipartite")]
    listing = _listed(graph, ends, edges, sides, reading)
    listing.directed, listing.mutual = graph.is_directed(), not graph.is_directed()
    return listing


def distinct_names(ids: Iterable[object], labels: Sequence[str]) -> list[str]:
    """Each node's label or else its id. Where two nodes share one, the id follows in brackets."""
    names = {key: label or str(key) for key, label in zip(ids, labels, strict=True)}
    uses = Counter(names.values())
    return [text if uses[text] == 1 else f"{text} ({key})" for key, text in names.items()]


def xml_elements(data: bytes) -> Iterator[tuple[bool, str, ElementTree.Element]]:
    """Each element as it opens (True) and closes, with its tag in no namespace.

    Nodes and edges are emptied once they have closed, so that a large file takes little memory.
    """
    for event, element in ElementTree.iterparse(BytesIO(data.lstrip()), ("start", "end")):
        tag = element.tag = element.tag.rpartition("}")[2]
        yield event == "start", tag, element
        if event == "end" and tag in ("node", "edge"):
            element.clear()


def _listed(
    nodes: Iterable[Hashable], ends: list, edges: list[dict], sides: list, reading: Reading
) -> Listing:
    place = {node: at for at, node in enumerate(nodes)}
    listing = listing_of(place, np.fromiter(map(place.__getitem__, ends), int, len(ends)))
    if (
        weights := _attribute(edges, (reading.weight,) if reading.weight else _WEIGHTS)
    ) is not None:
        listing.weights = pd.to_numeric(weights, errors="coerce").astype(float)
    if reading.timed:
        times = _attribute(edges, (reading.time,) if reading.time else _TIMES)
        listing.times = None if times is None else values.moments(times, np.arange(len(times)) + 1)
    if all(side in (0, 1, "0", "1") for side in sides):
        listing.left = np.array([side in (0, "0") for side in sides], bool)
    return listing


def _attribute(edges: Sequence[Mapping], keys: tuple[Hashable, ...]) -> np.ndarray | None:
    """The first of these attributes that any edge has, as text."""
    for key in keys:
        if any(key in data for data in edges):
            return objects(str(data.get(key, "")) for data in edges)
    return None
