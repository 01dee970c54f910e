"""A table of node attributes as numbers: a few traits, or many columns such as a text's words."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

import numpy as np
from scipy import sparse

from linkbench.numerics.arrays import quotient, scaled_rows
from linkbench.numerics.embeddings import singular_vectors, unit_rows

if TYPE_CHECKING:
    import pandas as pd

MOST_TRAITS = 24  # columns whose values are features themselves
DIMENSIONS, FEWEST_DIMENSIONS, MOST_ENTRIES = 256, 32, 64_000_000


@dataclass(frozen=True, eq=False)
class Encoded:
    vectors: np.ndarray  # a row for each node. They are centred, and 1 apart on average
    traits: np.ndarray  # a row for each trait

    @classmethod
    def of(cls, table: "pd.DataFrame", rng: np.random.Generator) -> Self:
        numbers = table.select_dtypes(float).to_numpy(float)
        are_counts = numbers.shape[1] > MOST_TRAITS and _sparse_and_not_negative(numbers)
        parts = [_tf_idf(numbers) if are_counts else _standardised(numbers)]
        parts += [_indicators(column) for _, column in table.select_dtypes("category").items()]
        matrix = sparse.hstack(parts, format="csr", dtype=np.float32)
        traits = _most_varied(matrix, 0 if are_counts else MOST_TRAITS)
        dimensions = int(np.clip(MOST_ENTRIES // len(table), FEWEST_DIMENSIONS, DIMENSIONS))
        if matrix.shape[1] > dimensions:
            left, values, _ = singular_vectors(matrix, dimensions, rng, symmetric=False)
            vectors = unit_rows(left * values) if are_counts else left * values
        else:
            vectors = matrix.toarray()
        vectors -= vectors.mean(axis=0)
        return cls(vectors / (float(np.sqrt(2 * vectors.var(axis=0).sum())) or 1), traits)


def _sparse_and_not_negative(numbers: np.ndarray) -> bool:
    return bool(0 < (numbers > 0).mean() < 0.5 and not (numbers < 0).any())


def _tf_idf(counts: np.ndarray) -> sparse.csr_array:
    matrix = sparse.csr_array(np.where(counts > 0, counts, 0))
    holders = np.bincount(matrix.indices)[matrix.indices]
    matrix.data = np.log1p(matrix.data / matrix.data.min()) * np.log((1 + len(counts)) / holders)
    return scaled_rows(matrix, quotient(1, np.sqrt(matrix.power(2).sum(axis=1))))


def _standardised(numbers: np.ndarray) -> sparse.csr_array:
    """Z-scores with 0 for a gap. A column that has gaps is followed by one that marks them."""
    columns: list[np.ndarray] = []
    for column in numbers.T:
        known, scores = ~np.isnan(column), np.zeros(len(column))
        values = column[known]
        if len(levels := np.unique(values)) == 2:  # yes or no, which counts as a category does
            scores[known] = (values == levels[1]) - np.mean(values == levels[1])
        elif len(levels) > 2:
            if 0 < levels[0] < levels[-1] / 100:  # such as body masses
                values = np.log(values)
            values = values / np.abs(values).max()
            scores[known] = np.clip((values - values.mean()) / values.std(), -5, 5)
        columns += [scores] if known.all() else [scores, ~known / 2]
    return sparse.csr_array(np.reshape(columns, (-1, len(numbers))).T)


def _indicators(categories: "pd.Series") -> sparse.csr_array:
    """A column for each category that two nodes or more are in."""
    nodes = np.flatnonzero(categories.notna() & categories.duplicated(keep=False))
    used, column = np.unique(categories.cat.codes.to_numpy()[nodes], return_inverse=True)
    return sparse.csr_array((np.ones(len(nodes)), (nodes, column)), (len(categories), len(used)))


def _most_varied(matrix: sparse.csr_array, most: int) -> np.ndarray:
    """The columns of most variance, as rows. A rare category is the first to be left out."""
    variance = (matrix.power(2).mean(axis=0) - matrix.mean(axis=0) ** 2).round(4)
    chosen = np.argsort(-variance, kind="stable")[: min(most, np.count_nonzero(variance))]
    return matrix[:, chosen].T.toarray()
