"""Which nodes a matrix's rows and columns stand for: the same ones, two sides, or some of each."""

import re
from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from linkbench.io.listing import objects, two_sides
from linkbench.io.options import Reading
from linkbench.io.spellings import heading_key
from linkbench.support.errors import LinkbenchError, some, suggestion

Names = Sequence[Hashable]
_NUMBERED = re.compile(r"(?:[VX]|Var|Column)?(\d{1,9})")  # as programs name an axis
_CATCH_ALL = re.compile(r"(?i)unidentified|unknown|undetermined|others?\b")


@dataclass(frozen=True)
class Axes:
    """The nodes, and the index among them of each row and each column."""

    nodes: np.ndarray
    rows: np.ndarray
    columns: np.ndarray
    left: np.ndarray | None = None
    notes: Sequence[str] = ()


def match_axes(
    entries: sparse.csr_array,
    rows: Names | None,
    columns: Names | None,
    first: int,
    reading: Reading,
) -> Axes:
    """Match the axes by their names. One that has none is numbered from `first`."""
    unnamed, only_above = rows is None or columns is None, rows is None
    rows = range(first, first + entries.shape[0]) if rows is None else _distinct(rows)
    columns = range(first, first + entries.shape[1]) if columns is None else _distinct(columns)
    numbered = [_is_numbered(axis) for axis in (rows, columns)]
    if not unnamed:
        columns = _spelled_as(columns, rows)
    shared = set() if unnamed or all(numbered) else set(rows) & set(columns)
    if len(shared) == len(rows) == len(columns):
        return _union(rows, columns)
    if shared:
        return _overlapping(rows, columns, shared, reading)
    if len(rows) == len(columns) and _is_adjacency(entries, unnamed, numbered, reading):
        names = columns if only_above or (numbered[0] and not numbered[1]) else rows
        notes = [] if any(numbered) else ["the columns are taken for the rows, in the same order"]
        return _union(names, names, *notes)
    return _sides(rows, columns)


def _is_adjacency(
    entries: sparse.csr_array, unnamed: bool, numbered: list[bool], reading: Reading
) -> bool:
    """Whether a square whose names do not match has the same nodes on both axes, in order."""
    hollow, symmetric = not entries.diagonal().any(), not (entries != entries.T).nnz
    if reading.two_sided:  # then only if it already keeps the sides apart
        i, j = entries.nonzero()
        return all(numbered) and ((symmetric and hollow) or not np.isin(i, j).any())
    if unnamed or all(numbered):
        return True
    if not any(numbered):
        return symmetric and hollow and entries.shape[0] > 3
    if hollow or symmetric or reading.two_sided is False or reading.layout:
        return hollow or symmetric or reading.two_sided is False
    raise LinkbenchError(
        "the matrix is square, and one axis is numbered. Say --one-sided if both axes are the "
        "same nodes in the same order, or --two-sided if they are different nodes."
    )


def _overlapping(rows: Names, columns: Names, shared: set[Hashable], reading: Reading) -> Axes:
    """Axes that share some names: prey and predators, or one set of nodes spelled in two ways."""
    if reading.two_sided:
        return _sides(rows, columns)
    odd_rows, odd_columns = ([x for x in axis if x not in shared] for axis in (rows, columns))
    square = len(rows) == len(columns)
    in_step = square and all(a == b for a, b in zip(rows, columns, strict=True) if a in shared)
    # Columns such as 'pike (n=2)', in step with the rows.
    annotated = len(shared) > 2 and sum("(" in str(x) for x in odd_columns) > len(odd_columns) / 2
    can_merge = in_step or (square and len(odd_rows) == 1)
    if can_merge and (
        reading.spellings == "merge" or (in_step and annotated and not reading.spellings)
    ):
        names = dict(zip(odd_columns, odd_rows, strict=True))
        pairs = some((f"'{column}' for '{row}'" for column, row in names.items()), 2)
        return _union(rows, [names.get(x, x) for x in columns], f"took the column {pairs}")

    species = [name for name in shared if not _CATCH_ALL.match(str(name))]
    few = len(species) <= min(len(rows), len(columns)) / 5
    if (
        reading.layout
        or reading.spellings == "keep"
        or reading.two_sided is False
        or not (square or few)
    ):
        return _union(rows, columns, f"{len(shared):,} names are on both axes")
    as_they_stand = "To take the names as they stand, say --layout matrix"
    if few and not in_step:
        raise LinkbenchError(
            f"the matrix has {some(sorted(map(repr, shared)), 3)} on both axes, and otherwise "
            f"different names. If the axes are two kinds of node, say --two-sided. {as_they_stand}."
        )
    near = suggestion(str(odd_columns[0]), map(str, odd_rows))
    raise LinkbenchError(
        f"the matrix's columns and rows differ in name: it has the column '{odd_columns[0]}' and "
        f"no such row. {near.replace('Choose from', 'The rows with no column are')} {as_they_stand}"
        + ("; if they are the same nodes, say --spellings merge." if can_merge else ".")
    )


def _union(rows: Names, columns: Names, *notes: str) -> Axes:
    place = {name: at for at, name in enumerate(dict.fromkeys([*rows, *columns]))}
    across = np.fromiter(map(place.__getitem__, columns), int)
    return Axes(objects(place), np.arange(len(rows)), across, notes=notes)


def _sides(rows: Names, columns: Names) -> Axes:
    nodes, left = two_sides(rows, columns)
    return Axes(nodes, np.flatnonzero(left), np.flatnonzero(~left), left)


def _distinct(axis: Names) -> Names:
    if twice := [name for name, count in Counter(axis).items() if count > 1]:
        raise LinkbenchError(f"the matrix has two rows or columns called '{twice[0]}'. Rename one.")
    return axis


def _is_numbered(axis: Names) -> bool:
    """Whether the names just count the rows or columns, from 0 or 1."""
    if isinstance(axis, range):
        return True
    numbers = [int(match[1]) for name in axis if (match := _NUMBERED.fullmatch(str(name)))]
    return any(numbers == list(range(first, first + len(axis))) for first in (0, 1))


def _spelled_as(columns: Names, rows: Names) -> Names:
    """Column names as the rows spell them, if they differ only in case or as R alters them."""
    exact, taken = set(rows), set(columns)
    spelled = {heading_key(str(name)): name for name in rows if name not in taken}
    spelled.pop("", None)
    return [x if x in exact else spelled.pop(heading_key(str(x)), x) for x in columns]
