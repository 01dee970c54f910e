"""A vector for each node, from products of a sparse matrix with a few dense columns."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy import sparse

from linkbench.numerics.compiled import Array, Rows, in_threads, kernel, rows_of, slices

ROUNDS = 3  # of subspace iteration, each of which multiplies by the matrix twice
_BLOCK = 10_000


def product(matrix: sparse.csr_array, dense: Array, cores: int = 1) -> Array:
    """matrix @ dense, in single precision."""
    rows, dense = rows_of(matrix), np.ascontiguousarray(dense, np.float32)
    result = np.empty((matrix.shape[0], dense.shape[1]), np.float32)
    blocks = slices(len(result), _BLOCK)
    in_threads(lambda block: _product(rows, dense, block.start, block.stop, result), blocks, cores)
    return result


def singular_vectors(
    matrix: sparse.csr_array, rank: int, rng: np.random.Generator, symmetric: bool, cores: int = 1
) -> tuple[Array, Array, Array]:
    """U, s and V such that U diag(s) Vᵀ approximates the matrix, with the largest |s| first.

    If it is symmetric, V is U and s holds signed eigenvalues. The method is subspace iteration from
    random vectors, and is exact if `rank` is at least the matrix's own.
    """
    transposed = matrix if symmetric else matrix.T.tocsr()
    basis = probes(matrix.shape[0], rank, rng)
    for _ in range(ROUNDS * (rank < len(basis))):
        basis = product(transposed, basis, cores)
        basis = product(matrix, basis, cores)
        basis = basis @ _whitening(basis)[1]
    image = product(transposed, basis, cores)
    if not symmetric:
        values, turn = _whitening(image)
        return basis @ (turn * values), values, image @ turn
    values, turn = np.linalg.eigh(basis.T @ image)
    order = np.argsort(-np.abs(values), kind="stable")
    vectors = basis @ turn[:, order]
    return vectors, values[order], vectors


def probes(rows: int, columns: int, rng: np.random.Generator) -> Array:
    """Columns of random signs or, if there are to be as many as rows, the identity matrix."""
    if columns >= rows:
        return np.eye(rows, dtype=np.float32)
    return (2 * rng.integers(2, size=(rows, columns), dtype=np.int8) - 1).astype(np.float32)


def smoothed(
    step: sparse.csr_array, signals: Array, after: Sequence[int], cores: int = 1
) -> Iterator[Array]:
    """stepᵗ @ signals with rows of unit length, for each t in `after`."""
    for done in range(1, max(after) + 1):
        signals = product(step, signals, cores)
        if done in after:
            yield unit_rows(signals)


def unit_rows(vectors: Array) -> Array:
    """The rows over their lengths. A row of zeros stays."""
    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
    return vectors / np.maximum(lengths, 1e-20)[:, None]


def inner_products(
    left: Array, right: Array, u: Array, v: Array, weights: Array | None = None
) -> Array:
    """Σ_d left[u, d] right[v, d] weights[f, d]: a row for each f, and a column for each pair."""
    weights = np.ones((1, left.shape[1])) if weights is None else weights
    found = np.empty((len(weights), len(u)), np.float32)
    arrays = (np.ascontiguousarray(x, np.float32) for x in (left, right, weights))
    _inner_products(*arrays, u.astype(np.uint32), v.astype(np.uint32), found)
    return found


def nearness(vectors: Array, groups: sparse.csr_array, widths: Array, u: Array, v: Array) -> Array:
    """How near each u is to the other nodes w in row v of `groups`, d being their distance.

    There is a column for each pair. A row for each width h has Σ groups[v, w] / (1 + d²/h)², and
    a last one has the largest 1 / (1 + d²).
    """
    found = np.zeros((len(widths) + 1, len(u)), np.float32)
    arrays = (np.ascontiguousarray(x, np.float32) for x in (vectors, widths))
    _nearness(*arrays, rows_of(groups), u.astype(np.uint32), v.astype(np.uint32), found)
    return found


def _whitening(columns: Array) -> tuple[Array, Array]:
    """The singular values that stand out of rounding, and T that makes columns @ T orthonormal."""
    blocks = (columns[rows].astype(float) for rows in slices(len(columns), _BLOCK))
    squares, vectors = np.linalg.eigh(sum(block.T @ block for block in blocks))
    kept = np.flatnonzero(squares > 1e-10 * squares.max(initial=0))[::-1]
    values = np.sqrt(squares[kept])
    return values.astype(np.float32), (vectors[:, kept] / values).astype(np.float32)


@kernel
def _product(rows: Rows, dense: Array, start: int, stop: int, result: Array) -> None:
    starts, columns, values = rows
    for row in range(start, stop):
        total = result[row]
        for d in range(len(total)):
            total[d] = 0
        for at in range(starts[row], starts[row + 1]):
            value, other = values[at], dense[columns[at]]
            for d in range(len(total)):
                total[d] += value * other[d]


@kernel
def _inner_products(
    left: Array, right: Array, weights: Array, us: Array, vs: Array, found: Array
) -> None:
    for pair in range(len(us)):
        x, y = left[us[pair]], right[vs[pair]]
        for row in range(len(weights)):
            total = np.float32(0)
            for d in range(len(x)):
                total += x[d] * y[d] * weights[row, d]
            found[row, pair] = total


@kernel
def _nearness(
    vectors: Array, widths: Array, groups: Rows, us: Array, vs: Array, found: Array
) -> None:
    starts, nodes, weights = groups
    for pair in range(len(us)):
        for at in range(starts[vs[pair]], starts[vs[pair] + 1]):
            if nodes[at] == us[pair]:
                continue
            x, y, square = vectors[us[pair]], vectors[nodes[at]], np.float32(0)
            for d in range(len(x)):
                square += (x[d] - y[d]) ** 2
            for row, width in enumerate(widths):
                found[row, pair] += weights[at] * (width / (width + square)) ** 2
            found[-1, pair] = max(found[-1, pair], 1 / (1 + square))
