"""Matrices typed as tables, with names above and beside their numbers or without."""

import re
from itertools import compress

import numpy as np

from linkbench.io import values
from linkbench.io.formats.matrix import from_matrix
from linkbench.io.layout import MARKS, Block, find_block
from linkbench.io.listing import Listing, objects
from linkbench.io.options import Reading
from linkbench.io.spellings import check_unspoiled, heading_key
from linkbench.io.table import Table
from linkbench.support.errors import LinkbenchError, counted, some

Axis = list[str] | None
_NO_LINK = {"", "-", "–", "—", "."}
_EFFORT = re.compile(
    r"(?i)(^|[\W_])(abundances?|effort|sampled|examined|sample[\W_]size)($|[\W_])"
    r"|^(n|no|num|numbers?|#|frequency)[\W_]+of[\W_]|^(no\.|id|frequency)$"
)


def from_matrix_table(table: Table, reading: Reading) -> Listing:
    """List the links of a matrix. Remarks, and rows or columns of sampling effort, are left out."""
    block = find_block(table, reading)
    body = block.table.part(slice(block.top, None), slice(block.side, None))
    if not block.numbers.size:
        raise LinkbenchError("a matrix needs numbers, under and beside its names.")
    notes, keep = list(body.notes), reading.spellings == "keep"
    rows, columns = _without_blanks(*_axes(block, notes), block, reading)
    for axis in (rows, columns):
        check_unspoiled(objects(axis or ()), body.addresses, keep)
    if rows and not keep:
        kept = _are_nodes(rows, columns, False, "row", notes)
        body, rows = body.part(kept), list(compress(rows, kept))
    if columns and not keep:
        sample = body.sample()
        text = sample.apply(lambda x: values.is_text(x) and x not in MARKS).sum(axis=0)
        remarks = (text > 0) & (text == np.count_nonzero(sample.codes, axis=0))
        kept = _are_nodes(columns, rows, remarks, "column", notes)
        body, columns = body.part(columns=kept), list(compress(columns, kept))

    codes, words = body.compact()
    check_unspoiled(objects(filter(body.addresses.__contains__, words)), body.addresses)
    blank = np.array([word in _NO_LINK for word in words], bool)[codes]
    words = objects("1" if word in MARKS else word for word in words)
    entries = values.coded_numbers(codes, words, body.lines, body.separator, reading.decimal)
    listing = from_matrix(entries, reading, rows, columns, first=1, blank=blank)
    listing.notes[:0] = notes
    return listing


def _axes(block: Block, notes: list[str]) -> tuple[Axis, Axis]:
    """The names of the rows and of the columns. Rows that only group the columns are skipped."""
    lines = list(block.table.cells[: block.top, block.side :])
    above = [row for row in lines[:-1] if np.count_nonzero(row) > 0.9 * len(row)] + lines[-1:]
    if len(above) < len(lines):
        notes.append(f"skipped {counted(len(lines) - len(above), 'row')} above the column names")
    first = int(block.indexed and block.side > 1)
    beside = list(block.table.cells[block.top :, first : block.side].T)
    return _names(beside, above), _names(above, beside)


def _names(lines: list[np.ndarray], across: list[np.ndarray]) -> Axis:
    """One axis's names. Of several lines, the one that the other axis has, or else all joined."""
    others = {heading_key(name) for line in across for name in line}
    for line in lines:
        matched = sum(heading_key(name) in others for name in line) > len(line) / 2
        if matched and len(set(line)) == len(line):
            return list(line)
    return [" ".join(filter(None, parts)) for parts in zip(*lines, strict=True)] or None


def _without_blanks(rows: Axis, columns: Axis, block: Block, reading: Reading) -> tuple[Axis, Axis]:
    """An empty name is a slip, unless a program wrote it as "" or the user vouches for it."""
    table, blanks = block.table, []
    if rows and "" in rows:
        blanks.append(f"the row on line {table.lines[block.top + rows.index('')]}")
    if columns and "" in columns:
        blanks.append(f"column {block.side + columns.index('') + 1}")
    if blanks and not (reading.layout or (len(blanks) == 2 and "" in table.quoted)):
        raise LinkbenchError(
            f"in the matrix, {' and '.join(blanks)} {'have' if blanks[1:] else 'has'} no name. "
            "Add it or, to keep a node without a name, say --layout matrix."
        )
    rows, columns = (axis and [x or "(no name)" for x in axis] for axis in (rows, columns))
    return rows, columns


def _are_nodes(
    axis: list[str], other: Axis, remarks: np.ndarray | bool, kind: str, notes: list[str]
) -> np.ndarray:
    """A mask of the rows or columns that are nodes. A name that is on both axes is one."""
    both = set(other or ())
    for name in filter(values.is_total, axis):
        if name == axis[-1] or name not in both:
            raise LinkbenchError(
                f"'{name}' in the matrix is not a node. Remove its row or column or, if it is "
                "one, say --spellings keep."
            )
    effort = np.array([bool(_EFFORT.search(name)) for name in axis])
    effort &= effort.sum() < min(4, len(axis) - 1)  # else they are all named so
    gone = (effort | remarks) & [name not in both for name in axis]
    if gone.any():
        names = some(f"'{name}'" for name in compress(axis, gone))
        notes.append(f"left out the {kind} {names} (not a node)")
    return ~gone
