"""Adjacency matrices: labelled or bare tables, Matrix Market, MATLAB, and arrays in memory."""

import io
from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
from scipy import sparse

from linkbench.errors import LinkbenchError, counted, some, suggestion
from linkbench.formats import values
from linkbench.formats.columns import names_both_ends
from linkbench.formats.edgelist import konect_kind
from linkbench.formats.source import parsing
from linkbench.formats.table import Table
from linkbench.listing import Listing, Reading

MAX_DECLARED_NODES = 10**7


def from_matrix(matrix: Any, names: Sequence[Hashable] | None = None, first: int = 0) -> Listing:
    """Entry (i, j) is the link from i to j. Nodes without names are numbered from `first`."""
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1] or matrix.dtype.kind not in "biuf":
        raise LinkbenchError(
            f"an adjacency matrix must be square and hold real numbers, and this is "
            f"{' × '.join(map(str, matrix.shape))} of {matrix.dtype}."
        )
    check_declared(matrix.shape[0])
    entries = sparse.csr_array(matrix.astype(float))
    if np.isnan(entries.data).any():
        raise LinkbenchError("the matrix has missing values. Put 0 where there is no link.")
    directed = bool((entries != entries.T).nnz)
    entries = entries.tocoo() if directed else sparse.triu(entries, format="coo")
    entries.eliminate_zeros()
    n = matrix.shape[0]
    nodes = np.fromiter(range(first, first + n) if names is None else names, object, n)
    listing = Listing(nodes[entries.row], nodes[entries.col], entries.data, nodes=list(nodes))
    listing.directed, listing.mutual = directed, not directed
    listing.notes = [f"an adjacency matrix, {'rows point to columns' if directed else 'symmetric'}"]
    return listing


def from_labelled(
    entries: np.ndarray, rows: Sequence[Hashable], columns: Sequence[Hashable]
) -> Listing:
    """A matrix with names on both axes, in any order. NaN is an empty cell: no link."""
    for axis in (rows, columns):
        if len(set(axis)) < len(axis):
            twice = next(name for at, name in enumerate(axis) if name in axis[:at])
            raise LinkbenchError(f"the matrix has two rows or columns called '{twice}'.")
    place = {name: at for at, name in enumerate(dict.fromkeys([*rows, *columns]))}
    two_sided = len(place) == len(rows) + len(columns)
    if not two_sided and len(rows) == len(columns) < len(place):
        odd = [name for name in columns if name not in set(rows)]
        if len(odd) < len(columns) / 2:
            raise LinkbenchError(
                f"the matrix has the column '{odd[0]}' and no such row. "
                + suggestion(str(odd[0]), map(str, rows))
            )
    if list(rows) == list(columns):
        for half in (entries, entries.T):
            if np.isnan(half[np.triu_indices(len(rows), 1)]).all():  # only one half filled in
                entries = np.where(np.isnan(half), half.T, half)
    i, j = np.nonzero((entries != 0) & ~np.isnan(entries))
    ends = (i, np.array([place[name] for name in columns])[j])
    matrix = sparse.coo_array((entries[i, j], ends), shape=(len(place), len(place)))
    listing = from_matrix(matrix + matrix.T if two_sided else matrix, list(place))
    if two_sided:
        listing.notes = ["a two-sided matrix: each row is linked to the columns marked in it"]
    return listing


def read_matrix_table(table: Table, reading: Reading) -> Listing | None:
    """The table's links if it is an adjacency matrix; None if it may be an edge list."""
    if reading.source or reading.target or konect_kind(table) or table.width < 3:
        return None
    for start in range(min(len(table.cells) - 1, 10)):
        if (table.cells[start] != "").sum() >= table.width - 1:
            break
    else:
        return None
    table = table.from_row(start)
    cells = table.cells
    if labelled := _with_labels(table):
        body = np.where(np.isin(labelled.cells[1:, 1:], ("x", "X")), "1", labelled.cells[1:, 1:])
        entries = values.numbers(body, table.lines[1:], table.separator, reading.decimal)
        rows, columns = list(labelled.cells[1:, 0]), list(labelled.cells[0, 1:])
        for name in filter(values.is_total, {*rows} ^ {*columns} or rows):
            raise LinkbenchError(f"'{name}' in the matrix is not a node. Remove its row or column.")
        listing = from_labelled(entries, rows, _spelled_as(columns, rows))
        if unknown := (np.isnan(entries) & (body != "")).sum():
            listing.notes.append(f"{counted(unknown, 'missing value')} taken as not linked")
    elif _is_bare_matrix(cells):
        entries = values.numbers(cells, table.lines, table.separator, reading.decimal)
        listing = from_matrix(entries, first=1)
    elif len(cells) == table.width + 1 and len(set(cells[0])) == table.width:
        if not _is_bare_matrix(cells[1:]) or names_both_ends(cells[0]):
            return None
        entries = values.numbers(cells[1:], table.lines[1:], table.separator, reading.decimal)
        listing = from_labelled(entries, list(cells[0]), list(cells[0]))
    else:
        _refuse_untidy_matrix(table)
        return None
    listing.notes[:0] = table.notes
    return listing


def _with_labels(table: Table) -> Table | None:
    """The table, its corner cell in place, if names head the rows and columns of its numbers."""
    for candidate in (table, table.with_corner()):
        corner, columns, rows = (
            candidate.cells[0, 0],
            candidate.cells[0, 1:],
            candidate.cells[1:, 0],
        )
        if not all(columns) or len(rows) > 1000 * len(columns) or not all(rows):
            continue
        shared = len(set(_spelled_as(list(columns), list(rows))) & set(rows))
        if shared == len(rows) == len(columns) and not (values.is_number(corner) and shared < 4):
            return None if _is_bare_matrix(candidate.cells) else candidate
        body = candidate.cells[1:50, 1:].ravel()
        marks = [cell for cell in body if cell not in ("x", "X")]
        if values.is_number(corner) or not (values.all_numbers(marks) or not any(marks)):
            continue
        zeros = sum(cell in ("", "0", "0.0") for cell in body) > len(body) / 5
        named = not values.all_numbers(columns) and not values.all_numbers(rows)
        sparse_table = (
            zeros and len(set(rows)) == len(rows) and not names_both_ends([corner, *columns])
        )
        if named and (sparse_table or shared > max(len(columns) / 2, 2)):
            return candidate
    return None


def _refuse_untidy_matrix(table: Table) -> None:
    """Names across the top that also run down a column are never an edge list's header."""
    across = {cell for cell in table.cells[0] if cell and not values.is_number(cell)}
    for at, column in enumerate(table.cells[1:2000].T):
        if len(across & set(column)) > max(2, len(across) / 2):
            raise LinkbenchError(
                f"line {table.lines[0]} and column {at + 1} have the same names, "
                "as in an adjacency "
                "matrix. Keep only the names, in the first row and column, and the numbers."
            )


def _spelled_as(columns: list[str], rows: list[str]) -> list[str]:
    """Column names as the rows spell them, if they differ only in case or as R alters them."""

    def key(name: str) -> str:
        name = name[1:] if name[:1] == "X" and name[1:2].isdigit() else name
        return "".join(letter for letter in name.casefold() if letter.isalnum())

    spelled, exact = {key(name): name for name in rows}, set(rows)
    return [name if name in exact else spelled.get(key(name), name) for name in columns]


def _is_bare_matrix(cells: np.ndarray) -> bool:
    """Square and all numbers. Up to 4 × 4 it could be an edge list, unless its diagonal is 0."""
    if cells.shape[0] != cells.shape[1] or not all(map(values.is_number, set(cells[:50].ravel()))):
        return False
    zero_diagonal = all(not cell.strip("0.,e+") for cell in cells.diagonal())
    return len(cells) > 4 or zero_diagonal or set(cells.ravel()) <= {"0", "1"}


def read_matrix_market(data: bytes) -> Listing:
    from scipy.io import mminfo, mmread

    with parsing("Matrix Market"):
        rows, _, entries, *_ = mminfo(io.BytesIO(data))
        if entries > len(data):
            raise LinkbenchError(f"it declares {entries:,} entries and is too short to hold them.")
        check_declared(rows)
        return from_matrix(mmread(io.BytesIO(data + b"\n")), first=1)


def read_matlab(data: bytes, variable: str | None) -> Listing:
    """The file's adjacency matrix, or its edge list of two or three columns."""
    from scipy.io import loadmat

    with parsing("a MATLAB file (save it with -v7)"):
        found = {
            name: value
            for name, value in loadmat(io.BytesIO(data)).items()
            if getattr(value, "ndim", 0) == 2
            and value.dtype.kind in "biuf"
            and min(value.shape) > 1
        }
    square = [name for name, value in found.items() if value.shape[0] == value.shape[1]]
    names = [variable] if variable in found else [] if variable else square or list(found)
    if len(names) != 1:
        raise LinkbenchError(f"its matrices are: {some(found) or 'none'}. Pick one with --sheet.")
    matrix = found[names[0]]
    if names[0] in square or sparse.issparse(matrix) or matrix.shape[1] > 3:
        return from_matrix(matrix, first=1)
    if not np.isfinite(matrix[:, :2]).all() or (matrix[:, :2] % 1).any():
        raise LinkbenchError(f"'{names[0]}' is neither square nor a list of node numbers.")
    weights = matrix[:, 2].astype(float) if matrix.shape[1] == 3 else None
    return Listing(matrix[:, 0].astype(int), matrix[:, 1].astype(int), weights)


def check_declared(nodes: int) -> None:
    if nodes > MAX_DECLARED_NODES:
        raise LinkbenchError(f"it declares {nodes:,} nodes; the limit is {MAX_DECLARED_NODES:,}.")
