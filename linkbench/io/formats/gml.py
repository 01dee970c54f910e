"""GML: nested lists of keys and values, as in `graph [ node [ id 1 ] edge [ source 1 ... ] ]`."""

import html
import re
from collections.abc import Iterator
from typing import Any

from linkbench.io.formats.graphs import Graph, from_graph
from linkbench.io.listing import Listing
from linkbench.io.options import Reading
from linkbench.support.errors import LinkbenchError

# A comment, the end of a list, a key with its value or the start of its list, or anything else.
_TOKEN = re.compile(r'#.*|(\])|([A-Za-z_][\w.-]*+)\s*+(\[|"[^"]*"|[^\s\[\]"]+)|(\S)')
_ENTITY = re.compile(r"&#?\w+;")


def is_gml(start: str) -> bool:
    """Whether a file that starts so is GML."""
    return all(re.search(rf"{key}\s*\[", start) for key in (r"(?m)^[ \t]*graph", r"\b(node|edge)"))


def read_gml(text: str, reading: Reading) -> Listing:
    """List the links of a GML file's first graph."""
    graph, edges, directed = Graph(), [], "0"
    for key, item in _items(text, graph.notes):
        if key == "directed":
            directed = item
        elif key == "node" and isinstance(item, dict):
            if "id" not in item or item["id"] in graph.nodes:
                raise LinkbenchError(f"node {len(graph.nodes) + 1} has no id, or another node's.")
            graph.nodes[item["id"]] = item
        elif key == "edge" and isinstance(item, dict):
            edges.append(item)
    for number, edge in enumerate(edges, 1):
        source, target = edge.pop("source", None), edge.pop("target", None)
        if source not in graph.nodes or target not in graph.nodes:
            raise LinkbenchError(f"edge {number}, from {source} to {target}, has an unknown end.")
        graph.add_edge(source, target, edge.get("directed", directed) == "1", edge)
    return from_graph(graph, reading)


def _items(text: str, notes: list[str]) -> Iterator[tuple[str, Any]]:
    """The first graph's keys, each with its value or with the plain values in its list."""
    path: list[str] = []
    item: dict[str, str] = {}
    read = False
    for token in _TOKEN.finditer(text):
        close, key, value, stray = token.groups()
        if stray or (close and not path):
            line = text.count("\n", 0, token.start()) + 1
            raise LinkbenchError(f"line {line}: '{token[0]}' is not valid GML here.")
        if value == "[":
            if read and not path and key == "graph":
                notes.append("only the first graph was read")
                return
            path.append(key)
            read = read or path == ["graph"]
        elif not path or path[0] != "graph":
            del path[len(path) - bool(close) :]
        elif close:
            if len(path) == 2:
                yield path[1], item
                item = {}
            path.pop()
        elif key and len(path) < 3:
            if value[0] == '"':
                value = _ENTITY.sub(lambda entity: html.unescape(entity[0]), value[1:-1])
            if len(path) == 1:
                yield key, value
            else:
                item.setdefault(key, value)
    if path:
        raise LinkbenchError(f"the GML list '{path[-1]}' is never closed. The file is cut short.")
