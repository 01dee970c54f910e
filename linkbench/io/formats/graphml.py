"""GraphML, with its default values, nested graphs and edges of mixed direction."""

from xml.etree.ElementTree import Element

from linkbench.io.formats.graphs import Graph, from_graph, xml_elements
from linkbench.io.listing import Listing
from linkbench.io.options import Reading
from linkbench.io.source import parsing
from linkbench.support.errors import LinkbenchError


def read_graphml(data: bytes, reading: Reading) -> Listing:
    """List the links of a GraphML file's first graph, and of the graphs nested in it."""
    graph, names, read = Graph(), {}, False
    defaults: dict[str, dict[str, str]] = {"node": {}, "edge": {}}
    directed: list[bool] = []  # the default of each graph that is open
    with parsing("GraphML"):
        for opens, tag, element in xml_elements(data):
            if tag == "graph" and opens:
                if read and not directed:
                    graph.notes.append("only the first graph was read")
                    break
                directed.append(element.get("edgedefault") == "directed")
                read = True
            elif tag == "graph":
                directed.pop()
            elif tag == "hyperedge":
                raise LinkbenchError("it has hyperedges, and a link has only two ends.")
            elif opens:
                continue
            elif tag == "key":
                key = element.attrib["id"]
                names[key] = element.get("attr.name", key)
                for kind, given in defaults.items():
                    default = element.findtext("default")
                    if default and element.get("for", "all") in (kind, "all"):
                        given[names[key]] = default
            elif tag == "node":
                graph.nodes[element.attrib["id"]] = defaults[tag] | _data(element, names)
            elif tag == "edge":
                stated = element.get("directed")
                graph.add_edge(
                    element.attrib["source"],
                    element.attrib["target"],
                    stated in ("true", "1") if stated else directed[-1],
                    defaults[tag] | _data(element, names),
                )
    return from_graph(graph, reading)


def _data(element: Element, names: dict[str, str]) -> dict[str, str]:
    found = {}
    for item in element.findall("data"):
        if len(item) and (label := item.findtext(".//NodeLabel")):  # as yEd draws it
            found["label"] = label
        elif item.text and item.text.strip():
            key = item.get("key", "")
            found[names.get(key, key)] = item.text
    return found
