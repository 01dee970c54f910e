"""Where a table's data lie: under any title and header, and above any footnotes."""

import re

import numpy as np

from linkbench.io import values
from linkbench.io.columns import is_node_heading, names_both_ends, role
from linkbench.io.delimited import WHITESPACE
from linkbench.io.options import Reading
from linkbench.io.table import Table
from linkbench.support.errors import counted

_KONECT = re.compile(r"%\s*(sym|asym|bip)\b")
_TITLE_ROWS = 20  # how far down a header is looked for


def trimmed(table: Table, reading: Reading) -> tuple[Table, bool]:
    """The table without its title and footnotes, and whether its first row names a link's ends."""
    start = None if reading.header is False else _named_header(table, reading)
    table = table.from_row(title_rows(table) if start is None else start)
    # Footnotes are sentences in the first column, after an empty line.
    last = np.flatnonzero(table.codes[:, 1:].any(axis=1)).max(initial=0)
    for at in range(last + 1, min(len(table.cells), last + _TITLE_ROWS)):
        if table.lines[at] > table.lines[at - 1] + 1 and re.search(r": | .* ", table.cells[at, 0]):
            note = f"skipped {counted(len(table.cells) - at, 'row')} of text under the table"
            return table.rows(slice(at)).noting(note), start is not None
    return table, start is not None


def title_rows(table: Table) -> int:
    """How many rows at the top are not part of the table: lone cells, or a block set apart."""
    filled = np.count_nonzero(table.codes[:1000], axis=1)
    start = 0
    for at in range(1, min(_TITLE_ROWS, len(filled))):
        apart = table.lines[at] > table.lines[at - 1] + 1 and len(filled) - at > at
        unlike = not np.isin(filled[start:at], filled[at:]).any()
        lone = at == start + 1 and filled[start] == 1 < filled[at:].max()
        if lone and (values.is_number(table.cells[start, 0]) or recurs(table, start)):
            break  # a link with one end, to be reported as such
        if lone or (apart and unlike and table.cells[start, 0] != ""):
            start = at
    return start


def has_header(table: Table) -> bool:
    """Whether the first row of a list of links is a header, though its names are not usual ones."""
    cells = table.sample().cells
    first = cells[0]
    if table.width > 2 and not first[0] and all(first[1:]):
        return True  # the empty name of a column of row numbers
    if recurs(table, 0):
        return False
    if all(is_node_heading(x) or (len(x) > 1 and role(x)) for x in first[:2]):
        return len(cells) > 1 and not any(map(_has_digit, first[:2]))
    for name, column in zip(first, cells[1:].T, strict=True):
        kinds = set(column)
        if len(column) < 2 or not values.is_text(name) or values.is_date(name):
            continue
        if values.all_numbers(kinds) or all(map(values.is_date, kinds)):
            return True
        if len(column) > 5 and name not in kinds and len(kinds) == 1 and column[0]:
            return True  # the one exception in a column such as the study's name
    return len(cells) > 10 and not _has_digit("".join(first)) and all(map(_has_digit, cells[1:, 0]))


def commented_header(table: Table) -> list[str]:
    """Column names from the comment just above the links: '# FromNodeId ToNodeId'."""
    above = [text for line, text in table.comments if line < table.lines[0]]
    between = None if table.separator in " \t" else table.separator
    names = [name.strip() for name in above[-1].lstrip("#% ").split(between)] if above else []
    return names if len(names) == table.width and names_both_ends(names) else []


def konect_kind(table: Table) -> str | None:
    """'sym', 'asym' or 'bip' if the file has a KONECT header."""
    return next((m[1] for _, text in table.comments[:1] if (m := _KONECT.match(text))), None)


def recurs(table: Table, row: int) -> bool:
    """Whether a row names something that is a node further down."""
    names, below = table.codes[row, :2], table.codes[row + 1 :, :2]
    below = below[np.isin(below, names[names > 0]).any(axis=1)]
    return bool((below != names).any())  # joined files repeat their header


def _named_header(table: Table, reading: Reading) -> int | None:
    """The first row that has usual column names, or one that the user asked for."""
    asked = (reading.source, reading.target, reading.weight, reading.time)
    wanted = {str(name).casefold() for name in asked if name and not str(name).isdecimal()}
    filled = np.count_nonzero(table.codes[:1000], axis=1)
    for at, row in enumerate(table.cells[:_TITLE_ROWS, :200]):
        names = {cell.casefold() for cell in row}
        if wanted and wanted <= names:
            return at
        sentence = filled[at] > filled[at + 1 :].max(initial=filled[-1])
        if (table.separator == WHITESPACE and sentence) or not names_both_ends(row):
            continue
        if any(recurs(table, above) for above in range(at)):
            return None
        # Nodes can be called 'node1' or 'plant' too, but then they turn up in other rows.
        stems = {re.sub(r"\d+", "", cell) for cell in table.cells[at + 1 : 1000, :3].ravel()} - {""}
        like_nodes = any(_has_digit(x) and re.sub(r"\d+", "", x) in stems for x in row[:3])
        if names & {"source", "target", "from", "to"} or not (like_nodes or recurs(table, at)):
            return at
    return None


def _has_digit(text: str) -> bool:
    return any(map(str.isdecimal, text))
