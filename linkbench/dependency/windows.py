"""Influence through time, in a window that moves along the rows."""

import logging
from typing import Any

import numpy as np
import pandas as pd
from tqdm import tqdm

from linkbench.dependency import correlations, matrices
from linkbench.dependency.ranks import groups_of
from linkbench.dependency.tables import read_sample
from linkbench.io.series_labels import FEWEST_ROWS
from linkbench.io.source import reading_from
from linkbench.support.errors import LinkbenchError, counted
from linkbench.support.resources import require_memory

log = logging.getLogger(__name__)
_BYTES_PER_ROW = 300  # of the result, as a table and then as text


def rolling_influence(
    table: Any,
    window: int,
    step: int | None = None,
    variant: str = "signed",
    *,
    triples: float | None = None,
    groups: Any = None,
    **options: Any,
) -> pd.DataFrame:
    """Find each node's influence in each window of rows.

    Args:
        table: The observations, as for `activity`.
        window: The number of rows in a window, counted after gaps are dropped and returns taken.
        step: The number of rows from one window's start to the next. By default, the window.
        groups: Each node's group, as for `influence`.
        variant, triples, options: As for `activity`. Controls are regressed out in each window.

    Returns:
        The columns start, end, node and influence, and group if given. A window's start and end
        are the labels of its first and last rows: their dates, if the table has them.

    >>> rolling_influence("fmri", window=100, step=50).head(2).round(2)
       start  end  node  influence
    0      1  100  LCau       ...
    1      1  100  LPut       ...
    """
    if options.get("correlation"):
        raise LinkbenchError("windows are made of rows, which a correlation matrix lacks.")
    sample = read_sample(table, **matrices.for_one_network(options))
    values, labels, names = sample.frame.to_numpy(), sample.frame.index, list(sample.frame.columns)
    nodes, step = sample.nodes, window if step is None else step
    matrices.check_variant(len(nodes), variant, triples)
    if not (fewest := FEWEST_ROWS + sample.controls) <= window <= len(values) or step < 1:
        raise LinkbenchError(
            f"the window must be from {fewest} to {len(values):,} rows, and the step 1 or more."
        )
    starts = np.arange(0, len(values) - window + 1, step)
    require_memory(_BYTES_PER_ROW * len(starts) * len(nodes), "the result", "Use a larger --step.")
    named = None if groups is None else groups_of(nodes, groups)

    influence = np.empty((len(starts), len(nodes)))
    for at, start in enumerate(tqdm(starts, "Windows", disable=None, leave=False, delay=2)):
        with reading_from(f"the window from {labels[start]} to {labels[start + window - 1]}"):
            x = values[start : start + window]
            x = correlations.residuals(x, names, sample.controls) if sample.controls else x
            d = matrices.from_correlations(correlations.pearson(x, nodes), nodes, variant, triples)
        influence[at] = d.sum(axis=0)

    note = f"{counted(len(starts), 'window')} of {window:,} rows"
    unused = len(values) - starts[-1] - window
    log.info(f"{note}; {counted(unused, 'row')} at the end in none." if unused else f"{note}.")
    first, node = np.repeat(starts, len(nodes)), np.tile(np.arange(len(nodes)), len(starts))
    result = pd.DataFrame(
        {
            "start": labels[first],
            "end": labels[first + window - 1],
            "node": sample.frame.columns[node],
            "influence": influence.ravel(),
        }
    )
    return result if named is None else result.assign(group=pd.Index(named)[node])
