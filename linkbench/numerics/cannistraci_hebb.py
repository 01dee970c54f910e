"""The compiled loop behind every Cannistraci-Hebb index. Importing this imports Numba."""

from collections.abc import Callable

import numpy as np
from numba import njit
from scipy import sparse


def index_function(
    adjacency: sparse.csr_array, length: int
) -> Callable[[np.ndarray, np.ndarray], np.ndarray]:
    """A function that gives CH2 and CH3 of the pairs (x, y), as a 2 × k array.

    The network is undirected, and `length` is that of the paths: 2 or 3. The function is quickest
    when the pairs are grouped by x.

    >>> square = sparse.csr_array([[0, 1, 0, 1], [1, 0, 1, 0], [0, 1, 0, 1], [1, 0, 1, 0]])
    >>> index_function(square, length=3)(np.array([0]), np.array([1])).round(9).tolist()
    [[2.0], [1.0]]
    """
    # Listing each link only at its end of lower degree keeps even a hub's list short.
    degree = np.diff(adjacency.indptr)
    place = np.argsort(np.argsort(degree, kind="stable"))
    upward = place.repeat(degree) < place[adjacency.indices]
    upward_starts = np.r_[0, upward.cumsum()][adjacency.indptr]
    lists = (adjacency.indptr, adjacency.indices, upward_starts, adjacency.indices[upward])
    n = len(degree)
    arrays = [x.astype(np.uint32) for x in (*lists, np.zeros(adjacency.nnz), np.zeros((6, n)))]
    arrays.append(np.zeros((2, n)))

    def indices(x: np.ndarray, y: np.ndarray) -> np.ndarray:
        scores = np.zeros((2, len(x)))
        _fill(scores, x.astype(np.uint32), y.astype(np.uint32), length, *arrays)
        return scores

    return indices


@njit(cache=True, error_model="numpy")
def _fill(
    scores: np.ndarray,
    xs: np.ndarray,
    ys: np.ndarray,
    length: int,
    starts: np.ndarray,
    neighbours: np.ndarray,
    upward_starts: np.ndarray,
    upward: np.ndarray,
    shared: np.ndarray,
    counts: np.ndarray,
    factors: np.ndarray,
) -> None:
    """Write each pair's scores. The last three arrays are working space."""
    # The neighbours that v shares with x are the first shared_count[v] of shared[starts[v]:].
    shared_count, members, is_member = counts[0], counts[1], counts[2]
    internal, beside_x, beside_y = counts[3], counts[4], counts[5]
    ch2, ch3 = factors[0], factors[1]
    for pair in range(len(xs)):
        x, y = xs[pair], ys[pair]
        if pair == 0 or x != xs[pair - 1]:
            for step in range(starts[x], starts[x + 1]):
                u = neighbours[step]
                beside_x[u] = 1
                for at in range(starts[u], starts[u + 1]):
                    v = neighbours[at]
                    shared[starts[v] + shared_count[v]] = u
                    shared_count[v] += 1

        # The local community: the inner nodes of the paths x–v–y, or x–u–v–y.
        size = 0
        is_member[y] = 1  # for now, so that it is never added
        if length == 2:
            last_steps = shared[starts[y] : starts[y] + shared_count[y]]
        else:
            last_steps = neighbours[starts[y] : starts[y + 1]]
        if x == y:
            last_steps = last_steps[:0]
        for v in last_steps:
            beside_y[v] = 1
            if length == 3:
                if v == x or shared_count[v] == beside_x[y]:  # no u, or only y itself
                    continue
                for at in range(starts[v], starts[v] + shared_count[v]):
                    members[size] = u = shared[at]
                    size += 1 - is_member[u]
                    is_member[u] = 1
            members[size] = v
            size += 1 - is_member[v]
            is_member[v] = 1
        is_member[y] = 0

        for member in range(size):
            z, found = members[member], 0
            for at in range(upward_starts[z], upward_starts[z + 1]):
                w = upward[at]
                internal[w] += is_member[w]
                found += is_member[w]
            internal[z] += found
        for member in range(size):
            z = members[member]
            external = starts[z + 1] - starts[z] - internal[z] - beside_x[z] - beside_y[z]
            ch2[z], ch3[z] = (1 + internal[z]) / (1 + external), 1 / (1 + external)
            if length == 3:
                ch2[z], ch3[z] = np.sqrt(ch2[z]), np.sqrt(ch3[z])

        ch2[y] = ch3[y] = 0  # a path may not pass through its own end
        for member in range(size):
            v = members[member]
            if beside_y[v]:
                before2 = before3 = 1.0 if length == 2 else 0.0
                if length == 3:
                    for at in range(starts[v], starts[v] + shared_count[v]):
                        before2 += ch2[shared[at]]
                        before3 += ch3[shared[at]]
                scores[0, pair] += before2 * ch2[v]
                scores[1, pair] += before3 * ch3[v]
            is_member[v] = internal[v] = 0
        for v in last_steps:
            beside_y[v] = 0

        if pair == len(xs) - 1 or x != xs[pair + 1]:
            for step in range(starts[x], starts[x + 1]):
                u = neighbours[step]
                beside_x[u] = 0
                for at in range(starts[u], starts[u + 1]):
                    shared_count[neighbours[at]] = 0
