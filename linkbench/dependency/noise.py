"""A quick test of whether some variables are anything more than independent noise."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from linkbench.dependency.correlations import standardised

LEVEL = 0.01  # the chance that any variable of a table of independent series stands out


def stands_out(frame: pd.DataFrame, nodes: Sequence[Any]) -> np.ndarray:
    """Test whether each of some nodes correlates with the rest more than noise would.

    A node stands out by its largest correlation, or by the sum of their squares. Each correlation
    is judged by the number of independent rows that the two series' memories leave (Bartlett's
    formula), and the level is corrected for all N nodes, so the nodes may be picked by the data.

    Args:
        frame: What `observations` returns.
        nodes: The variables to test. The time grows with their number.

    Returns:
        A boolean for each of the nodes.

    >>> from linkbench.dependency import observations
    >>> stands_out(observations("fmri"), ["RAmy"]).tolist()
    [True]
    """
    from scipy.special import chdtri

    (rows, n), names = frame.shape, list(frame.columns)
    x = standardised(frame.to_numpy(), names).T.astype(np.float32, order="C")
    x /= 2 * np.abs(x).mean(axis=1, keepdims=True)
    x = standardised(np.tanh(x, out=x).T, names).T  # so that two outliers on one day prove nothing
    tested = frame.columns.get_indexer(pd.Index(nodes, tupleize_cols=False))
    power = np.pad(np.abs(np.fft.rfft(x))[:, 1:] ** 2, ((0, 0), (1, 1)), "edge")
    # Unsmoothed, the peaks of two correlated series would coincide, and pass for long memory.
    power = (power[:, :-2] + power[:, 1:-1] + power[:, 2:]) / 3
    variance = 2 * (power[tested] @ power.T) / rows**2  # of a correlation, over all circular shifts
    independent_rows = np.minimum(1 + 1 / np.maximum(variance, 1e-30), rows)
    squares = np.minimum((x[tested] @ x.T) ** 2, 1 - 1e-6)
    chi_square = -(independent_rows - 2.5) * np.log1p(-squares)  # on one degree of freedom
    chi_square[np.arange(len(tested)), tested] = 0
    each = LEVEL / 2 / n
    by_largest = chi_square.max(axis=1) > chdtri(1, 2 * each / (n - 1))  # two nodes share a pair
    return by_largest | (chi_square.sum(axis=1) > chdtri(n - 1, each))
