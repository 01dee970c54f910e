"""A predictor of your own: a function of the training network's adjacency matrix."""

import numpy as np


def score(adjacency, power=1.0):
    """Common neighbours, each counting 1 / degree^power. Power 0 is CN and power 1 is RA.

    `adjacency` is a SciPy sparse array. Return an n × n array, dense or sparse.
    """
    degree = np.maximum(adjacency.sum(axis=1), 1)
    return (adjacency / degree**power) @ adjacency
