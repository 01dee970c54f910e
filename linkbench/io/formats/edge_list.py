"""Edge lists: a link on each row, with or without a header. SNAP and KONECT files are such."""

import re
from collections.abc import Callable

import numpy as np

from linkbench.io import values
from linkbench.io.columns import name_two_kinds, names_both_ends
from linkbench.io.delimited import WHITESPACE
from linkbench.io.formats.edge_columns import choose_columns, other_columns
from linkbench.io.header import commented_header, has_header, konect_kind, recurs
from linkbench.io.listing import Listing, listing_of, objects, two_sides
from linkbench.io.options import Reading
from linkbench.io.spellings import check_unspoiled
from linkbench.io.table import Table
from linkbench.support.errors import LinkbenchError, counted

# Gives some columns as indices, and the distinct values that the indices refer to.
Compact = Callable[[list[int]], tuple[np.ndarray, np.ndarray]]

_DICTIONARY = re.compile(r"(?m)[ ,\t]\{('[^\n{]*)?\}$")
# Gephi writes the column 'Type' in its user's language.
_DIRECTED = re.compile(r"directed|orienté|dirigé|dirigid[oa]|gerichtet|direcionad[oa]|有向")
_UNDIRECTED = re.compile(rf"(un|non?[ -]|não[ -])({_DIRECTED.pattern})|mutual|无向|無向")


def from_edge_table(table: Table, reading: Reading, named: bool) -> Listing:
    """List a table's links. `named` tells that its first row has usual names for their ends."""
    header, body = header_and_body(table, reading, named)
    if not len(body.cells):
        return listing_of([], [])
    columns = choose_columns(header, body, reading)
    _check_lengths(header, body, reading)
    for end in ("source", "target"):
        names = body.compact([columns[end]])[1]
        check_unspoiled(names, body.addresses, keep=reading.spellings == "keep")
    if body.addresses and reading.needs_weights and "weight" in columns:
        check_unspoiled(body.compact([columns["weight"]])[1], body.addresses)
    listing = links_of(header, columns, body.compact, body, reading)
    listing.typed = True
    listing.other_columns = {
        name: body.cells[:, at] for name, at in other_columns(header, columns, body.width)
    }

    kind = konect_kind(table)
    if kind == "asym" or any(re.match(r"#\s*Directed graph", x) for _, x in table.comments[:3]):
        listing.directed = True
    elif kind:
        listing.mutual = True
    if kind == "bip":
        _separate_sides(listing, always=True)
    return listing


def header_and_body(table: Table, reading: Reading, named: bool) -> tuple[list[str], Table]:
    """The header, [] if there is none, and the rows of links with a note that says which."""
    if not (named or has_header(table) if reading.header is None else reading.header):
        first = table.cells[0, :2]
        note = f"no header: the first row ({', '.join(first)}) is a link"
        if reading.header is None and all(map(values.is_text, first)) and not recurs(table, 0):
            note += ", though neither name occurs again (if it is a header, say --header)"
        return commented_header(table), table.noting(note)
    # R's write.table has no name above its row names, which are numbers unless the user set them.
    labels = table.cells[1:1000, 0]
    numbered = list(labels) == [str(at + 1) for at in range(len(labels))]
    if (
        table.separator == WHITESPACE
        or numbered
        or (table.separator == "\t" and "".join(labels).isdecimal())
    ):
        table = table.with_corner()
    body = table.part(slice(1, None))
    again = (body.codes == table.codes[0]).all(axis=1)  # joined files repeat their header
    if again.any() and names_both_ends(table.cells[0]):
        body = body.part(~again).noting(f"skipped {counted(again.sum(), 'repeated header')}")
    return list(table.cells[0]), body.noting(f"line {table.lines[0]} is a header")


def links_of(
    header: list[str], columns: dict[str, int], compact: Compact, body: Table, reading: Reading
) -> Listing:
    """The links in the chosen columns. Of `body`, only the lines, separator and notes are used."""
    ends, nodes = compact([columns["source"], columns["target"]])
    if (gaps := (nodes == "")[ends]).any():
        row = gaps.any(axis=1).argmax()
        raise LinkbenchError(
            f"line {body.lines[row]}: '{''.join(map(str, nodes[ends[row]]))}' has only one end of "
            "a link. Complete the row or remove it."
        )
    listing = Listing(objects(nodes.tolist()), ends, lines=body.lines, declared=False)
    used = [f"{role} '{header[at]}'" for role, at in columns.items() if header and header[at]]
    if not header and (columns["source"], columns["target"]) != (0, 1):
        used = [f"columns {columns['source'] + 1} and {columns['target'] + 1}"]
    listing.notes = [*body.notes[:-1], body.notes[-1] + (f" ({', '.join(used)})" if used else "")]

    if "weight" in columns:
        listing.weights = _weights(*compact([columns["weight"]]), body, reading)[:, 0]
    if reading.timed:
        if "time" not in columns:
            raise LinkbenchError("no column of times was found. Name it with `time`.")
        codes, words = compact([columns["time"]])
        listing.times = values.moments(objects(map(str, words))[codes[:, 0]], body.lines)
    if "type" in columns:
        codes, words = compact([columns["type"]])
        kinds = [str(word).casefold() for word in words]
        listing.directed = any(map(_DIRECTED.fullmatch, kinds)) or None
        listing.mutual = np.array([bool(_UNDIRECTED.fullmatch(x)) for x in kinds])[codes[:, 0]]
        if not (listing.directed or listing.mutual.any()):
            listing.notes.append("its types are not Directed or Undirected, and are ignored")
    two_kinds = header and name_two_kinds(header[columns["source"]], header[columns["target"]])
    if reading.two_sided or (reading.two_sided is None and two_kinds):
        separate_numbered_sides(listing)
    return listing


def separate_numbered_sides(listing: Listing) -> None:
    """If both sides are numbered and share numbers, make user 1 and item 1 different nodes."""
    shared = np.isin(listing.ends[:, 0], listing.ends[:, 1]).any()
    if shared and all(str(name).isdecimal() for name in listing.nodes):
        _separate_sides(listing)
        listing.notes.append("each side has its own numbers, so nodes are 'left 1', 'right 1', …")


def without_dictionaries(text: str, reading: Reading) -> str:
    """Put its weight in the place of the dictionary that ends a line of networkx's edge lists."""
    if not _DICTIONARY.search(text[: 2**16]):
        return text
    key = re.escape(str(reading.weight or "weight"))
    weight = re.compile(rf"'{key}': (?:[\w.]+\()?([^,)}}]+)")  # 2.0, or np.float64(2.0)
    return _DICTIONARY.sub(lambda x: x[0][0] + m[1] if (m := weight.search(x[0])) else "", text)


def _separate_sides(listing: Listing, always: bool = False) -> None:
    (left, u), (right, v) = (np.unique(end, return_inverse=True) for end in listing.ends.T)
    lone = np.flatnonzero(np.bincount(listing.ends.ravel(), minlength=len(listing.nodes)) == 0)
    listing.nodes, listing.left = two_sides(
        listing.nodes[np.r_[left, lone]], listing.nodes[right], always
    )
    listing.ends = np.column_stack([u, v + len(left) + len(lone)])


def _weights(codes: np.ndarray, words: np.ndarray, body: Table, reading: Reading) -> np.ndarray:
    if words.dtype != object:
        return words.astype(float)[codes]
    words = objects(map(str, words))
    try:
        return values.coded_numbers(codes, words, body.lines, body.separator, reading.decimal)
    except LinkbenchError:
        if reading.needs_weights:
            raise
        return np.where(words == "0", 0, np.nan)[codes]


def _check_lengths(header: list[str], body: Table, reading: Reading) -> None:
    """Refuse a row with more cells than the others, whose names may be cut at a separator."""
    if (
        not body.separator
        or reading.layout == "edges"
        or (body.codes[:, -1].all() and all(header[1:]))
    ):
        return
    lengths = body.width - (body.codes[:, ::-1] > 0).argmax(axis=1)
    usual = max((at + 1 for at, name in enumerate(header) if name), default=max(2, lengths.min()))
    for row in np.flatnonzero(lengths > usual):
        rest = body.cells[row, usual : lengths[row]]
        if rest[0].startswith("#") or (not header and values.all_numbers(body.cells[row, 2:])):
            continue  # a remark, or a weight that other rows lack
        raise LinkbenchError(
            f"line {body.lines[row]}: this row has {lengths[row]} cells where {usual} are "
            "expected. Put a name or a number that holds the separator in double quotes or, if "
            "the row lists several neighbours, say --layout neighbours."
        )
