"""GEXF, Gephi's format, in all its versions."""

from xml.etree.ElementTree import Element

from linkbench.io.formats.graphs import Graph, from_graph, xml_elements
from linkbench.io.listing import Listing
from linkbench.io.options import Reading
from linkbench.io.source import parsing


def read_gexf(data: bytes, reading: Reading) -> Listing:
    """List a GEXF file's links. If some edges have a weight, the others have the default, 1."""
    graph, edge_type = Graph(), "undirected"
    titles: dict[str, dict[str, str]] = {"node": {}, "edge": {}}
    defaults: dict[str, dict[str, str]] = {"node": {}, "edge": {}}
    with parsing("GEXF"):
        for opens, tag, element in xml_elements(data):
            if opens:
                if tag == "graph":
                    edge_type = element.get("defaultedgetype", edge_type)
            elif tag == "attributes" and (kind := element.get("class", "node")) in titles:
                for item in element.findall("attribute"):
                    key = item.attrib["id"]
                    title = titles[kind][key] = item.get("title", key)
                    if default := item.findtext("default"):
                        defaults[kind][title] = default
            elif tag == "node":
                graph.nodes[element.attrib["id"]] = defaults[tag] | _data(element, titles[tag])
            elif tag == "edge":
                found = defaults[tag] | _data(element, titles[tag])
                directed = element.get("type", edge_type) == "directed"
                graph.add_edge(found.pop("source"), found.pop("target"), directed, found)
    if any("weight" in edge for edge in graph.edges):
        for edge in graph.edges:
            edge.setdefault("weight", "1")
    return from_graph(graph, reading)


def _data(element: Element, titles: dict[str, str]) -> dict[str, str]:
    found = {}
    for item in element.findall("attvalues/attvalue"):
        key = item.get("for") or item.get("id", "")  # version 1.0 says `id`
        found[titles.get(key, key)] = item.get("value", "")
    return found | element.attrib
