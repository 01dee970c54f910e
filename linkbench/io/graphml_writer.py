"""Write a network as GraphML, the format that Cytoscape and Gephi share."""

from collections.abc import Iterator
from itertools import chain, repeat
from os import PathLike
from pathlib import Path
from xml.sax.saxutils import escape

import numpy as np
import pandas as pd

from linkbench.support.characters import xml_safe
from linkbench.support.errors import LinkbenchError, some
from linkbench.support.files import write_whole

_ENTITIES = {'"': "&quot;", "\t": "&#9;", "\n": "&#10;", "\r": "&#13;"}
_ROWS_AT_ONCE = 50_000


def write_graphml(
    nodes: pd.DataFrame, edges: pd.DataFrame, directed: bool, path: str | PathLike[str]
) -> None:
    """Write a network and its attributes to a GraphML file.

    Args:
        nodes: A row for each node, with its name in the column `node`.
        edges: A row for each edge, with the names of its ends in `source` and `target`.
        directed: Whether the edges are arcs.
        path: The file to write.

    Every other column becomes an attribute of the column's type: boolean, integer, real or text.
    A gap is left out. A control character, which XML forbids, becomes its symbol, such as ␇.

    >>> nodes = pd.DataFrame({"node": ["fox", "hare"], "legs": [4, 4]})
    >>> edges = pd.DataFrame({"source": ["fox"], "target": ["hare"], "weight": [0.5]})
    >>> write_graphml(nodes, edges, True, "web.graphml")  # doctest: +SKIP
    """
    ids = np.array([_escaped(name) for name in nodes["node"].tolist()], dtype=object)
    if len(set(ids)) < len(ids):
        twice = nodes["node"][pd.Index(ids).duplicated()]
        raise LinkbenchError(f"GraphML needs distinct names, and these repeat: {some(twice)}.")
    names = pd.Index(nodes["node"], tupleize_cols=False)
    ends = {end: names.get_indexer(edges[end]) for end in ("source", "target")}
    for end, places in ends.items():
        if (places < 0).any():
            raise LinkbenchError(f"an edge's {end} is not a node: {some(edges[end][places < 0])}.")

    node_data, edge_data = nodes.drop(columns="node"), edges.drop(columns=list(ends))
    head = [
        '<?xml version="1.0" encoding="UTF-8"?>\n',
        '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n',
        *_keys("node", node_data),
        *_keys("edge", edge_data),
        f'<graph edgedefault="{"directed" if directed else "undirected"}">\n',
    ]
    sources, targets = ('<edge source="' + ids + '"'), (' target="' + ids + '">')
    text = chain(
        head,
        _elements("node", ['<node id="' + ids + '">'], node_data),
        _elements("edge", [sources[ends["source"]], targets[ends["target"]]], edge_data),
        ["</graph>\n</graphml>\n"],
    )
    write_whole(Path(path), b"".join(map(str.encode, text)))


def _keys(element: str, data: pd.DataFrame) -> Iterator[str]:
    """Declare each column's name and type."""
    for at, (name, column) in enumerate(data.items()):
        yield (
            f'<key id="{element[0]}{at}" for="{element}" attr.name="{_escaped(name)}" '
            f'attr.type="{_type(column)}"/>\n'
        )


def _elements(element: str, opening: list[np.ndarray], data: pd.DataFrame) -> Iterator[str]:
    """Yield the lines of all nodes or all edges, many at a time. `opening` has the start tags."""
    kinds = [_type(column) for _, column in data.items()]
    for start in range(0, len(data), _ROWS_AT_ONCE):
        rows = slice(start, start + _ROWS_AT_ONCE)
        tags = [part[rows] for part in opening]
        cells = [
            _data(f"{element[0]}{at}", data.iloc[rows, at], kind) for at, kind in enumerate(kinds)
        ]
        lines = zip(*tags, *cells, repeat(f"</{element}>\n"), strict=False)
        yield "".join(chain.from_iterable(lines))


def _data(key: str, column: pd.Series, kind: str) -> np.ndarray:
    """Return each cell as a <data> element, or as '' if it is a gap."""
    codes, values = pd.factorize(column)
    spell = {"boolean": lambda x: str(x).lower(), "double": _real}.get(kind, _escaped)
    elements = [f'<data key="{key}">{spell(value)}</data>' for value in values.tolist()]
    return np.array([*elements, ""], dtype=object)[codes]  # a gap's code is -1


def _type(column: pd.Series) -> str:
    kind = pd.api.types.infer_dtype(column, skipna=True)
    if kind == "integer":
        return "long" if (column.dropna().abs() >= 2**31).any() else "int"
    if kind in ("floating", "mixed-integer-float", "integer-na"):
        return "double"
    return "boolean" if kind == "boolean" else "string"


def _real(value: float) -> str:
    return str(value).replace("inf", "Infinity")  # as Java, and so Gephi and Cytoscape, spell it


def _escaped(value: object) -> str:
    return escape(xml_safe(str(value)), _ENTITIES)
