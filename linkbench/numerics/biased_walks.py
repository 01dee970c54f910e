"""node2vec's random walks. Importing this imports Numba."""

import numpy as np
from numba import njit
from scipy import sparse


def biased_walks(
    adjacency: sparse.csr_array,
    first: np.ndarray,
    length: int,
    p: float,
    q: float,
    rng: np.random.Generator,
) -> np.ndarray:
    """A row of `length` nodes for each node in `first`, which must all have links.

    The network is undirected. A step's weight is divided by p if it goes back to the node before,
    and by q if it goes to a node that is not linked to that one.

    >>> pair = sparse.csr_array([[0.0, 1], [1, 0]])
    >>> biased_walks(pair, np.array([1]), 4, 1, 1, np.random.default_rng(0)).tolist()
    [[1, 0, 1, 0]]
    """
    walks = first.astype(np.int32).repeat(length).reshape(-1, length)
    lists = adjacency.indptr.astype(np.int64), adjacency.indices.astype(np.int64), adjacency.data
    even = p == q == 1 and bool(np.ptp(adjacency.data) == 0)
    space = np.full(adjacency.shape[0], -1), np.zeros(adjacency.shape[0])
    _walk(walks, *lists, 1 / p, 1 / q, even, rng.random(walks.shape), *space)
    return walks


@njit(cache=True)
def _walk(
    walks: np.ndarray,
    starts: np.ndarray,
    neighbours: np.ndarray,
    weights: np.ndarray,
    back: float,
    away: float,
    even: bool,
    draws: np.ndarray,
    linked_to: np.ndarray,
    running: np.ndarray,
) -> None:
    for walk in range(len(walks)):
        for step in range(1, walks.shape[1]):
            here = walks[walk, step - 1]
            start, degree = starts[here], starts[here + 1] - starts[here]
            if even:
                walks[walk, step] = neighbours[start + int(draws[walk, step] * degree)]
                continue
            before, total = walks[walk, max(step - 2, 0)], 0.0
            for at in range(starts[before], starts[before + 1]):
                linked_to[neighbours[at]] = before
            for at in range(degree):
                node = neighbours[start + at]
                bias = back if node == before else 1.0 if linked_to[node] == before else away
                running[at] = total = total + bias * weights[start + at]
            at = 0
            while at < degree - 1 and running[at] <= draws[walk, step] * total:
                at += 1
            walks[walk, step] = neighbours[start + at]
