"""Dependency from structure: how much longer shortest paths get without each node.

D[i, j] = Σ_k (1/dist(i→k) − 1/dist(i→k without j)) / (N − 1).

Floyd and Warshall's method admits one node at a time as a stop along the way, in any order.
Admitting all but j gives the distances without j. Halving the nodes not yet admitted shares that
work, so all N deletions cost N log N passes over a matrix of small integers, whatever the shape
of the network.
"""

from collections.abc import Iterator

import numpy as np
from scipy import sparse
from tqdm import tqdm


def dependency_matrix(adjacency: sparse.csr_array) -> np.ndarray:
    """D, counting every link as one step."""
    links = adjacency.sign()
    # Bytes are twice as fast, and hold any distance under 127.
    found = _dependencies(links, np.uint8)
    return _dependencies(links, np.uint16) if found is None else found  # type: ignore[return-value]


def _dependencies(links: sparse.csr_array, dtype: type[np.unsignedinteger]) -> np.ndarray | None:
    """None if some distance is too long for the type."""
    n, far = links.shape[0], int(np.iinfo(dtype).max) // 2  # two of these add up without overflow
    start = np.full((n, n), far, dtype=dtype)
    start[links.nonzero()] = 1
    np.fill_diagonal(start, 0)
    matters = _lengthens_a_path(links)
    _admit(start, np.flatnonzero(~matters))
    whole = _admit(start.copy(), np.flatnonzero(matters))
    closeness = np.r_[0, 1 / np.arange(1, far), 0]
    d = np.zeros((n, n))
    if (whole == far - 1).any():
        return None
    deletions = _without_each(start, np.flatnonzero(matters))
    for j, without in tqdm(
        deletions, "Deleting nodes", matters.sum(), disable=None, leave=False, delay=2
    ):
        changed = np.flatnonzero(without != whole)
        longer = without.take(changed)
        if (longer == far - 1).any():
            return None
        lost = closeness.take(whole.take(changed)) - closeness.take(longer)
        d[:, j] = np.bincount(changed // n, lost, n)
    return d / (n - 1)


def _lengthens_a_path(links: sparse.csr_array) -> np.ndarray:
    """A mask of the nodes that are the only way between some two of their neighbours."""
    only_way = ((links @ links).toarray() == 1) & (links.toarray() == 0)
    np.fill_diagonal(only_way, False)
    return links.multiply(links.T @ only_way).sum(axis=1) > 0


def _without_each(distances: np.ndarray, nodes: np.ndarray) -> Iterator[tuple[int, np.ndarray]]:
    """Each of these nodes, with the distances once all the others are admitted."""
    if len(nodes) == 1:
        yield nodes[0], distances
    elif len(nodes):
        first, second = np.array_split(nodes, 2)
        yield from _without_each(_admit(distances.copy(), second), first)
        yield from _without_each(_admit(distances, first), second)


def _admit(distances: np.ndarray, nodes: np.ndarray) -> np.ndarray:
    """Let paths pass through these nodes too, in place."""
    through = np.empty_like(distances)
    for node in nodes:
        np.add(distances[:, node, None], distances[node], out=through)
        np.minimum(distances, through, out=distances)
    return distances
