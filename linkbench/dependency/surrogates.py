"""Test arcs and influence against surrogates: one series shifted in time against all the others.

A circular shift keeps a series' memory and its outliers, and the other series keep their
correlations. So a variable that is only noise does not pass because the rest move together.
One product of the table with its shifted self gives that surrogate for every series at once.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd
from tqdm import tqdm

from linkbench.dependency import correlations, matrices
from linkbench.dependency.pvalues import exceedances, false_discovery_rates, pooled_p
from linkbench.dependency.tables import observations
from linkbench.support.errors import LinkbenchError
from linkbench.support.resources import require_memory

FEWEST_ROWS = 20
_SCALING_SURROGATES = 64
_SINGLE_PRECISION_ROWS = 20_000  # a null D shrinks with the rows, and rounding errors do not
_BYTES_PER_PAIR = 128


@dataclass(frozen=True)
class Significance:
    """P-values and false discovery rates. `arcs` and `influence` add them to their tables."""

    p: pd.DataFrame  # laid out as D is, with NaN on the diagonal
    q: pd.DataFrame
    nodes: pd.DataFrame  # the columns p and q, indexed by node


def significance(
    table: Any, surrogates: int = 1000, variant: str = "signed", **options: Any
) -> Significance:
    """Test every arc, and every node's influence, against surrogates.

    A node's p-value is the chance of so much influence if it were independent of the others.
    An arc's is the larger of two: with its source independent, and with its target.
    The false discovery rates correct over all N nodes, and over all N(N − 1) arcs.

    Args:
        table: The observations, as for `activity`.
        surrogates: How many shifts to try, evenly spaced. T rows allow about 0.8 T.
        variant, options: As for `activity`.

    Returns:
        The p- and q-values, to pass to `arcs` and `influence`.

    >>> from linkbench.dependency import activity, arcs
    >>> tested = significance("fmri", surrogates=200)
    >>> list(arcs(activity("fmri"), "mst", significance=tested).columns)
    ['source', 'target', 'weight', 'type', 'p', 'q']
    """
    if options.get("correlation"):
        raise LinkbenchError("surrogates shift rows, which a correlation matrix lacks.")
    frame = observations(table, **matrices.for_one_network(options))
    return significance_of(frame, matrices.matrix_of(frame, variant), surrogates, variant)


def significance_of(
    frame: pd.DataFrame, d: pd.DataFrame, surrogates: int, variant: str
) -> Significance:
    """Do as `significance` does, given what `observations` returned and its D."""
    rows, n = frame.shape
    if rows < FEWEST_ROWS or surrogates < 1:
        raise LinkbenchError(
            f"the test needs {FEWEST_ROWS} rows and at least one surrogate, "
            f"and there are {rows} and {surrogates}."
        )
    require_memory(_BYTES_PER_PAIR * n**2, "the test", "Pick fewer variables with --columns.")
    x = correlations.standardised(frame.to_numpy(), list(frame.columns))
    real = correlations.prepared(x.T @ x, list(frame.columns))
    dtype = np.float32 if rows <= _SINGLE_PRECISION_ROWS else np.float64
    x = np.ascontiguousarray(x, dtype)
    real = correlations.Correlations(*(part.astype(dtype) for part in real))

    # No single test has enough surrogates for a p-value that survives correction over N² tests.
    # So each is put on the scale of its own null, and they all share their null values. The scales
    # come from series run backwards, which favours neither the data nor the shifts.
    centres, spreads = _moments(_statistics(real, r, variant) for r in _reversals(x))
    counts: list[Any] = [0, 0, 0]
    total = shift_count(rows, surrogates)
    shifts = islice(_shifts(x, _lags(rows, surrogates)), total)
    for r in tqdm(shifts, "Surrogates", total, disable=None, leave=False, delay=2):
        for at, null in enumerate(_statistics(real, r, variant)):
            null -= centres[at]
            null /= spreads[at]
            counts[at] += exceedances(null)

    observed = d.to_numpy(), d.to_numpy(), d.to_numpy().sum(axis=0)
    by_source, by_target, by_node = (
        pooled_p((value - centre) / spread, count)
        for value, centre, spread, count in zip(observed, centres, spreads, counts, strict=True)
    )
    pairs = ~np.eye(n, dtype=bool)
    p, q = np.full((2, n, n), np.nan)
    p[pairs] = np.maximum(by_source, by_target)[pairs]
    q[pairs] = false_discovery_rates(p[pairs])
    nodes = pd.DataFrame({"p": by_node, "q": false_discovery_rates(by_node)}, d.index)
    return Significance(pd.DataFrame(p, d.index, d.index), pd.DataFrame(q, d.index, d.index), nodes)


def shift_count(rows: int, surrogates: int) -> int:
    """Return how many of the surrogates asked for a table of so many rows allows."""
    return min(surrogates, 2 * len(_lags(rows, surrogates)))


def _lags(rows: int, surrogates: int) -> np.ndarray:
    """Return evenly spaced lags. Those under a tenth of the rows would keep some of the signal."""
    first, last = rows // 10, (rows - 1) // 2
    return np.linspace(last, first, min(-(-surrogates // 2), last - first + 1)).round().astype(int)


def _shifts(x: np.ndarray, lags: np.ndarray) -> Iterator[np.ndarray]:
    """Yield the correlations of the series with the shifted series, for each lag in both ways."""
    for lag in lags:
        r = x[lag:].T @ x[:-lag]
        r += x[:lag].T @ x[-lag:]
        yield r.T.copy()
        yield r


def _reversals(x: np.ndarray) -> Iterator[np.ndarray]:
    """Yield the correlations of the series with the reversed series, at evenly spaced shifts."""
    for lag in np.linspace(0, len(x), min(_SCALING_SURROGATES, len(x)), endpoint=False):
        yield x.T @ np.roll(x[::-1], int(lag), axis=0)


def _statistics(real: correlations.Correlations, r: np.ndarray, variant: str) -> list[np.ndarray]:
    """Return D with its sources replaced, D with its targets replaced, and the influence."""
    np.fill_diagonal(r, 0)
    most = 1 - np.finfo(r.dtype).eps  # a periodic series may match another exactly
    crossed = correlations.with_scales(r.clip(-most, most, out=r))
    by_source = correlations.dependencies(real.c, crossed, crossed, variant)
    by_target = correlations.dependencies(crossed.c, crossed, real, variant)
    return [by_source, by_target, by_source.sum(axis=0)]


def _moments(draws: Iterator[list[np.ndarray]]) -> tuple[list[np.ndarray], list[np.ndarray]]:
    """Return each statistic's mean and standard deviation. A diagonal, which is no test, is NaN."""
    sums: list[Any] = [0.0, 0.0, 0.0]
    squares: list[Any] = [0.0, 0.0, 0.0]
    count = 0
    for draw in draws:
        count += 1
        for at, value in enumerate(draw):
            sums[at] += value
            squares[at] += value * value
    means = [total / count for total in sums]
    spreads = [
        np.sqrt(np.maximum(total / count - mean**2, 1e-24))
        for total, mean in zip(squares, means, strict=True)
    ]
    for mean in means[:2]:
        np.fill_diagonal(mean, np.nan)
    return means, spreads
