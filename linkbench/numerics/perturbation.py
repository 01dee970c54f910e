"""Structural perturbation: Eqs. 3 to 6 of Xu et al. 2017, after Lü et al. 2015."""

from collections.abc import Iterable

import numpy as np
from scipy import sparse

from linkbench.numerics.device import CPU, Array, Device

EQUAL_EIGENVALUES = 1e-9  # as a share of the largest
ROUNDING_NOISE = 1e-14  # as a share of the largest entry


def perturbed(
    adjacency: sparse.csr_array, removals: Iterable[sparse.csr_array], device: Device = CPU
) -> np.ndarray:
    """Eq. 6, the perturbed symmetric part, averaged over the given sets of removed links."""
    symmetric = (adjacency + adjacency.T) / 2
    linked = np.flatnonzero(np.diff(symmetric.indptr))
    block = np.ix_(linked, linked)
    total, draws = 0, 0
    for removed in removals:
        delta = ((removed + removed.T) / 2)[block]
        rest = device.put(symmetric[block] - delta, "float64")
        total += _first_order_change(rest, device.put(delta, "float64"), device) + rest
        draws += 1
    mean = device.get(total) / draws
    result = np.zeros(adjacency.shape)
    result[block] = without_noise((mean + mean.T) / 2, symmetric.max())
    return result


def _first_order_change(rest: Array, delta: Array, device: Device) -> Array:
    """V B Vᵀ, where B keeps the entries of VᵀΔV whose two eigenvalues are equal.

    For simple eigenvalues B is diagonal and this is Eq. 5. Taking the whole block of a
    repeated eigenvalue makes the result independent of the basis that LAPACK picks for it.
    """
    values, vectors = device.eigh(rest)
    pushed = delta @ vectors
    changed = vectors * (vectors * pushed).sum(0)
    values = device.get(values)
    gaps = np.flatnonzero(np.diff(values) > EQUAL_EIGENVALUES * np.abs(values).max()) + 1
    starts, stops = np.r_[0, gaps], np.r_[gaps, len(values)]
    repeated = stops - starts > 1
    for start, stop in zip(starts[repeated], stops[repeated], strict=True):
        space = vectors[:, start:stop]
        changed[:, start:stop] = space @ (space.T @ pushed[:, start:stop])
    return changed @ vectors.T


def without_noise(matrix: np.ndarray, scale: float) -> np.ndarray:
    """Zero, in place, what only rounding made non-zero, so that those pairs tie."""
    matrix[np.abs(matrix) < ROUNDING_NOISE * scale] = 0
    return matrix
