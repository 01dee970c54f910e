"""A method with two parameters, for the worked example in docs/reports.md."""

import numpy as np


def score(adjacency, power=1.0, weight=0.1):
    """Paths of two links plus `weight` times paths of three, each inner node over degree^power."""
    damped = adjacency / np.maximum(adjacency.sum(axis=1), 1) ** power
    two = damped @ adjacency
    return round(two + weight * (damped @ two), 10)  # so that rounding does not break ties
