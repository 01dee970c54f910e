"""Whether one method beats another: on one network, and across networks."""

import math
from itertools import combinations

import numpy as np
import pandas as pd
from scipy.special import ndtr, stdtr

from linkbench.graph.splits import Splitter
from linkbench.reporting.records import Record

LEVEL = 0.05
EXACT_PAIRS = 50  # Wilcoxon's test is exact up to this many differences, and normal beyond
DECIMALS = 5  # records round each value to six, so equal means can differ in the sixth


def probe_share(record: Record) -> float:
    """The probe links' share of the probe and training links. Unused links are in neither."""
    settings, links = record.settings, int(record.statistics["links"] or 0)
    unused = settings.unused_fraction and Splitter(probe_fraction=settings.unused_fraction).size(
        links
    )
    return settings.size(links) / (links - unused)


def corrected_t_test(differences: np.ndarray, probe_fraction: float) -> np.ndarray:
    """The two-sided p of paired differences over splits that overlap, along the last axis.

    The variance of their mean is (1/splits + probe/training) s², not s²/splits: Nadeau and Bengio,
    Machine Learning 52:239 (2003). `probe_fraction` is probe / (probe + training).

    Differences that are all equal, as a few splits of a small network can give by chance, have no
    variance to judge by. They get the p of a sign test.
    """
    count, mean = differences.shape[-1], differences.mean(axis=-1)
    constant = np.ptp(differences, axis=-1) < 10.0**-DECIMALS
    spread = np.where(constant, 1, differences.std(axis=-1, ddof=int(count > 1)))
    t = np.abs(mean) / spread / math.sqrt(1 / count + probe_fraction / (1 - probe_fraction))
    by_signs = np.where(mean.round(DECIMALS) == 0, 1, 0.5 ** (count - 1))
    return np.where(constant, by_signs, 2 * stdtr(count - 1, -t))


def verdict(differences: np.ndarray, probe_fraction: float) -> int:
    """1 if paired differences are significantly above 0, −1 if below, and otherwise 0."""
    return int(verdicts(differences, probe_fraction))


def verdicts(differences: np.ndarray, probe_fraction: float) -> np.ndarray:
    """`verdict` along the last axis. It is NaN where the differences are."""
    significant = corrected_t_test(differences, probe_fraction) < LEVEL
    return np.sign(differences.mean(axis=-1)) * significant


def signed_rank_test(differences: np.ndarray) -> float:
    """The two-sided p of Wilcoxon's test. Zeros are dropped, and tied sizes share their ranks.

    SciPy's test gives the same, but takes longer to import than a small report takes to write,
    and is exact with ties only up to 13 differences.
    """
    differences = differences[differences != 0]
    _, level, tied = np.unique(np.abs(differences), return_inverse=True, return_counts=True)
    ranks = (2 * tied.cumsum() - tied + 1)[level]  # doubled, so that they are whole
    total, positive = ranks.sum(), ranks[differences > 0].sum()
    smaller = min(positive, total - positive)
    if len(ranks) > EXACT_PAIRS:
        return float(2 * ndtr((2 * smaller - total) / np.linalg.norm(ranks)))
    chances = np.r_[1.0, np.zeros(total)]  # of each sum of ranks, if signs are drawn at random
    for rank in ranks:
        chances[rank:] = chances[rank:] + chances[:-rank]
    return float(min(2 * chances[: smaller + 1].sum() / 2.0 ** len(ranks), 1))


def holm(p_values: np.ndarray) -> np.ndarray:
    """p-values adjusted for having made all these tests."""
    order = np.argsort(p_values)
    adjusted = np.empty(len(order))
    adjusted[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return np.minimum(adjusted, 1)


def graphs_needed(methods: int) -> int:
    """The fewest graphs on which Wilcoxon's test can reach the level, after Holm's correction.

    A method that is ahead on all of n graphs has p = 2 / 2ⁿ, times the number of pairs of methods.

    >>> graphs_needed(2), graphs_needed(7)
    (6, 10)
    """
    return math.floor(math.log2(2 * math.comb(methods, 2) / LEVEL)) + 1


def mean_ranks(means: pd.DataFrame) -> pd.Series:
    """Each method's mean rank over the rows, 1 being best, from the best down."""
    return means.round(DECIMALS).rank(axis=1, ascending=False).mean().sort_values(kind="stable")


def pairwise_p(means: pd.DataFrame) -> dict[frozenset[str], float]:
    """Wilcoxon's signed-rank test across the rows for each two methods, after Holm."""
    columns = dict(zip(means.columns, means.to_numpy().T, strict=True))
    pairs = list(combinations(columns, 2))
    raw = [signed_rank_test((columns[a] - columns[b]).round(DECIMALS)) for a, b in pairs]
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
