"""How often each arc survives when blocks of rows are resampled."""

import logging
from collections import Counter
from typing import Any

import numpy as np
import pandas as pd
from tqdm import tqdm

from linkbench.dependency import correlations, filters
from linkbench.dependency.matrices import matrix_of
from linkbench.io.cleaning import name_order
from linkbench.support.errors import LinkbenchError
from linkbench.support.seeds import generator

log = logging.getLogger(__name__)


def reliability(
    frame: pd.DataFrame,
    arcs: pd.DataFrame,
    resamples: int = 100,
    filter: str = "pmfg",
    *,
    variant: str = "signed",
    triples: float | None = None,
    threshold: float | None = None,
    quantile: float | None = None,
    seed: int = 0,
) -> pd.DataFrame:
    """Find the share of bootstrap resamples that keep each arc.

    A resample joins blocks of consecutive rows, so that the series keep their memory.

    Args:
        frame: What `observations` returns.
        arcs: What `arcs` returns.
        resamples: How many to draw.
        filter, variant, triples, threshold, quantile: The options that made the arcs.
        seed: The seed of the resamples.

    Returns:
        The arcs, with a column `reliability`.

    >>> from linkbench.dependency import activity, arcs, observations
    >>> frame = observations("fmri")
    >>> list(reliability(frame, arcs(activity(frame), "mst"), 10, "mst").columns)
    ['source', 'target', 'weight', 'type', 'reliability']
    """
    filters.check_filter(filter, frame.shape[1], threshold, quantile)
    frame = frame[sorted(frame.columns, key=name_order)]
    length = block_length(frame)
    seen, usable = Counter[tuple[Any, Any]](), 0
    for number in tqdm(range(resamples), "Bootstrap", disable=None, leave=False):
        rows = resampled_rows(len(frame), length, generator(seed, "bootstrap", number))
        try:
            d = matrix_of(frame.iloc[rows], variant, triples).to_numpy()
        except LinkbenchError:  # the rows drawn left a column constant, or two columns copies
            continue
        usable += 1
        source, target = filters.kept_arcs(d, filter, threshold, quantile)
        seen.update(zip(frame.columns[source], frame.columns[target], strict=True))
    if usable < max(resamples / 2, 1):
        raise LinkbenchError(
            "too few rows to bootstrap: most resamples leave a column constant or a copy."
        )
    if usable < resamples:
        log.info(
            f"{resamples - usable} resamples left a column constant or a copy, "
            "and were not counted."
        )
    shares = [seen[arc] / usable for arc in zip(arcs["source"], arcs["target"], strict=True)]
    return arcs.assign(reliability=shares)


def block_length(frame: pd.DataFrame) -> int:
    """Choose a length that suits the series with longer memory: from T^(1/3) to T/4 rows.

    For an autoregression with coefficient r, (2r / (1 − r²))^(2/3) (1.5 T)^(1/3) estimates the
    variance of a mean best. Here r is the upper quartile of the autocorrelations at lag 1.
    """
    x, rows = correlations.standardised(frame.to_numpy(), list(frame.columns)), len(frame)
    r = np.quantile(np.abs(np.einsum("ti,ti->i", x[1:], x[:-1])), 0.75)
    length = max((2 * r / (1 - r**2)) ** (2 / 3) * 1.5 ** (1 / 3), 1) * rows ** (1 / 3)
    return max(min(round(length), rows // 4), 1)


def resampled_rows(rows: int, length: int, rng: np.random.Generator) -> np.ndarray:
    """Draw blocks that start anywhere and wrap around, until they fill a table of this size."""
    starts = rng.integers(rows, size=(-(-rows // length), 1))
    return (starts + np.arange(length)).ravel()[:rows] % rows
