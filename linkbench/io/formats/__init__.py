"""A reader for each format of network files. Each returns a `Listing`, and none cleans it."""

import re

from linkbench.io.formats import (
    gexf,
    gml,
    graphml,
    matlab,
    matrix_market,
    mitab,
    pajek,
    sif,
    ucinet,
)
from linkbench.io.formats.edge_list import from_edge_table, without_dictionaries
from linkbench.io.formats.matrix_table import from_matrix_table
from linkbench.io.formats.neighbours import folded, from_neighbour_table
from linkbench.io.header import trimmed
from linkbench.io.layout import judge
from linkbench.io.listing import Listing, listing_of
from linkbench.io.options import Reading
from linkbench.io.source import Source, unread_format
from linkbench.io.table import Table, from_text, read_table

_HEAD = 2**16
# How some files begin, and how others are named, that would otherwise pass for tables.
_UNREAD = {
    "JSON": r'[\[\s]*\{\s*"|\[\s*\[',
    "XGMML": r"(?is)<\?xml.*xgmml",
    "XML or HTML": r"(?i)<(\?xml|!doctype|html)\b",
    "Graphviz's DOT": r"(?i)((//|#|/\*).*\s+)*+(strict\s+)?(di)?graph\b[^\n{]*\s*\{",
    "rich text": r"\{\\rtf",
    "GDF": r"(?i)nodedef>",
    "Tulip's TLP": r"\(tlp\b",
    "LEDA's format": r"(#.*\s+)*+LEDA\.GRAPH",
    "the DIMACS format": r"(c( .*)?\n\s*)*+p [a-z]+ +\d+ +\d+ *\n",
    "NetDraw's VNA": r"(?i)\*(node|tie) data",
    "RDF": r"@(prefix|base)\s|<\w+:\S+>\s+<\w+:\S+>\s.*\.\s",
    "graph6": r">>(graph|sparse|digraph)6<<",
}
_UNREAD_SUFFIXES = {".lgl": "LGL", ".tgf": "the Trivial Graph Format", ".metis": "METIS's format"}


def read_listing(source: Source, reading: Reading) -> Listing:
    """Read a network file. Its content tells the format."""
    found = read_file(source, reading)
    return from_table(found, reading) if isinstance(found, Table) else found


def read_file(source: Source, reading: Reading) -> Listing | Table:
    """The links of a file in a format for networks, or else its table."""
    data, head = source.data, source.data[:_HEAD]
    if source.is_workbook:
        return read_table(source, reading.sheet)
    if b"\0" in head and (head.startswith(b"MATLAB") or source.suffix == ".mat"):
        return matlab.read_matlab(data, reading)
    if re.match(rb"(?s)[^<]{0,3}\s*<.*?\b(graphml|gexf)\b", head):
        if re.search(rb"<(\w+:)?graphml\b", head):
            return graphml.read_graphml(data, reading)
        if re.search(rb"<(\w+:)?gexf\b", head):
            return gexf.read_gexf(data, reading)
    text = source.text()
    start = text[:_HEAD].lstrip()
    if kind := _unread(start, source.suffix):
        raise unread_format(kind)
    if matrix_market.is_matrix_market(text, source.suffix):
        return matrix_market.read_matrix_market(text, reading)
    if re.search(r"(?im)^[ \t]*\*(vertices|network)\b", start):
        return pajek.read_pajek(text)
    if source.suffix == ".gml" or gml.is_gml(start):
        return gml.read_gml(text, reading)
    if ucinet.is_dl(start):
        return ucinet.read_dl(text, reading)
    if reading.source is None and reading.target is None:
        if mitab.is_mitab(start):
            return mitab.read_mitab(text)
        if reading.layout is None and sif.is_sif(start, source.suffix):
            return sif.read_sif(text)
    if reading.layout == "neighbours":
        return from_text(text, folded)
    return from_text(without_dictionaries(text, reading))


def from_table(table: Table, reading: Reading) -> Listing:
    """The links of a table, in whichever layout it has."""
    if not table.cells.size:
        return listing_of([], [])
    table, named = trimmed(table, reading)
    layout = judge(table, reading, named)
    if layout == "matrix":
        return from_matrix_table(table, reading)
    if layout == "neighbours":
        return from_neighbour_table(table, reading, named)
    return from_edge_table(table, reading, named)


def _unread(start: str, suffix: str) -> str | None:
    kinds = (kind for kind, pattern in _UNREAD.items() if re.match(pattern, start))
    return next(kinds, _UNREAD_SUFFIXES.get(suffix))
