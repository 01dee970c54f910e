"""Structural perturbation: Eqs. 3 to 6 of Xu et al. 2017, after Lü et al. 2015.

With R = V diag(w) Vᵀ the symmetric part of what remains of a network, and Δ that of the links
removed, the perturbed matrix is R + V B Vᵀ. B keeps the entries of VᵀΔV whose two eigenvalues are
equal. For simple eigenvalues B is diagonal and this is Eq. 5. Keeping the whole block of a repeated
eigenvalue makes the result independent of the basis that LAPACK picks for it.
"""

from collections.abc import Iterable

import numpy as np
from scipy import sparse

from linkbench.numerics.device import CPU, Array, Device
from linkbench.numerics.duplicate_rows import DuplicateRows, merged, restored
from linkbench.numerics.rounding import without_noise

EQUAL_EIGENVALUES = 1e-9  # as a share of the largest
SPARSE_FROM_NODES = 200  # below this, sparse matrices cost more than they save
WORTH_MERGING = 0.95  # the share of rows that are distinct


class Perturbation:
    """Eq. 6 of one network: its symmetric part, perturbed by any sets of removed links."""

    def __init__(self, adjacency: sparse.csr_array, directed: bool, device: Device = CPU) -> None:
        self.directed, self.device = directed, device
        self.adjacency = (
            adjacency if adjacency.shape[0] >= SPARSE_FROM_NODES else adjacency.toarray()
        )
        self.symmetric = (self.adjacency + self.adjacency.T) / 2
        self.unlinked = self.symmetric.sum(axis=0) == 0

    def mean(self, removals: Iterable[np.ndarray]) -> np.ndarray:
        """The mean over the removals, each a k × 2 array of links."""
        total, draws = np.zeros(self.symmetric.shape), 0
        for links in removals:
            delta = self._symmetric_part(links)
            rest = self.symmetric - delta
            rest = rest.toarray() if sparse.issparse(rest) else rest
            total += rest
            total += _change(rest, delta, self.device)
            draws += 1
        total[self.unlinked] = total[:, self.unlinked] = 0
        return without_noise((total + total.T) / (2 * draws), self.symmetric.max())

    def _symmetric_part(self, links: np.ndarray) -> Array:
        ends, shape = tuple(links.T), self.symmetric.shape
        weights = self.adjacency[ends] / (2 if self.directed else 1)
        if sparse.issparse(self.symmetric):
            half = sparse.csr_array((weights, ends), shape)
        else:
            half = np.zeros(shape)
            half[ends] = weights
        return half + half.T


def _change(rest: np.ndarray, delta: Array, device: Device) -> np.ndarray:
    """V B Vᵀ, from a smaller matrix if many nodes have equal neighbours.

    With Q's columns the normalised indicators of the sets of such nodes, R = Q (QᵀRQ) Qᵀ. The rest
    of R's null space needs no basis, as its projector is D = I − QQᵀ. With N the null vectors from
    QᵀRQ, the null block of the result gains only D Δ NNᵀ, its transpose, and D Δ D.
    """
    n = len(rest)
    rows = DuplicateRows.among_rows(rest) if sparse.issparse(delta) else None
    if rows is None or len(rows.kept) > WORTH_MERGING * n:
        return _change_and_null_vectors(rest, delta, device)[0]
    nodes = np.flatnonzero(rows.filled)
    kinds = rows.kind[nodes]
    q = sparse.csr_array((1 / rows.scale[kinds], (nodes, kinds)), (n, len(rows.kept)))
    small, null = _change_and_null_vectors(merged(rest, rows, rows), q.T @ delta @ q, device)
    change, null = restored(small, rows, rows), q @ null
    d = sparse.eye_array(n) - q @ q.T
    d.eliminate_zeros()
    touched = np.flatnonzero(abs(d).sum(axis=1))
    cross = (d[touched] @ (delta @ null)) @ null.T
    change[touched] += cross
    change[:, touched] += cross.T
    within = (d @ delta @ d).tocoo()
    change[within.coords] += within.data
    return change


def _change_and_null_vectors(
    rest: np.ndarray, delta: Array, device: Device
) -> tuple[np.ndarray, np.ndarray]:
    values, vectors = device.eigh(device.put(rest, "float64"))
    pushed = device.put(delta, "float64") @ vectors
    changed = vectors * (vectors * pushed).sum(0)
    values = device.get(values)
    tolerance = EQUAL_EIGENVALUES * np.abs(values).max()
    gaps = (np.flatnonzero(np.diff(values) > tolerance) + 1).tolist()
    for start, stop in zip([0, *gaps], [*gaps, len(values)], strict=True):
        if stop - start > 1:
            space = vectors[:, start:stop]
            changed[:, start:stop] = space @ (space.T @ pushed[:, start:stop])
    null = slice(*np.searchsorted(values, [-tolerance, tolerance]).tolist())
    return device.get(changed @ vectors.T), device.get(vectors[:, null])
