"""Dependency from activity: partial correlations (Kenett et al., PLoS ONE 5:e15032, 2010).

d(i,k|j) = C(i,k) − PC(i,k|j) is how much of the correlation of i and k is owed to j.
D[i, j], the dependency of i on j, is its sum over k, divided by N − 1.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from tqdm import tqdm

from linkbench.support.errors import LinkbenchError, some

NEARLY_ONE = 1 - 1e-10


def _fisher(c: np.ndarray, partial: np.ndarray) -> np.ndarray:
    most = 1 - np.finfo(c.dtype).eps
    return np.maximum(np.arctanh(c) - np.arctanh(partial.clip(-most, most)), 0)


# What each variant adds up, given C and the partial correlations.
_TERMS: dict[str, Callable[[np.ndarray, np.ndarray], np.ndarray]] = {
    "clipped": lambda c, partial: np.maximum(c - partial, 0),
    "absolute": lambda c, partial: np.abs(c - partial),
    "fisher": _fisher,
}
VARIANTS = ("signed", *_TERMS)


class Correlations(NamedTuple):
    """C and S = (1 − C²)^(−1/2), both with 0 on the diagonal."""

    c: np.ndarray
    s: np.ndarray


def standardised(values: np.ndarray, names: Sequence[object]) -> np.ndarray:
    """Return the columns with mean 0 and length 1. None may be constant."""
    low, high = values.min(axis=0), values.max(axis=0)
    size = np.maximum(-low, high)
    if flat := np.flatnonzero(high / 2 - low / 2 <= 1e-13 * size).tolist():
        raise LinkbenchError(
            f"constant columns have no correlation: {some(names[at] for at in flat)}. "
            "Leave them out with --exclude."
        )
    centred = values / size
    centred -= centred.mean(axis=0)
    centred /= np.sqrt(np.einsum("ti,ti->i", centred, centred))
    return centred


def pearson(values: np.ndarray, names: Sequence[object]) -> np.ndarray:
    """Return the correlations between the columns."""
    x = standardised(values, names)
    return x.T @ x


def residuals(values: np.ndarray, names: Sequence[object], controls: int) -> np.ndarray:
    """Regress the last `controls` columns out of the others, and return what is left of those."""
    x, n = standardised(values, names), len(names) - controls
    left = x[:, :n] - x[:, n:] @ (np.linalg.pinv(x[:, n:], rtol=1e-8) @ x[:, :n])
    _check_something_left(np.einsum("ti,ti->i", left, left), names)
    return left


def partialled(c: np.ndarray, names: Sequence[object], controls: int) -> np.ndarray:
    """Return the correlations of the other variables, given the last `controls`."""
    n = len(c) - controls
    left = c[:n, :n] - c[:n, n:] @ np.linalg.pinv(c[n:, n:], rtol=1e-12) @ c[n:, :n]
    _check_something_left(left.diagonal(), names)
    return left / np.sqrt(np.outer(left.diagonal(), left.diagonal()))


def dependency_matrix(
    correlations: np.ndarray, names: Sequence[object], variant: str = "signed"
) -> np.ndarray:
    """Return D, given the matrix of correlations."""
    both = prepared(correlations, names)
    return dependencies(both.c, both, both, variant, names)


def dependencies(
    ik: np.ndarray,
    ij: Correlations,
    kj: Correlations,
    variant: str,
    names: Sequence[object] | None = None,
) -> np.ndarray:
    """Return D, given C(i,k), C(i,j) and C(k,j) as three matrices.

    They are one matrix for real data, and differ where i or j is replaced by a surrogate.
    The signed variant is a single matrix product; the others take N slabs of N × N.
    Given real data's `names`, it refuses an infinite Fisher transform rather than capping it.
    """
    if variant == "signed":
        # Σ_k PC(i,k|j) = S[i,j] ((C S)[i,j] − C[i,j] Σ_k C[k,j] S[k,j]), over k other than i and j.
        shared = kj.c * kj.s
        shared -= shared.sum(axis=0)
        shared *= ij.c
        d = ik @ kj.s
        d += shared
        d *= ij.s
        d += ik
        np.subtract(ik.sum(axis=1, keepdims=True), d, out=d)
        np.fill_diagonal(d, 0)
    else:
        d = np.empty_like(ik)
        for j, partial in _partials(ik, ij, kj):
            if variant == "fisher" and names is not None:
                _check_finite_transform(partial, j, names)
            d[:, j] = _TERMS[variant](ik, partial).sum(axis=1)
    d /= len(d) - 1
    return d


def triple_counts(
    correlations: np.ndarray, names: Sequence[object], deviations: float
) -> np.ndarray:
    """Return Kenett's count: for i and j, at how many k d(i,k|j) stands out from the other j's."""
    both = prepared(correlations, names)
    c = both.c
    total, squares, others = np.zeros_like(c), np.zeros_like(c), len(c) - 2
    for _, partial in _partials(c, both, both):
        total += (d := c - partial)
        squares += d * d
    mean = total / others
    bar = mean + deviations * np.sqrt(np.maximum(squares / others - mean**2, 0))
    np.fill_diagonal(bar, np.inf)
    counts = np.zeros_like(c)
    for j, partial in _partials(c, both, both):
        stands_out = c - partial >= bar
        stands_out[j] = stands_out[:, j] = False
        counts[:, j] = stands_out.sum(axis=1)
    return counts


def prepared(correlations: np.ndarray, names: Sequence[object]) -> Correlations:
    """Return a copy of real data's correlations with their S. No two variables may be copies."""
    c = correlations.copy()
    np.fill_diagonal(c, 0)
    if max(c.max(), -c.min()) ** 2 > NEARLY_ONE:
        i, k = np.unravel_index(np.abs(c).argmax(), c.shape)
        raise LinkbenchError(
            f"{names[i]} and {names[k]} are copies, up to scale: their correlation is "
            f"{c[i, k]:.0f}. Leave one out with --exclude."
        )
    return with_scales(c)


def with_scales(c: np.ndarray) -> Correlations:
    """Add S to correlations that are inside ±1 and have 0 on the diagonal."""
    s = c * c
    np.divide(1, np.sqrt(np.subtract(1, s, out=s), out=s), out=s)
    np.fill_diagonal(s, 0)
    return Correlations(c, s)


def _partials(
    ik: np.ndarray, ij: Correlations, kj: Correlations
) -> Iterator[tuple[int, np.ndarray]]:
    """Yield PC(·,·|j) for each j. Where two of i, k and j are one it equals C, so that d is 0."""
    for j in tqdm(range(len(ik)), "Partial correlations", disable=None, leave=False, delay=2):
        partial = ik - np.outer(ij.c[:, j], kj.c[:, j])
        partial *= kj.s[:, j].copy()  # a contiguous row multiplies faster
        partial *= ij.s[:, j, None]
        partial[j], partial[:, j] = ik[j], ik[:, j]
        np.fill_diagonal(partial, 0)
        yield j, partial


def _check_finite_transform(partial: np.ndarray, j: int, names: Sequence[object]) -> None:
    if max(partial.max(), -partial.min()) > NEARLY_ONE:
        i, k = np.unravel_index(np.abs(partial).argmax(), partial.shape)
        raise LinkbenchError(
            f"one of {names[i]}, {names[k]} and {names[j]} follows exactly from the other "
            "two, so Fisher's transform is infinite. Leave one out with --exclude."
        )


def _check_something_left(variances: np.ndarray, names: Sequence[object]) -> None:
    if gone := np.flatnonzero(variances < 1 - NEARLY_ONE).tolist():
        raise LinkbenchError(
            f"nothing is left of {some(names[at] for at in gone)} once the controls are held "
            "fixed. Leave them out with --exclude."
        )
