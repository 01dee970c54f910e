"""The one place that judges what a table is: a list of links, a matrix, or lists of neighbours.

A list of links must earn that reading: its header names the two ends, or its first columns look
like nodes and not like the columns after them. Where two readings stay plausible, it stops.
"""

from dataclasses import dataclass

import numpy as np

from linkbench.io import values
from linkbench.io.columns import is_index_heading, named_columns, numbers_things, role
from linkbench.io.header import konect_kind
from linkbench.io.options import Reading
from linkbench.io.spellings import heading_key
from linkbench.io.table import Table, distinct
from linkbench.support.errors import LinkbenchError

MARKS = {"x", "X", "+", "✓"}  # in a matrix, these stand for 1
_PLAIN_ENDS = {"source", "target"}, {"from", "to"}
_NARROW = 4  # source, target, weight and time


@dataclass(frozen=True)
class Block:
    """The numbers of a table, below `top` rows and right of `side` columns of names."""

    table: Table
    top: int
    side: int
    numbers: np.ndarray  # of a sample of the rows, NaN for a gap; columns of text are left out
    indexed: bool  # whether the first column only numbers the rows

    @property
    def headings(self) -> list[str]:
        return list(self.table.cells[self.top - 1, self.side :]) if self.top else []

    @property
    def has_measures(self) -> bool:
        """Whether a heading names a link's weight or time."""
        return any(role(name) in ("weight", "time") for name in self.headings[:10])


def judge(table: Table, reading: Reading, named: bool) -> str:
    """'edges', 'matrix' or 'neighbours'. `named` tells that the first row names a link's ends."""
    if reading.layout:
        return reading.layout
    chosen = (reading.source, reading.target, reading.weight, reading.time)
    if konect_kind(table) or table.width < 3 or any(column is not None for column in chosen):
        return "edges"
    block = find_block(table, reading)
    if _has_same_axes(block):
        return "matrix"
    if named and _repeats_target(block):
        raise _doubt("neighbours", "its header lists several neighbours of a node")
    if not named and (layout := _judge_neighbours(table)):
        return layout
    if block.numbers.shape[1] < 2 or (named and _has_named_ends(block)):
        return "edges"
    labels = block.side - block.indexed
    if labels > 1:
        return _judge_beside_two_names(block)
    return _judge_beside_names(block) if labels else _judge_numbers(block)


def find_block(table: Table, reading: Reading) -> Block:
    """Find the names above and beside a table's numbers."""
    if values.is_text(table.cells[0, 0]):
        table = table.with_corner()  # R leaves out the cell above the row names
    entries, text = _numbers_and_text(table.sample())
    empty_corner = not table.cells[0, 0]  # then names such as 7 and TRUE may be the most
    numeric = (text[1:].sum(axis=0) < len(text[1:]) / 2) & ~(text[-3:].all(axis=0))
    numeric[0] &= table.codes[1:, 0].any() and not (empty_corner and text[:, 0].any())

    above = text[:, numeric].sum(axis=1) > np.isfinite(entries[:, numeric]).sum(axis=1)
    above[0] |= empty_corner and text[0].any()
    top = int(np.flatnonzero(above[: min(10, len(above) - 1)]).max(initial=-1)) + 1
    if reading.header is not None:
        top = max(top, 1) if reading.header else 0
    elif not top and len(entries) > 1:
        top = int(_numbers_the_columns(entries, text[0, 0]))

    indexed = bool(numeric[0]) and _numbers_the_rows(table, top, entries[top:], numeric)
    numeric[0] &= not indexed
    numbers, names = entries[top:, numeric], np.flatnonzero(~numeric)
    if top and numeric[0] and len(names) == 1 and all(map(_sparse, np.hsplit(numbers, [2]))):
        labels = table.codes[top:, names[0]]
        if distinct(labels) == len(labels):  # the row names, though they do not come first
            table = table.part(columns=np.r_[names, np.flatnonzero(numeric)])
            return Block(table, top, 1, numbers, False)
    return Block(table, top, int(np.r_[numeric, True].argmax()), numbers, indexed)


def _numbers_and_text(sample: Table) -> tuple[np.ndarray, np.ndarray]:
    """Each cell's number or NaN, and a mask of the cells that hold text."""
    entries, text = sample.apply(_rough_number, float), sample.apply(values.is_text)
    if _sparse(entries[1:, 1:][~text[1:, 1:]], 0):  # where nothing is empty, x is a name
        marks = sample.apply(MARKS.__contains__)
        marks[0] = marks[:, 0] = False
        entries[marks], text[marks] = 1, False
    return entries, text


def _numbers_the_rows(table: Table, top: int, entries: np.ndarray, numeric: np.ndarray) -> bool:
    """Whether the first column is numbers that label the rows."""
    first, rest, rows = entries[:, 0], entries[:, 1:], len(table.cells) - top
    if table.width < 3 or not _are_ids(first) or distinct(table.codes[top:, 0]) < rows:
        return False
    if top and is_index_heading(table.cells[top - 1, 0]):
        return True
    if rows < 3 or (np.diff(first) <= 0).any() or not numeric.all():
        return False
    fractions = rest.shape[1] > 2 and (np.nan_to_num(rest[:, 0]) % 1).any()
    headed = top and (_is_square(rest, rows) or _are_wide_counts(rest) or fractions)
    return bool(headed or (rows > 3 and _are_counts(rest)))


def _numbers_the_columns(entries: np.ndarray, text_corner: bool) -> bool:
    """Whether the first row is numbers that head the columns: 1, 2, 3, or years, or ids."""
    cornered = bool(np.isnan(entries[0, 0]))
    row, below = entries[0, cornered:], entries[1:, cornered:]
    if len(set(row)) < len(row) or not _are_ids(row):
        return False
    counts_on = len(row) > 2 and (np.diff(row) == 1).all()
    apart = len(row) > 2 and row.min() > np.nan_to_num(below).max()
    if not cornered:
        return _is_square(below, len(below)) and bool(counts_on or apart or _is_hollow(below))
    return bool(not text_corner or counts_on or apart or _are_ids(entries[1:, 0]))


def _has_same_axes(block: Block) -> bool:
    """Whether the names above the numbers also run down a column beside them."""
    table, headings = block.table, set(map(heading_key, block.headings)) - {""}
    if len(table.cells) > 1000 * table.width:
        return False
    for column in table.cells[block.top :, : max(block.side, 1)].T:
        labels = set(map(heading_key, column))
        shared = len(headings & labels)
        if all(map(str.isdecimal, headings)):
            if shared == len(headings) == len(column) > 1:
                return True
        elif shared >= max(2, len(headings) / 2) and len(labels) > 0.8 * len(column):
            return True
    return False


def _has_named_ends(block: Block) -> bool:
    """Whether the columns that the header calls the ends can hold nodes, and are not species."""
    header = list(block.table.cells[0])
    columns = named_columns(header)
    source, target = columns.get("source", 0), columns.get("target", 0)
    if min(source, target) < block.side:
        return True
    if {header[source].casefold(), header[target].casefold()} in _PLAIN_ENDS:
        return True
    beside_names = block.side > block.indexed
    return not (beside_names or numbers_things(header) or _are_counts(block.numbers))


def _repeats_target(block: Block) -> bool:
    """Whether the header reads like 'predator, prey, prey 2', and is not a matrix's."""
    header = list(block.table.cells[0])
    stems = [name.casefold().rstrip("0123456789 ._") for name in header]
    source, target = (stems[named_columns(header).get(end, 0)] for end in ("source", "target"))
    return source != target and stems.count(target) > 1 and _has_named_ends(block)


def _judge_neighbours(table: Table) -> str | None:
    """Rows list neighbours if each node has one row, and cells past the second are nodes too."""
    codes = table.codes
    if len(codes) < 3 or distinct(codes[:, 0]) < len(codes):
        return None
    sample = table.sample()
    filled, ordered = sample.codes > 0, np.sort(sample.codes[:, 1:], axis=1)
    repeats = ((ordered[:, 1:] == ordered[:, :-1]) & (ordered[:, 1:] > 0)).any(axis=1)
    if (filled[:, 1:] > filled[:, :-1]).any() or repeats.mean() > 0.1 or not filled[1:, 2:].any():
        return None
    nodes = np.isin(sample.codes[:, 2:], codes[:, :2])[filled[:, 2:]].mean()
    ragged = len(set(filled.sum(axis=1))) > 2
    names = sample.apply(values.is_text)[1:, 1:][filled[1:, 1:]].mean() > 0.9
    if not names and not _are_ids(sample.apply(_rough_number, float)[1:, 1:][filled[1:, 1:]]):
        return None
    wide, one_kind = table.width > _NARROW + 1, np.isin(codes[:, 0], codes[:, 1:]).any()
    if not one_kind and table.width == 3 and filled.all():
        return None  # an id, and then a link
    if nodes > 0.9 and ((names and one_kind and table.separator != " ") or (ragged and wide)):
        return "neighbours"
    regular = len(codes) > 2 * table.width > 6 and np.isin(codes[1:, 1:], codes[:, 0]).all()
    if (nodes > 0.5 and (names or ragged)) or (ragged and wide) or regular:
        raise _doubt("neighbours", "a row seems to list several neighbours of a node")
    return None


def _judge_beside_two_names(block: Block) -> str:
    """Two columns of names are a link's ends, or else a genus and a species."""
    table, count = block.table, block.numbers.shape[1]
    first, second = table.codes[block.top :, block.indexed :].T[:2]
    if block.top and not any(table.cells[0, : block.side]):
        return "matrix"
    if np.isin(first, second).mean() > (0.2 if count > _NARROW else 0) and block.top < 2:
        return "edges"
    one_row_each = max(distinct(first), distinct(second)) == len(first) > 2
    unexplained = count - sum(role(name) is not None for name in block.headings)
    like_species = block.top and unexplained == count and (count > 2 or _sparse(block.numbers))
    if unexplained <= _NARROW and not (one_row_each and like_species):
        return "edges"
    name = table.cells[0, block.indexed + 1]
    raise _doubt("matrix", f"it has a second column of names ('{name}') and {count} of numbers")


def _judge_beside_names(block: Block) -> str:
    """Names, then numbers: a matrix, unless the first of the numbers are nodes."""
    table, numbers = block.table, block.numbers
    labels = table.codes[block.top :, block.side - 1]
    targets, rest = numbers[:, 0], numbers[:, 1:]
    narrow, repeated = numbers.shape[1] < _NARROW, distinct(labels) < 0.8 * len(labels)
    if (block.top and not table.cells[block.top - 1, block.side - 1]) or _are_counts(numbers):
        return "matrix"
    plain = not block.top and _are_ids(targets) and (len(labels) < 8 or not _alike(targets, rest))
    explained = repeated or plain or block.has_measures
    if narrow and explained and not (_sparse(targets) and _sparse(rest)):
        return "edges"
    if not repeated and (_sparse(numbers) or not _are_ids(targets)):
        return "matrix"
    if rest.shape[1] > 1 and not repeated and _alike(targets, rest):
        return "matrix"
    if (
        _are_ids(targets)
        and not _alike(targets, rest)
        and (narrow or (repeated and not _sparse(rest)))
    ):
        return "edges"
    raise _doubt("matrix", "its second column could hold nodes, or numbers like those after it")


def _judge_numbers(block: Block) -> str:
    """Numbers alone: a matrix, unless the first two columns are nodes."""
    numbers, rows = block.numbers, len(block.table.cells) - block.top
    width = numbers.shape[1]
    ends, rest = numbers[:, :2], numbers[:, 2:]
    if width < 3:
        return "matrix" if block.indexed and rows > 3 and _are_counts(numbers) else "edges"
    whole = width == block.table.width - block.side  # no column of text follows
    if (whole and _is_square(numbers, rows)) or (rows > 2 and _are_counts(numbers)):
        return "matrix"
    if block.has_measures or block.headings[:2] in (["u", "v"], ["i", "j"]):
        return "edges"
    ids = _are_ids(ends[np.isfinite(ends)])
    if rows == 2 and ids and not _sparse(numbers) and width > _NARROW:
        raise _doubt("matrix", "it has two long rows (if each column is a link, transpose it)")
    if _are_wide_counts(numbers) or (width > _NARROW and not ids):
        return "matrix"
    # A few rows can look like anything, so they get the benefit of the doubt.
    many = rows > 5 or block.indexed
    zeros = rows > (4 if block.top and width > 3 else 7) and all(map(_sparse, (*ends.T, rest)))
    wide = width > _NARROW and (_alike(ends, rest) or _sparse(rest, 0.4) or width > 3 * _NARROW)
    if zeros or wide or (many and (_may_be_counts(block) if ids else not _are_ids(rest))):
        reason = f"the first two of its {width} columns of numbers look like the others"
        raise _doubt("matrix", reason)
    return "edges"


def _may_be_counts(block: Block) -> bool:
    """Whether a few columns of whole numbers behave as counts do, and as links seldom do."""
    ends, rest = block.numbers[:, :2], block.numbers[:, 2:]
    numbered_rows = block.top and rest.shape[1] > 1 and (np.diff(ends[:50, 0]) == 1).all()
    if numbered_rows and _alike(ends[:, 1], rest):
        return True
    loops, repeats = (ends[:, 0] == ends[:, 1]).sum(), len(ends) - len(np.unique(ends, axis=0))
    by_chance = min(loops, repeats) > len(ends) / 20
    return _alike(ends, rest) and (by_chance or numbers_things(block.headings))


def _is_square(numbers: np.ndarray, rows: int) -> bool:
    """Up to 4 × 4, a square could be a few links, unless its diagonal is empty."""
    return rows == numbers.shape[1] > 2 and (rows > _NARROW or _is_hollow(numbers))


def _is_hollow(numbers: np.ndarray) -> bool:
    return not np.nan_to_num(numbers.diagonal()).any()


def _are_wide_counts(numbers: np.ndarray) -> bool:
    """Whether many columns are all of one kind, as the columns of a list of links never are."""
    return numbers.shape[1] > 2 * _NARROW and _alike(numbers[:, :2], numbers[:, 2:])


def _are_counts(numbers: np.ndarray) -> bool:
    """Whether the first two columns cannot be nodes: all is 0 or 1, or both are often empty."""
    filled = np.nan_to_num(numbers)
    empty = ~filled[:, :2].any(axis=1)
    often = empty.sum() > max(1, len(empty) / 10) and _sparse(numbers)
    return bool(np.isin(filled, (0, 1)).all() or often or np.isnan(numbers[:, :2]).mean() > 0.3)


def _are_ids(numbers: np.ndarray) -> bool:
    return bool(numbers.size and (np.isfinite(numbers) & (numbers == numbers.round())).all())


def _sparse(numbers: np.ndarray, share: float = 0.15) -> bool:
    return bool(numbers.size and (np.nan_to_num(numbers) == 0).mean() > share)


def _alike(first: np.ndarray, rest: np.ndarray) -> bool:
    """Whether two groups of columns could be counts of one kind: whole, and of like size."""
    first, rest = np.nan_to_num(first), np.nan_to_num(rest)
    middles = np.median(rest, axis=0)
    return bool(
        _are_ids(rest) and (middles <= 3 * first.max()).all() and first.max() < 10 * rest.max()
    )


def _rough_number(cell: str) -> float:
    """A cell's value, near enough to judge by, or NaN if it is not a number."""
    try:
        return min(max(float(cell), -1e30), 1e30)
    except ValueError:
        if not values.is_number(cell):
            return np.nan
        digits = cell.casefold().replace("true", "1").strip("0.,$€£¥% false")
        return 0 if not digits else 1 if digits == "1" else 1.5


def _doubt(other: str, reason: str) -> LinkbenchError:
    what = "a matrix" if other == "matrix" else "lists of neighbours"
    return LinkbenchError(
        f"this could be a list of links or {what}: {reason}. "
        f"Say which it is: --layout edges or --layout {other}."
    )
