"""The dependency matrix of a table or of a network, with names on both axes."""

import logging
from typing import Any

import numpy as np
import pandas as pd

from linkbench.dependency import correlations, paths
from linkbench.dependency.tables import observations
from linkbench.io.loading import load
from linkbench.support.errors import LinkbenchError, suggestion
from linkbench.support.resources import require_memory

log = logging.getLogger(__name__)
MAX_VARIABLES, MAX_VARIABLES_BY_SLABS, MAX_NETWORK_NODES = 10_000, 2_000, 5_000
_BYTES_PER_PAIR = 64
# The options of the command that give something other than one matrix, and their functions.
_FUNCTIONS = {
    "surrogates": "significance",
    "window": "rolling_influence",
    "step": "rolling_influence",
    "subject": "subject_influence",
    "condition": "subject_influence",
}


def activity(
    table: Any, variant: str = "signed", *, triples: float | None = None, **options: Any
) -> pd.DataFrame:
    """Compute the dependency matrix D from partial correlations (Kenett et al. 2010).

    D[i, j] = Σₖ (C(i,k) − PC(i,k|j)) / (N − 1), over k other than i and j.

    Args:
        table: A file, a bundled example's name, a DataFrame or an array.
        variant: What is summed: signed, clipped, absolute or fisher.
        triples: If given, count the k that stand out by so many standard deviations instead.
        options: Those of `observations`, such as `prices`, `levels`, `control` and `exclude`.

    Returns:
        D, with names on both axes. Row i, column j is the dependency of i on j.

    >>> c = [[1, 0.6, 0.36], [0.6, 1, 0.6], [0.36, 0.6, 1]]  # 0 and 2 correlate only through 1
    >>> activity(c, correlation=True)[1].round(2).tolist()
    [0.18, 0.0, 0.18]
    """
    frame = observations(table, **for_one_network(options))
    return matrix_of(frame, variant, triples, options.get("correlation", False))


def structure(network: Any, **options: Any) -> pd.DataFrame:
    """Compute the dependency matrix D from shortest paths. Every link is one step.

    D[i, j] = Σₖ (1/dist(i→k) − 1/dist(i→k without j)) / (N − 1), over k other than i and j.

    Args:
        network, options: As for `linkbench.load`.

    Returns:
        D, with names on both axes. Row i, column j is how much i's reach depends on j.

    >>> structure([("a", "b"), ("b", "c")])
         a     b    c
    a  0.0  0.25  0.0
    b  0.0  0.00  0.0
    c  0.0  0.25  0.0
    """
    network = load(network, **options)
    log.info(network.account)
    _check_size(
        network.n, MAX_NETWORK_NODES, "structural dependency", "Take a part of the network."
    )
    return _named(paths.dependency_matrix(network.adjacency), list(network.nodes))


def matrix_of(
    frame: pd.DataFrame, variant: str, triples: float | None = None, correlation: bool = False
) -> pd.DataFrame:
    """Do as `activity` does, given what `observations` returned."""
    names = list(frame.columns)
    check_variant(len(names), variant, triples)
    c = frame.to_numpy() if correlation else correlations.pearson(frame.to_numpy(), names)
    return _named(from_correlations(c, names, variant, triples), names)


def from_correlations(
    c: np.ndarray, names: list[Any], variant: str, triples: float | None
) -> np.ndarray:
    """Return D, or the counts of triples, as an array."""
    if triples is None:
        return correlations.dependency_matrix(c, names, variant)
    return correlations.triple_counts(c, names, triples)


def check_variant(n: int, variant: str, triples: float | None) -> None:
    """Refuse an unknown variant, or one that would take too long on n variables."""
    if variant not in correlations.VARIANTS:
        cure = suggestion(variant, correlations.VARIANTS)
        raise LinkbenchError(f"there is no variant '{variant}'. {cure}")
    if triples is not None and variant != "signed":
        raise LinkbenchError("triples are counted on the signed d. Leave out the variant.")
    if variant == "signed" and triples is None:
        _check_size(n, MAX_VARIABLES, "the signed matrix", "Pick fewer with --columns.")
    else:
        _check_size(n, MAX_VARIABLES_BY_SLABS, "this variant", "Use the signed one.")


def for_one_network(options: dict[str, Any]) -> dict[str, Any]:
    """Return the reading options, or name the function that takes one that does not belong."""
    for option, function in _FUNCTIONS.items():
        if options.get(option) is not None:
            raise LinkbenchError(f"`{option}` is an argument of dependency.{function}.")
    return options


def _check_size(n: int, most: int, job: str, cure: str) -> None:
    if n > most:
        raise LinkbenchError(f"{job} takes up to {most:,} nodes, and there are {n:,}. {cure}")
    require_memory(_BYTES_PER_PAIR * n**2, job, cure)


def _named(d: np.ndarray, names: list[Any]) -> pd.DataFrame:
    axis = pd.Index(names, tupleize_cols=False)
    return pd.DataFrame(d, axis, axis, copy=False)
