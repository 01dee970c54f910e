"""A network for each subject, and a permutation test between two conditions."""

import logging
from typing import Any

import numpy as np
import pandas as pd

from linkbench.dependency.matrices import matrix_of
from linkbench.dependency.pvalues import exceedances, false_discovery_rates, pooled_p
from linkbench.dependency.ranks import influence
from linkbench.dependency.tables import about, read_sample
from linkbench.io.cleaning import name_order
from linkbench.support.errors import LinkbenchError, some
from linkbench.support.seeds import generator

log = logging.getLogger(__name__)
_FEWEST_SUBJECTS = 2
_PERMUTATIONS_AT_ONCE = 250


def subject_influence(
    table: Any,
    subject: str,
    condition: str | None = None,
    variant: str = "signed",
    *,
    triples: float | None = None,
    **options: Any,
) -> pd.DataFrame:
    """Find each node's influence in each subject's own network.

    Args:
        table: The rows of all subjects, one under another.
        subject: The column that names each row's subject.
        condition: The column that names its condition. A subject may be in several.
        variant, triples, options: As for `activity`. Controls are regressed out in each subject.

    Returns:
        The columns subject, condition if given, node and influence.

    >>> subject_influence("simulated-patients", "subject", "condition").shape
    (160, 4)
    """
    sample, tables = read_sample(table, subject=subject, condition=condition, **options), []
    for whose, own in sample.subjects():
        with about(whose):
            tables.append(labelled(influence(matrix_of(own.residuals(), variant, triples)), whose))
    return pd.concat(tables, ignore_index=True)


def labelled(table: pd.DataFrame, whose: dict[str, Any]) -> pd.DataFrame:
    """Put columns for the subject and the condition in front of a table."""
    return pd.concat([pd.DataFrame(whose, table.index), table], axis=1) if whose else table


def compare_conditions(
    nodes: pd.DataFrame, permutations: int = 10_000, *, seed: int = 0
) -> pd.DataFrame:
    """Test whether each node's influence differs between two conditions.

    The statistic is Welch's t. Subjects in one condition have their conditions shuffled, and those
    in both have their two swapped, which makes the test paired. All nodes share their permuted
    statistics, so that a few subjects can still give a p-value that survives correction.

    Args:
        nodes: What `subject_influence` returns when given a condition.
        permutations: How many to draw.
        seed: The seed of the permutations.

    Returns:
        A row for each node, the clearest difference first: its mean influence in each condition,
        the `difference` (the later in order of name less the earlier), a two-sided `p`, and `q`,
        the false discovery rate over all the nodes.

    >>> nodes = subject_influence("simulated-patients", "subject", "condition")
    >>> list(compare_conditions(nodes).columns)
    ['node', 'influence_control', 'influence_patient', 'difference', 'p', 'q']
    """
    if "condition" not in nodes or permutations < 1:
        raise LinkbenchError("a comparison needs a column `condition`, and some permutations.")
    wide = nodes.pivot(index=["subject", "condition"], columns="node", values="influence")
    subjects, conditions = (wide.index.get_level_values(at) for at in (0, 1))
    earlier, later = two_conditions(conditions)
    x, is_later, paired = wide.to_numpy(), conditions == later, subjects.duplicated(keep=False)
    sizes = f"{(~is_later).sum()} subjects in {earlier} with {is_later.sum()} in {later}"
    log.info(f"Compared {sizes}{f'; {paired.sum() // 2} are in both' if paired.any() else ''}.")

    # Taking out each pair's mean, and that of all other subjects, leaves only what is permuted.
    strata = np.where(paired, pd.factorize(subjects)[0], -1)
    centred = x - pd.DataFrame(x).groupby(strata).transform("mean").to_numpy()
    rng, by_stratum = generator(seed, "conditions"), np.argsort(strata, kind="stable")
    counts: Any = 0
    for done in range(0, permutations, _PERMUTATIONS_AT_ONCE):
        keys = strata + rng.random((min(_PERMUTATIONS_AT_ONCE, permutations - done), len(x)))
        shuffled = np.empty(keys.shape, dtype=bool)
        shuffled[:, by_stratum] = is_later[keys.argsort(axis=1)]
        counts += exceedances(_welch(centred, shuffled))
    t = _welch(centred, is_later[None])[0]
    p = pooled_p(t, counts)

    before, after = x[~is_later].mean(axis=0), x[is_later].mean(axis=0)
    means = {f"influence_{earlier}": before, f"influence_{later}": after}
    table = pd.DataFrame({"node": wide.columns, **means, "difference": after - before})
    table = table.assign(p=p, q=false_discovery_rates(p))
    return table.iloc[np.argsort(-t, kind="stable")].reset_index(drop=True)


def two_conditions(conditions: Any) -> list[Any]:
    """Given the condition of each network, return the two in order of name, or refuse them."""
    sizes = pd.Series(list(conditions)).value_counts()
    if len(sizes) != 2 or sizes.min() < _FEWEST_SUBJECTS:
        found = some(f"{name} ({size})" for name, size in sizes.items())
        raise LinkbenchError(
            f"a comparison needs two conditions, each with {_FEWEST_SUBJECTS} subjects or more, "
            f"and there are: {found}."
        )
    return sorted(sizes.index, key=name_order)


def _welch(x: np.ndarray, masks: np.ndarray) -> np.ndarray:
    """Return |t| for each division of the subjects (rows of `masks`) and each column of x."""
    means, errors = [], []
    for mask in (masks, ~masks):
        weights = mask / (size := mask[0].sum())
        means.append(weights @ x)
        errors.append((weights @ x**2 - means[-1] ** 2) / (size - 1))
    return np.abs(means[0] - means[1]) / np.sqrt(np.maximum(errors[0] + errors[1], 1e-24))
