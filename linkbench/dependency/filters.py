"""From the full matrix D to the arcs worth keeping. An arc runs from j to i if i depends on j."""

import logging
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from linkbench.io.cleaning import name_order
from linkbench.support.errors import LinkbenchError, suggestion

if TYPE_CHECKING:
    from linkbench.dependency.surrogates import Significance

log = logging.getLogger(__name__)
MAX_NODES = {"pmfg": 2_000, "mst": 10_000, "threshold": 10_000, "none": 5_000}
QUANTILE = 0.95


def arcs(
    matrix: pd.DataFrame,
    filter: str = "pmfg",
    *,
    threshold: float | None = None,
    quantile: float | None = None,
    significance: "Significance | None" = None,
) -> pd.DataFrame:
    """Filter D down to the arcs worth keeping. None is kept unless it is positive.

    Args:
        matrix: D, as `activity` or `structure` returns it.
        filter: `pmfg` and `mst` rank each pair by its stronger direction, with ties broken by name.
            `threshold` keeps the arcs at or over a cut, and `none` keeps all.
        threshold, quantile: The cut, as a value or as a quantile. By default, the quantile 0.95.
        significance: What `significance` returns, to add the columns p and q.

    Returns:
        The columns source, target, weight and type, the strongest arc first.

    >>> d = pd.DataFrame([[0, 0.3, 0.1], [0.2, 0, 0], [0, 0.4, 0]], list("abc"), list("abc"))
    >>> arcs(d, "mst")
      source target  weight      type
    0      b      c     0.4  Directed
    1      b      a     0.3  Directed
    """
    check_filter(filter, len(matrix), threshold, quantile)
    if list(matrix.index) != list(matrix.columns) or matrix.isna().any(axis=None):
        raise LinkbenchError("D must have the same names on both axes, and no gaps.")
    order = sorted(range(len(matrix)), key=lambda at: name_order(matrix.index[at]))
    d, names = matrix.to_numpy(dtype=float), matrix.index[order]
    source, target = kept_arcs(d[np.ix_(order, order)], filter, threshold, quantile)
    most = {"mst": len(d) - 1, "pmfg": 3 * (len(d) - 2)}.get(filter, 0)
    if len(source) < most:
        log.info(
            f"The filter kept {len(source):,} arcs, not {most:,}: no other positive pair fits."
        )
    weight = d[np.take(order, target), np.take(order, source)]
    columns = {"source": names[source], "target": names[target], "weight": weight}
    table = pd.DataFrame(columns).assign(type="Directed")
    if significance is not None:
        place = significance.p.index.get_indexer(names)
        if (place < 0).any():
            raise LinkbenchError("the significance is of other nodes than the matrix has.")
        for column, values in (("p", significance.p), ("q", significance.q)):
            table[column] = values.to_numpy()[place[target], place[source]]
    return table


def check_filter(filter: str, n: int, threshold: float | None, quantile: float | None) -> None:
    """Refuse an unknown filter, one too slow for n nodes, or a cut that it does not take."""
    if filter not in MAX_NODES:
        raise LinkbenchError(f"there is no filter '{filter}'. {suggestion(filter, MAX_NODES)}")
    if n > MAX_NODES[filter]:
        others = " or ".join(f"--filter {name}" for name, most in MAX_NODES.items() if most >= n)
        raise LinkbenchError(
            f"the filter {filter} takes up to {MAX_NODES[filter]:,} nodes, and there are {n:,}. "
            f"Use {others or 'fewer'}."
        )
    if (threshold is not None) + (quantile is not None) > (filter == "threshold"):
        raise LinkbenchError("give a threshold or a quantile, not both, with --filter threshold.")
    if quantile is not None and not 0 <= quantile <= 1:
        raise LinkbenchError(f"the quantile must be from 0 to 1, not {quantile}.")


def kept_arcs(
    d: np.ndarray, filter: str, threshold: float | None, quantile: float | None
) -> tuple[np.ndarray, np.ndarray]:
    """The sources and targets of the kept arcs, strongest first. Ties go to the lower index."""
    n, unit = len(d), np.abs(d).max() * 1e-12 or 1
    strength = np.rint(d.T / unit)  # of the arc from row to column; equal but for rounding is equal
    np.fill_diagonal(strength, 0)
    if filter in ("none", "threshold"):
        least = 1 if threshold is None else np.rint(threshold / unit)
        if filter == "threshold" and threshold is None:
            off_diagonal = strength[~np.eye(n, dtype=bool)]
            least = np.quantile(off_diagonal, QUANTILE if quantile is None else quantile)
        pairs = _ranked(strength, strength >= max(least, 1))
        return pairs[:, 0], pairs[:, 1]
    stronger = np.maximum(strength, strength.T)
    if filter == "mst":
        pairs = _ranked(stronger, _spanning_forest(stronger))
    else:
        from linkbench.dependency.planar import planar_pairs

        pairs = _ranked(stronger, np.triu(stronger > 0))
        pairs = np.array(planar_pairs(n, pairs), dtype=int).reshape(-1, 2)
    u, v = pairs[:, 0], pairs[:, 1]
    forward = strength[u, v] >= strength[v, u]
    return np.where(forward, u, v), np.where(forward, v, u)


def _spanning_forest(strength: np.ndarray) -> np.ndarray:
    """A mask of the strongest forest's pairs, by Prim's method, which need not sort all N² of them.

    Of equally strong pairs it prefers the first in row order.
    """
    n, node = len(strength), 0
    kept, outside = np.zeros((n, n), dtype=bool), np.arange(1, n)
    # For each node outside the forest: its strongest pair with one inside, and that pair's place.
    best, place = np.zeros(n - 1), np.zeros(n - 1, dtype=int)
    while len(outside):
        offer = strength[node, outside]
        offered = np.minimum(node, outside) * n + np.maximum(node, outside)
        better = (offer > best) | ((offer == best) & (offered < place))
        best[better], place[better] = offer[better], offered[better]
        level = np.flatnonzero(best == best.max())
        at = level[place[level].argmin()]
        node, kept.flat[place[at]] = outside[at], best[at] > 0
        outside, best, place = np.delete(outside, at), np.delete(best, at), np.delete(place, at)
    return kept


def _ranked(strength: np.ndarray, chosen: np.ndarray) -> np.ndarray:
    at = np.flatnonzero(chosen).astype(np.int32)
    at = at[np.argsort(-strength[chosen], kind="stable")]
    return np.column_stack(np.divmod(at, len(strength)))
