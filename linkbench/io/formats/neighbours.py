"""Adjacency lists: each row has a node, and then its neighbours."""

import re

import numpy as np
import pandas as pd

from linkbench.io.columns import is_node_heading
from linkbench.io.delimited import Rows
from linkbench.io.formats.edge_list import separate_numbered_sides
from linkbench.io.header import recurs
from linkbench.io.listing import Listing, objects
from linkbench.io.options import Reading
from linkbench.io.spellings import check_unspoiled
from linkbench.io.table import Table
from linkbench.support.errors import LinkbenchError

_FOLD = 16


def from_neighbour_table(table: Table, reading: Reading, named: bool) -> Listing:
    """List the links from each row's first cell to its others. A lone name has no links."""
    headed = named or (is_node_heading(table.cells[0, 0]) and not recurs(table, 0))
    if headed if reading.header is None else reading.header:
        table = table.part(slice(1, None)).noting(f"line {table.lines[0]} is a header")
    if not (firsts := table.codes[:, 0]).all():
        line = table.lines[firsts.argmin()]
        raise LinkbenchError(f"line {line}: this row has neighbours, and no node before them.")
    sources = table.cells[:, 0]
    if all(name.endswith(":") for name in sources):  # 'fox: hare vole'
        sources = objects(name[:-1] for name in sources)
    rows, columns = np.nonzero(table.codes[:, 1:])
    targets = table.cells[rows, columns + 1]
    if table.width == 2 and reading.spellings != "keep":  # one cell has them all: 'hare, vole'
        lists = [[x.strip() for x in re.split("[,;|]", cell) if x.strip()] for cell in targets]
        rows = np.repeat(rows, [len(names) for names in lists])
        targets = objects(name for names in lists for name in names)
    codes, nodes = pd.factorize(np.r_[sources, targets])
    check_unspoiled(nodes, table.addresses, keep=reading.spellings == "keep")
    ends = np.column_stack([codes[rows], codes[len(sources) :]])
    notes = [*table.notes, "each row is a node and its neighbours"]
    listing = Listing(nodes, ends, lines=table.lines[rows], typed=True, notes=notes)
    if reading.two_sided:
        separate_numbered_sides(listing)
    return listing


def folded(rows: Rows) -> Rows:
    """Cut a hub's long row into short ones, so that it does not widen the whole table."""
    for line, row in rows:
        for start in range(1, max(2, len(row)), _FOLD):
            yield line, row[:1] + row[start : start + _FOLD]
