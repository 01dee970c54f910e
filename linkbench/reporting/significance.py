"""Whether one method beats another: on one network, and across networks."""

from itertools import combinations

import numpy as np
import pandas as pd
from scipy import stats

from linkbench.reporting.results import Results

LEVEL = 0.05


def corrected_t_test(differences: np.ndarray, probe_fraction: float) -> float:
    """The two-sided p of paired differences over splits that overlap.

    The variance of their mean is (1/splits + probe/training) s², not s²/splits.
    Nadeau and Bengio, Machine Learning 52:239 (2003).
    """
    count = len(differences)
    if count < 2 or not differences.any():
        return 1.0
    variance = (1 / count + probe_fraction / (1 - probe_fraction)) * differences.var(ddof=1)
    if not variance:
        return 0.0
    return float(2 * stats.t.sf(abs(differences.mean()) / variance**0.5, count - 1))


def verdict(differences: np.ndarray, probe_fraction: float) -> int:
    """1 if paired differences are significantly above 0, −1 if below, and otherwise 0."""
    p = corrected_t_test(differences, probe_fraction)
    return int(np.sign(differences.mean())) if p < LEVEL else 0


def wins_ties_losses(results: Results, metric: str, one: str, other: str) -> tuple[int, int, int]:
    """On how many networks `one` is significantly better, neither is, and `other` is."""
    signs = []
    for record in results.records:
        cells = results.row(record, metric)
        if one in cells and other in cells:
            differences = np.subtract(cells[one].values, cells[other].values)
            signs.append(verdict(differences, record.settings.probe_fraction))
    return signs.count(1), signs.count(0), signs.count(-1)


def holm(p_values: np.ndarray) -> np.ndarray:
    """p-values adjusted for having made all these tests."""
    order = np.argsort(p_values)
    adjusted = np.empty(len(order))
    adjusted[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return np.minimum(adjusted, 1)


def complete_means(results: Results, metric: str) -> pd.DataFrame:
    """The means of the methods that have one on every network, so that they can be ranked."""
    return results.means(metric).dropna(how="all").dropna(axis=1).round(9)


def mean_ranks(means: pd.DataFrame) -> pd.Series:
    """Each method's mean rank over the networks, 1 being best, from the best down."""
    return means.rank(axis=1, ascending=False).mean().sort_values(kind="stable")


def pairwise_p(means: pd.DataFrame) -> dict[frozenset[str], float]:
    """Wilcoxon's signed-rank test across networks for each two methods, after Holm."""
    pairs = list(combinations(means.columns, 2))
    raw = [
        stats.wilcoxon(gaps).pvalue if (gaps := (means[a] - means[b]).round(9)).any() else 1.0
        for a, b in pairs
    ]
    return dict(zip(map(frozenset, pairs), holm(np.array(raw)).tolist(), strict=True))


def indistinct_runs(means: pd.DataFrame) -> list[tuple[int, int]]:
    """The longest runs of places, by mean rank, within which no two methods differ."""
    order, p = list(mean_ranks(means).index), pairwise_p(means)
    runs: list[tuple[int, int]] = []
    for first in range(len(order)):
        last = first
        while last + 1 < len(order) and all(
            p[frozenset((name, order[last + 1]))] >= LEVEL for name in order[first : last + 1]
        ):
            last += 1
        if last > max(first, runs[-1][1] if runs else 0):
            runs.append((first, last))
    return runs
