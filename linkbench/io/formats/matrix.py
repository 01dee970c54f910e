"""Matrices in memory: of a network's nodes against themselves, or of one side against the other."""

from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
from scipy import sparse

from linkbench.io.formats.matrix_axes import match_axes
from linkbench.io.listing import Listing, check_declared
from linkbench.io.options import Reading
from linkbench.support.errors import LinkbenchError, counted


def from_matrix(
    matrix: Any,
    reading: Reading,
    rows: Sequence[Hashable] | None = None,
    columns: Sequence[Hashable] | None = None,
    *,
    first: int = 0,
    blank: np.ndarray | None = None,
) -> Listing:
    """List the links of a dense or sparse matrix. Entry (i, j) is the link from i to j.

    An axis without names is numbered from `first`. NaN marks a pair that was not observed,
    except where `blank` says that the cell was just left empty.
    """
    if matrix.ndim != 2 or matrix.dtype.kind not in "biuf":
        raise LinkbenchError(
            f"a matrix must have two axes and hold real numbers, and this is "
            f"{' × '.join(map(str, matrix.shape))} of {matrix.dtype}."
        )
    check_declared(max(matrix.shape))
    if not sparse.issparse(matrix):
        matrix = np.asarray(matrix)
        aligned = rows is None or columns is None or list(rows) == list(columns)
        matrix = _filled_in(matrix, blank, aligned and matrix.shape[0] == matrix.shape[1])
        i, j = np.nonzero(matrix)
        matrix = sparse.coo_array((matrix[i, j].astype(float), (i, j)), shape=matrix.shape)
    entries = sparse.csr_array(matrix.astype(float))
    unknown = entries.tocoo(copy=True)
    entries.data[np.isnan(entries.data)] = 0
    entries.eliminate_zeros()

    axes = match_axes(entries, rows, columns, first, reading)
    cells = entries.tocoo()
    ends, weights = np.column_stack([axes.rows[cells.row], axes.columns[cells.col]]), cells.data
    directed = False
    if axes.left is None:
        square = sparse.csr_array((weights, tuple(ends.T)), shape=(len(axes.nodes),) * 2)
        directed = bool((square != square.T).nnz)
        half = directed | (ends[:, 0] <= ends[:, 1])
        ends, weights = ends[half], weights[half]
        note = f"an adjacency matrix, {'rows point to columns' if directed else 'symmetric'}"
    else:
        note = "a two-sided matrix: each row is linked to the columns marked in it"
    listing = Listing(axes.nodes, ends, weights, directed=directed, mutual=not directed)
    listing.left, listing.notes = axes.left, [note, *axes.notes]

    gaps = np.isnan(unknown.data)
    pairs = np.column_stack([axes.rows[unknown.row[gaps]], axes.columns[unknown.col[gaps]]])
    pairs = pairs[pairs[:, 0] != pairs[:, 1]]
    links = np.count_nonzero(axes.rows[cells.row] != axes.columns[cells.col])
    if (
        len(pairs) + links
        < len(axes.rows) * len(axes.columns) - np.isin(axes.rows, axes.columns).sum()
    ):
        listing.unobserved = pairs
    elif len(pairs):  # a pivot table has NA, and no zeros, where there is no link
        listing.notes.append(f"{counted(len(pairs), 'NA cell')} taken as no link, as none is 0")
    return listing


def _filled_in(matrix: np.ndarray, blank: np.ndarray | None, square: bool) -> np.ndarray:
    """The matrix with 0 in its blank cells. If one triangle is all gaps, it mirrors the other."""
    if matrix.dtype.kind != "f" or not (gaps := np.isnan(matrix)).any():
        return matrix
    filled = matrix if blank is None else np.where(blank, 0, matrix)
    if square:
        upper = ~np.tri(len(matrix), dtype=bool)
        for half in (upper, upper.T):
            if gaps[half].all():
                return np.where(half, filled.T, filled)
    return filled
