"""What the solvers need from a processor, and the CPU's version of it."""

from typing import Any, Protocol

import numpy as np
from scipy import linalg, sparse

# A NumPy array or a PyTorch tensor. The solvers use only what the two spell alike.
Array = Any


class Device(Protocol):
    """The few steps that differ between NumPy on a CPU and PyTorch on a GPU."""

    def put(self, array: Array, dtype: str) -> Array:
        """The array on this device. A SciPy sparse one may stay sparse."""

    def get(self, array: Array) -> np.ndarray:
        """The array in main memory."""

    def stack(self, arrays: list[Array]) -> Array:
        """The arrays along a new first axis."""

    def batch_size(self, entries: int) -> int:
        """How many matrices of this many entries to solve at once: 0 if none fits."""

    def ran_out(self, error: Exception) -> bool:
        """Whether an error says that a batch did not fit in the device's own memory."""

    def eigh(self, matrix: Array) -> tuple[Array, Array]:
        """Ascending eigenvalues of a symmetric matrix, and its eigenvectors as columns."""

    def shrink(self, batch: Array, symmetric: bool, rough: bool) -> Array:
        """Each matrix with its singular values lowered by 1, stopping at 0.

        The matrices are at least as tall as wide. If `rough`, two digits are enough.
        """


class Cpu:
    """LAPACK through SciPy, which unlike NumPy computes in float32 when given float32."""

    def put(self, array: Array, dtype: str) -> Array:
        return array.astype(dtype, copy=False)

    def get(self, array: Array) -> np.ndarray:
        return array.toarray() if sparse.issparse(array) else array

    def stack(self, arrays: list[Array]) -> Array:
        return np.stack(arrays)

    def batch_size(self, entries: int) -> int:
        return 1

    def ran_out(self, error: Exception) -> bool:
        return False

    def eigh(self, matrix: Array) -> tuple[Array, Array]:
        return linalg.eigh(self.get(matrix), driver="evd", check_finite=False)

    def shrink(self, batch: Array, symmetric: bool, rough: bool) -> Array:
        (matrix,) = batch
        if symmetric:
            values, vectors = _eigenpairs_beyond_one(matrix)
            vectors *= np.sqrt(np.abs(values) - 1)
            first_positive = values.searchsorted(0)
            negative, positive = vectors[:, :first_positive], vectors[:, first_positive:]
            shrunk = positive @ positive.T
            shrunk -= negative @ negative.T
        else:
            squares, vectors = _eigenpairs_beyond_one(matrix.T @ matrix)
            shrunk = ((matrix @ vectors) * (1 - np.abs(squares) ** -0.5)) @ vectors.T
        return shrunk[None]


def _eigenpairs_beyond_one(matrix: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The eigenpairs of a symmetric matrix whose value is outside [-1, 1].

    These are the three stages of LAPACK's `syevd`, called one by one so that the last,
    over a third of its time, is spent on the wanted vectors alone.
    """
    n = len(matrix)
    if n == 1:
        wanted = np.abs(matrix[0]) > 1
        return matrix[0, wanted], np.ones_like(matrix)[:, wanted]
    sytrd, stevd, ormqr = linalg.get_lapack_funcs(("sytrd", "stevd", "ormqr"), (matrix,))
    reflectors, diagonal, beside, scales, _ = sytrd(matrix.T, lower=1, lwork=16 * n)
    values, vectors, failed = stevd(diagonal, beside)
    if failed:
        raise np.linalg.LinAlgError("the eigenvalues did not converge")
    wanted = np.abs(values) > 1
    vectors = vectors[:, wanted]
    if wanted.any():
        workspace = 64 * (n + 65)
        vectors[1:] = ormqr("L", "N", reflectors[1:, :-1], scales, vectors[1:], workspace)[0]
    return values[wanted], vectors


CPU = Cpu()
