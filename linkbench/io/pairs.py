"""Lists of pairs or of names that refer to a network: test links, non-links, pairs to score."""

import unicodedata
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from linkbench.graph.network import Network
from linkbench.io.columns import is_node_heading, named_columns
from linkbench.io.delimited import WHITESPACE, split_rows
from linkbench.io.formats import from_table, read_file
from linkbench.io.formats.edge_list import header_and_body
from linkbench.io.formats.frames import from_frame
from linkbench.io.header import recurs, title_rows, trimmed
from linkbench.io.listing import Listing, listing_of
from linkbench.io.loading import from_object, load
from linkbench.io.names import node_indices
from linkbench.io.options import Reading
from linkbench.io.source import open_source, reading_from
from linkbench.io.table import Table, read_table
from linkbench.support.errors import LinkbenchError
from linkbench.support.markup import unmarked

__all__ = ["NamedPairs", "node_indices", "read_names", "read_pairs"]

_YES, _NO = {"1", "1.0", "+1", "true", "yes"}, {"0", "0.0", "-1", "-1.0", "false", "no"}


@dataclass(frozen=True, eq=False)
class NamedPairs:
    """Pairs of names in the order given, with their repeats and loops."""

    sources: np.ndarray
    targets: np.ndarray
    labels: np.ndarray | None  # True for a link and False for a non-link, if the source tells
    lines: np.ndarray  # the line of each pair, or its position from 1


def read_pairs(source: Any, reading: Reading) -> NamedPairs:
    """Read pairs of nodes.

    Args:
        source: Anything that `load` takes, or a k × 2 array of names.
        reading: The main network's options. Its columns are used where this source has them.

    Returns:
        The pairs, with `labels` if a column or a weight of 0 marks some as non-links.

    >>> read_pairs([("fox", "hare", 1), ("fox", "owl", 0)], Reading()).labels.tolist()
    [True, False]
    """
    if isinstance(source, np.ndarray) and source.shape[1:] == (2,):
        source = source.tolist()
    if isinstance(source, pd.DataFrame):
        header = [str(name) for name in source]
        return _pairs(from_frame(source, _fitted(reading, header, len(header))), reading)
    if not isinstance(source, str | PathLike | Network):
        return _pairs(from_object(source, Reading()), reading)
    if isinstance(source, Network) or not (str(source) == "-" or Path(source).exists()):
        network = load(source)
        return _pairs(
            listing_of(network.nodes, network.links, mutual=not network.directed), reading
        )
    with reading_from(source):
        file = open_source(Path(source))
        try:
            found = read_file(file, Reading(sheet=reading.sheet))
        except LinkbenchError:
            if reading.sheet is None:
                raise
            found = read_file(file, Reading())
        return _pairs(_from_table(found, reading) if isinstance(found, Table) else found, reading)


def read_names(source: str | PathLike[str]) -> list[str]:
    """Read a list of nodes.

    Args:
        source: A file with one name on each row, or a table with the names in its first column.
            A header such as 'node', 'name', 'gene' or 'id' is skipped.

    Returns:
        The names, in the file's order.

    >>> from linkbench.io.catalog import DATASETS
    >>> read_names(DATASETS / "fmri-groups.csv")[:2]
    ['LCau', 'LPut']
    """
    with reading_from(source):
        file = open_source(Path(source))
        table = read_table(file)
        if table.separator == WHITESPACE:  # one column, in which spaces are part of the names
            rows = split_rows(unicodedata.normalize("NFC", file.text()), "\t")
            names = [unmarked(row[0].strip()) for _, row in rows if row and row[0][:2] != "# "]
        else:
            names = list(table.from_row(title_rows(table)).cells[:, :1].ravel())
        names = list(filter(None, names))
        if not (names := names[bool(names) and is_node_heading(names[0]) :]):
            raise LinkbenchError("there are no names. Give one on each row.")
        return names


def _from_table(table: Table, reading: Reading) -> Listing:
    if not table.cells.size:
        return listing_of([], [])
    ends = Reading(source=reading.source, target=reading.target)
    body, named = trimmed(table, ends)
    # The network's --header holds here too, unless the first row is seen to name nodes.
    headed = True if reading.header and not recurs(body, 0) else None
    header, body = header_and_body(body, Reading(header=headed), named)
    labelled = not header and body.width == 3 and set(body.cells[:, 2]) <= _YES | _NO
    fitted = _fitted(reading, header, body.width - labelled)
    return from_table(table, replace(fitted, header=headed))


def _fitted(reading: Reading, header: list[str], width: int) -> Reading:
    """The main network's choice of columns if this table has them, else no choice."""
    # Not two-sided, so that names stay as they are. `node_indices` finds their sides.
    plain = Reading(decimal=reading.decimal, two_sided=False, spellings=reading.spellings)
    names = [name.casefold() for name in header]
    chosen = {str(x).casefold() for x in (reading.source, reading.target) if x is not None}
    ours = names[:2] == ["source", "target"] and not chosen <= {"1", "2"}
    if all(x in names or (x.isdecimal() and int(x) <= width and not ours) for x in chosen):
        return replace(plain, source=reading.source, target=reading.target)
    if width > (2 if header else 3) and not {"source", "target"} <= named_columns(header).keys():
        raise LinkbenchError(
            "this table lacks the network's columns. Call two of its columns source and target."
        )
    return plain


def _pairs(listing: Listing, reading: Reading) -> NamedPairs:
    """If the network is directed, a link that its source calls undirected is a pair each way."""
    count = len(listing.ends)
    if not count:
        raise LinkbenchError("there are no pairs. Give one on each row, such as 'fox,hare'.")
    back = np.flatnonzero(np.broadcast_to(listing.mutual, count) & bool(reading.directed))
    rows = np.r_[:count, back]
    sources, targets = listing.nodes[np.r_[listing.ends, listing.ends[back, ::-1]].T]
    lines = rows + 1 if listing.lines is None else listing.lines[rows]
    labels = _labels(listing)
    return NamedPairs(sources, targets, None if labels is None else labels[rows], lines)


def _labels(listing: Listing) -> np.ndarray | None:
    """Which pairs are links, if any column says that some are not."""
    found = {}
    if listing.weights is not None and (listing.weights == 0).any():
        found["the weights"] = listing.weights != 0
    for name, cells in listing.other_columns.items():
        codes, distinct = pd.factorize(cells, use_na_sentinel=False)
        words = [str(word).casefold() for word in distinct[:20]]
        if set(words) <= _YES | _NO and set(words) & _NO:
            found[name] = np.array([word in _YES for word in words])[codes]
    first = next(iter(found), "")
    for name, labels in found.items():
        if (labels != found[first]).any():
            raise LinkbenchError(
                f"{first} and {name} disagree on which pairs are links. Keep only one of them."
            )
    return found.get(first)
