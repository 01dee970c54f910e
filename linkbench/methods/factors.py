"""Non-negative matrix factorisation."""

from collections.abc import Iterator, Sequence

import numpy as np

from linkbench.methods.contract import Setting, grid_method
from linkbench.methods.models import DenseModel, Model
from linkbench.methods.task import Task

# The mean of several short fits predicts better than one that converges, and takes less time.
STARTS = 8
_SOLVER = {"init": "random", "max_iter": 5, "tol": 0}


@grid_method(
    "nmf",
    "Non-negative matrix factorisation",
    parameters={"rank": [4, 8, 16, 32, 64]},
    max_nodes=20_000,
    bytes_per_pair=32,
    decompositions=0.5,
    libraries=("scikit-learn",),
)
def non_negative_factors(task: Task, grid: Sequence[Setting]) -> Iterator[Model]:
    """WH, for the non-negative W and H of this rank that minimise ‖A − WH‖.

    Lee and Seung, Nature 401:788 (1999). The score is the mean over random starts and, if the
    network is undirected, over both directions.
    """
    from sklearn.decomposition import non_negative_factorization

    network = task.network
    for setting in grid:
        rank, left, right = min(setting["rank"], network.n), [], []
        for seed in task.rng("factors").integers(2**32, size=STARTS):
            w, h, _ = non_negative_factorization(
                network.adjacency, n_components=rank, random_state=seed, **_SOLVER
            )
            left.append(w / STARTS)
            right.append(h)
        scores = np.hstack(left) @ np.vstack(right)
        yield DenseModel.of_decomposition(
            network, scores if network.directed else (scores + scores.T) / 2
        )
