"""Refuse tables that would give a dependency matrix without meaning."""

from typing import Any

import numpy as np
import pandas as pd

from linkbench.support.errors import LinkbenchError

_COVARIANCE = (
    "this is a covariance matrix. Give the observations, or divide each entry by the two "
    "variables' standard deviations and use --correlation."
)
_FEWEST_ROWS_TO_WANDER = 10


def check_cells(frame: pd.DataFrame, faulty: Any, fault: str) -> None:
    """Name the first cell that a mask marks as faulty, if there is one."""
    if (faulty := np.asarray(faulty)).any():
        row, column = np.unravel_index(faulty.argmax(), faulty.shape)
        place = f"column {frame.columns[column]}, row {frame.index.get_level_values(-1)[row]}"
        raise LinkbenchError(f"{place}: {frame.iat[row, column]:g} {fault}. Correct it.")


def correlation_matrix(frame: pd.DataFrame) -> pd.DataFrame:
    """Return a table as a full, symmetric matrix with ones on its diagonal, or refuse it."""
    if frame.shape[0] != frame.shape[1]:
        raise LinkbenchError(
            f"a correlation matrix is square, and this is {len(frame)} × {frame.shape[1]}."
        )
    if set(frame.index) == set(frame.columns):
        frame = frame.loc[frame.columns]
    c = _mirrored(frame.to_numpy())
    if _is_covariance(c) and np.mean(np.abs(c.diagonal() - 1) > 1e-6) >= 0.5:
        raise LinkbenchError(_COVARIANCE)
    frame = pd.DataFrame(c, frame.columns, frame.columns)
    check_cells(frame, ~(np.abs(c) <= 1 + 1e-9), "is not a correlation from -1 to 1")
    check_cells(frame, np.abs(c - c.T) > 1e-6, "differs from its mirror across the diagonal")
    check_cells(frame, np.diag(np.abs(c.diagonal() - 1) > 1e-6), "is on the diagonal and is not 1")
    return (frame + frame.T) / 2


def check_possible(frame: pd.DataFrame) -> None:
    """Refuse correlations with a negative eigenvalue that rounding does not explain."""
    from scipy.linalg.lapack import dpotrf

    c = frame.to_numpy()
    decimals = next((x for x in range(2, 6) if np.abs(c.round(x) - c).max() < 1e-12), 6)
    # Rounding moves the eigenvalues by about 0.6 √N units of the last place.
    failed_at = dpotrf(c + 10.0**-decimals * len(c) ** 0.5 * np.eye(len(c)))[1]
    if failed_at:
        raise LinkbenchError(
            f"no data can have these correlations: those of {frame.columns[failed_at - 1]} "
            "contradict those of the variables before it. Look for a typing error, or compute "
            "them all from the same rows."
        )


def check_not_a_matrix(x: np.ndarray) -> None:
    """Refuse a correlation or covariance matrix that was given as observations."""
    if x.shape[0] == x.shape[1] and _is_covariance(x := _mirrored(x)):
        if np.allclose(x.diagonal(), 1):
            raise LinkbenchError("this looks like a correlation matrix. Say so with --correlation.")
        raise LinkbenchError(_COVARIANCE)


def check_not_wandering(parts: list[np.ndarray]) -> None:
    """Refuse series of which half or more look like random walks, as those correlate by chance.

    With r the autocorrelation at lag 1, T(1 − r) is about 6 for a random walk of any length T, and
    grows with T for a series that returns to its mean. Prices get a wider margin: those that move
    together are like a single draw, and one draw in a hundred passes 25.
    """
    wandering = []
    for x in (x for x in parts if len(x) >= _FEWEST_ROWS_TO_WANDER):
        positive, x = x.min(axis=0) > 0, x / np.maximum(np.abs(x).max(axis=0), 1e-300)
        most = np.minimum(np.where(positive, 30, 10) / len(x), 0.5)
        wandering.append(np.mean(np.diff(x, axis=0) ** 2, axis=0) < 2 * most * x.var(axis=0))
    if wandering and np.mean(wandering) >= 0.5:
        raise LinkbenchError(
            "the columns wander like prices, and such series correlate by chance. Use --prices to "
            "take their log returns, or --levels if the levels are meant."
        )


def _mirrored(c: np.ndarray) -> np.ndarray:
    """Fill each gap from across the diagonal, so that one triangle is enough."""
    return np.where(np.isnan(c), c.T, c)


def _is_covariance(c: np.ndarray) -> bool:
    """Whether a square matrix is symmetric, and no entry is too large for the two variances."""
    if not (np.isfinite(c).all() and (c.diagonal() > 0).all()):
        return False
    scaled = c / np.sqrt(c.diagonal()) / np.sqrt(c.diagonal())[:, None]
    return bool(np.abs(scaled).max(initial=0) < 1.01 and np.allclose(scaled, scaled.T, atol=1e-4))
