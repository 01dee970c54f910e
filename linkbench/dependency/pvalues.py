"""P-values from a null distribution that many tests share, and their false discovery rates."""

import numpy as np

LEVEL = 0.05  # the false discovery rate at which notes and plots call a result significant
# Null values are counted in bins that widen in the tails. A tie within a bin raises the p-value.
_EDGES = np.r_[-np.inf, np.sinh(np.arange(-4, 16, 0.004))].astype(np.float32)


def exceedances(null: np.ndarray) -> np.ndarray:
    """Count the null values at or over each bin's lower edge. NaN is not counted.

    The counts of several batches of null values can be added up.
    """
    ordered = np.sort(null.astype(np.float32, copy=False), axis=None)
    return np.searchsorted(ordered, np.float32(np.nan)) - np.searchsorted(ordered, _EDGES)


def pooled_p(observed: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """Return the share of the counted null values that reach each observed one, itself included.

    >>> pooled_p(np.array([0.5, 9.0]), exceedances(np.arange(-4.0, 5))).tolist()
    [0.5, 0.1]
    """
    reached = counts[np.searchsorted(_EDGES, observed.astype(np.float32), "right") - 1]
    return (1 + reached) / (1 + counts[0])


def false_discovery_rates(p: np.ndarray) -> np.ndarray:
    """Return Benjamini and Hochberg's q-value for each of a list of p-values.

    >>> false_discovery_rates(np.array([0.04, 0.01, 0.5, 0.045])).tolist()
    [0.06, 0.04, 0.5, 0.06]
    """
    order, q = np.argsort(p)[::-1], np.empty_like(p)
    q[order] = np.minimum.accumulate(p[order] * len(p) / np.arange(len(p), 0, -1))
    return q
