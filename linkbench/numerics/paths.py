"""Sums over the paths of two and three links: for given pairs, or to find each node's best pairs.

The first two steps u → z → w are taken once for each u, and summed for each w that they reach. A
pair (u, v) then costs one pass over the neighbours of v. Weights are at most 1, a path counts as
the product of its weights, and a degree k is a sum of weights. A link of weight 0 is absent.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from linkbench.numerics.compiled import Array, Rows, in_threads, kernel, rows_of, slices

# Exact sums cost Σk² steps. Past this budget only a sample of each hub's neighbours is followed.
STEPS_PER_LINK, FEWEST_FOLLOWED = 1000, 100
MOST_STEPS, MOST_SEARCH_STEPS = 2e9, 2e8  # for given pairs, and to find partners
_PAIRS_BLOCK, _NODES_BLOCK = 20_000, 2000

# c(w) counts the paths u → z → w, and J(w) = c / (k(u) + k(w) − c) is how like u node w is.
SUMS = (
    # Over the paths u → z → v of the first two steps.
    "overlap",  # c(v)
    "overlap_ra",  # Σ 1/k(z)
    # Over the paths u → z → v of the first step and the last.
    "shared",  # their number
    "ra",  # Σ 1/k(z)
    "rarest",  # max 1/k(z)
    "clustered",  # Σ clustering(z)
    "triangles",  # Σ c(z) / k(z), as c(z) counts the triangles on u–z
    "inward",  # Σ (1 + c(z)) / (k(z) − c(z)), as the divisor counts the other links of z
    # Over the paths u → z → w → v.
    "paths",  # their number
    "l3",  # Σ 1/√(k(z) k(w))
    "walk",  # Σ 1/(k(z) k(w))
    # Over the nodes w on those paths.
    "like",  # Σ J(w)
    "like_3",  # Σ J(w)³
    "like_8",  # Σ J(w)⁸
    "likest",  # max J(w)
    "nested",  # max c(w) / min(k(u), k(w))
    # Over all nodes w, whether or not they lead to v.
    "all_like",
    "all_like_3",
    "all_like_8",
    "all_likest",
)


@dataclass(frozen=True, eq=False)
class Step:
    """One step of a path: row x of the matrix has the nodes that it leads to from x."""

    matrix: sparse.csr_array
    degree: Array  # the sums of the rows

    @classmethod
    def of(cls, matrix: sparse.csr_array) -> Self:
        matrix = matrix.astype(np.float32, copy=False)
        matrix.sort_indices()
        return cls(matrix, matrix.sum(axis=1))

    def without(self, entries: Array) -> Self:
        """The step with the weight 0 at these (row, column) pairs."""
        starts, columns = self.matrix.indptr, self.matrix.indices
        weights, degree = self.matrix.data.copy(), self.degree.copy()
        for row, column in entries:
            own = slice(starts[row], starts[row + 1])
            weights[own][columns[own] == column] = 0
            degree[row] = weights[own].sum()
        return type(self)(sparse.csr_array((weights, columns, starts), self.matrix.shape), degree)

    def followed(self, most_steps: float) -> int:
        """The highest limit that keeps Σ k min(k, limit) within the budget of steps."""
        nodes = np.bincount(np.diff(self.matrix.indptr))  # of each degree
        ends = nodes * np.arange(len(nodes))
        steps = np.cumsum(ends.sum() - np.cumsum(ends))  # with a limit of 1, 2, 3, ...
        budget = min(STEPS_PER_LINK * ends.sum(), most_steps)
        return max(int(np.searchsorted(steps, budget, "right")), FEWEST_FOLLOWED)


def path_sums(
    first: Step, second: Step, clustering: Array, u: Array, v: Array, cores: int = 1
) -> Array:
    """A row for each of SUMS, and a column for each pair (u, v).

    `second` is the transpose of `first`, and the third step is `first` again.
    """
    order, found = np.argsort(u, kind="stable"), np.empty((len(SUMS), len(u)), np.float32)
    given = *_walk(first, second, MOST_STEPS), clustering.astype(np.float32, copy=False)
    ends = u.astype(np.uint32), v.astype(np.uint32)
    blocks = slices(len(u), _PAIRS_BLOCK)
    in_threads(lambda block: _path_sums(*given, *ends, order[block], found), blocks, cores)
    return found


def best_partners(
    first: Step,
    second: Step,
    taken: sparse.csr_array,
    nodes: Array,
    quotas: Array,
    alike: int,
    cores: int = 1,
) -> list[tuple[Array, Array]]:
    """Pairs and their scores: each node's best partners by two steps, and its best by three.

    `quotas` has a row for each of the nodes, with how many of each kind it may have. Partners in
    its row of `taken` are passed over. Two steps are scored by RA. The third is `first` again, is
    taken from the `alike` nodes that are most like u, and is scored by L3.
    """
    given = *_walk(first, second, MOST_SEARCH_STEPS), rows_of(taken), alike

    def best(block: slice) -> list[tuple[Array, Array]]:
        room = quotas[block].sum(axis=0).max()
        pairs, scores = np.empty((2, room, 2), np.int32), np.empty((2, room), np.float32)
        asked = nodes[block].astype(np.uint32), quotas[block].astype(np.int64, order="C")
        counts = _best_partners(*given, *asked, pairs, scores)
        return [(pairs[kind, :count], scores[kind, :count]) for kind, count in enumerate(counts)]

    parts = in_threads(best, slices(len(nodes), _NODES_BLOCK), cores)
    return [
        (np.concatenate([x for x, _ in kind]), np.concatenate([x for _, x in kind]))
        for kind in zip(*parts, strict=True)
    ]


def clustering_coefficients(adjacency: sparse.csr_array) -> Array:
    """The share of each node's pairs of neighbours that are linked, in an undirected network."""
    k = np.diff(adjacency.indptr)
    rank = np.argsort(np.argsort(k, kind="stable"))
    upward = adjacency.copy()  # each link from its end of lower degree, which makes hubs cheap
    upward.data = (rank.repeat(k) < rank[adjacency.indices]).astype(np.float32)
    upward.eliminate_zeros()
    triangles = np.zeros(len(k), np.uint32)
    _count_triangles(rows_of(upward), np.zeros_like(triangles), triangles)
    return triangles / np.maximum(k * (k - 1.0) / 2, 1)


def _walk(first: Step, second: Step, most_steps: float) -> tuple:
    """The steps, degrees and limit that the kernels take."""
    steps = rows_of(first.matrix), rows_of(second.matrix)
    return steps, (first.degree, second.degree), second.followed(most_steps)


@kernel
def _sample(starts: Array, row: int, followed: int, shift: int) -> tuple:
    """The start, stop and stride of at most `followed` evenly spaced entries of a row."""
    start, stop = np.int64(starts[row]), np.int64(starts[row + 1])
    if stop - start <= followed:
        return start, stop, 1
    stride = (stop - start + followed - 1) // followed
    return start + shift % stride, stop, stride


@kernel
def _two_steps(
    steps: tuple, degree: Array, followed: int, u: int, slot: Array, reached: Array, table: Array
) -> int:
    """Sum 1, 1/k(z) and 1/√k(z) over the paths u → z → w, into table[slot[w], :3].

    `slot` must be all 0, and row 0 stays 0. Returns a count: the nodes w are reached[1:count].
    """
    (starts, nodes, weights), (onward_starts, onward, onward_weights) = steps
    count = 1
    for link in range(starts[u], starts[u + 1]):
        z, weight = nodes[link], weights[link]
        if weight == 0:
            continue
        over_k, over_root = weight / degree[z], weight / np.sqrt(degree[z])
        start, stop, stride = _sample(onward_starts, z, followed, u)
        for at in range(start, stop, stride):
            w, step = onward[np.uint64(at)], onward_weights[np.uint64(at)]
            if w == u or step == 0:
                continue
            # A new node takes the next row, which is cleared beforehand: a branch would be slow.
            table[count, 0] = table[count, 1] = table[count, 2] = 0
            reached[count], new = w, slot[w] == 0
            row = slot[w] = np.uint32(slot[w] + new * count)
            count += new
            table[row, 0] += weight * step
            table[row, 1] += over_k * step
            table[row, 2] += over_root * step
    return count


@kernel
def _path_sums(
    steps: tuple,
    degrees: tuple,
    followed: int,
    clustering: Array,
    us: Array,
    vs: Array,
    order: Array,
    found: Array,
) -> None:
    (starts, nodes, weights), (last_starts, last_nodes, last_weights) = steps
    k, zero, one = degrees[0], np.float32(0), np.float32(1)
    slot, reached = np.zeros(len(k), np.uint32), np.zeros(len(k) + 1, np.uint32)
    table, from_u = np.zeros((len(k) + 1, 4), np.float32), np.zeros(len(k), np.float32)
    done = 0
    while done < len(order):
        u = us[order[done]]
        count = _two_steps(steps, degrees[1], followed, u, slot, reached, table)
        for link in range(starts[u], starts[u + 1]):
            from_u[nodes[link]] = weights[link]
        all_like = all_like_3 = all_like_8 = all_likest = zero
        for row in range(1, count):
            c = table[row, 0]
            j = table[row, 3] = c / (k[u] + k[reached[row]] - c)
            all_like += j
            all_like_3 += j**3
            all_like_8 += _eighth_power(j)
            all_likest = max(all_likest, j)

        while done < len(order) and us[order[done]] == u:
            pair = order[done]
            shared = ra = rarest = clustered = triangles = inward = zero
            paths = l3 = walk = like = like_3 = like_8 = likest = nested = zero
            start, stop, stride = _sample(last_starts, vs[pair], followed, u)
            for at in range(start, stop, stride):
                w, weight = last_nodes[np.uint64(at)], last_weights[np.uint64(at)]
                row = slot[w]
                if (row == 0 and from_u[w] == 0) or weight == 0:
                    continue
                c, j, over_k = table[row, 0], table[row, 3], one / k[w]
                likest, nested = max(likest, j), max(nested, c * max(over_k, one / k[u]))
                weight *= np.float32(stride)
                paths += weight * c
                l3 += weight * table[row, 2] * np.sqrt(over_k)
                walk += weight * table[row, 1] * over_k
                like += weight * j
                like_3 += weight * j**3
                like_8 += weight * _eighth_power(j)
                if from_u[w]:
                    weight *= from_u[w]
                    shared += weight
                    ra += weight * over_k
                    rarest = max(rarest, over_k)
                    clustered += weight * clustering[w]
                    triangles += weight * c * over_k
                    inward += weight * (one + c) / max(k[w] - c, one)
            overlap, overlap_ra = table[slot[vs[pair]], 0], table[slot[vs[pair]], 1]
            sums = (
                *(overlap, overlap_ra, shared, ra, rarest, clustered, triangles, inward),
                *(paths, l3, walk, like, like_3, like_8, likest, nested),
                *(all_like, all_like_3, all_like_8, all_likest),
            )
            for row in range(len(sums)):
                found[row, pair] = sums[row]
            done += 1

        for row in range(1, count):
            slot[reached[row]] = 0
        for link in range(starts[u], starts[u + 1]):
            from_u[nodes[link]] = 0


@kernel
def _eighth_power(x: np.float32) -> np.float32:
    """With a floor, as processors are very slow on numbers near the smallest float."""
    return max(x, np.float32(1e-3)) ** 8


@kernel
def _best_partners(
    steps: tuple,
    degrees: tuple,
    followed: int,
    taken: Rows,
    alike: int,
    us: Array,
    quotas: Array,
    pairs: Array,
    scores: Array,
) -> Array:
    (starts, nodes, _), k, n = steps[0], degrees[0], len(degrees[0])
    slot, reached = np.zeros(n, np.uint32), np.zeros(n + 1, np.uint32)
    table, listed = np.zeros((n + 1, 4), np.float32), np.zeros(2, np.uint32)
    ends, total = np.zeros(n + 1, np.uint32), np.zeros(n, np.float32)
    items, values = np.zeros(n, np.uint32), np.zeros(n, np.float32)
    for place, u in enumerate(us):
        rows = _two_steps(steps, degrees[1], followed, u, slot, reached, table)
        for kind in range(2):
            # Fill ends[:count] with the nodes that have a score in `total`.
            count = np.int64(0)
            if kind == 0 and quotas[place, kind]:
                for row in range(1, rows):
                    ends[count], total[reached[row]] = reached[row], table[row, 1]
                    count += 1
            elif quotas[place, kind]:
                for row in range(1, rows):
                    items[row - 1], values[row - 1] = row, table[row, 0] ** 2 / k[reached[row]]
                for chosen in range(_select(items, values, rows - 1, alike)):
                    w = reached[items[chosen]]
                    weight = table[items[chosen], 2] / np.sqrt(k[w])
                    start, stop, stride = _sample(starts, w, followed, u)
                    for at in range(start, stop, stride):
                        v = ends[count] = nodes[np.uint64(at)]
                        count += total[v] == 0
                        total[v] += weight

            total[u], free = 0, np.int64(0)
            for link in range(taken[0][u], taken[0][u + 1]):
                total[taken[1][link]] = 0
            for at in range(count):
                items[free], values[free], total[ends[at]] = ends[at], total[ends[at]], 0
                free += values[free] > 0
            for at in range(_select(items, values, free, quotas[place, kind])):
                pairs[kind, listed[kind], 0], pairs[kind, listed[kind], 1] = u, items[at]
                scores[kind, listed[kind]] = values[at]
                listed[kind] += 1
        for row in range(1, rows):
            slot[reached[row]] = 0
    return listed


@kernel
def _select(items: Array, values: Array, count: int, wanted: int) -> int:
    """Put the `wanted` highest of `count` positive values first, with their items, and count them.

    Values over a rising floor are gathered at the front, and thinned there by Hoare's quickselect.
    """
    kept, floor = 0, np.float32(0)
    for at in range(count):
        items[kept], values[kept] = items[at], values[at]
        kept += values[at] > floor
        if kept > wanted and (kept == 3 * wanted or at == count - 1):
            low, high = 0, kept - 1
            while low < wanted <= high:
                pivot, i, j = values[(low + high) // 2], low, high
                while i <= j:
                    while values[i] > pivot:
                        i += 1
                    while values[j] < pivot:
                        j -= 1
                    if i <= j:
                        items[i], items[j] = items[j], items[i]
                        values[i], values[j] = values[j], values[i]
                        i, j = i + 1, j - 1
                low, high = (low, j) if wanted <= j else (i, high)
            kept, floor = wanted, values[0]
            for i in range(wanted):
                floor = min(floor, values[i])
    return kept


@kernel
def _count_triangles(upward: Rows, marked: Array, triangles: Array) -> None:
    starts, nodes, _ = upward
    for u in range(len(marked)):
        for link in range(starts[u], starts[u + 1]):
            marked[nodes[link]] = 1
        for link in range(starts[u], starts[u + 1]):
            z, closed = nodes[link], 0
            for onward in range(starts[z], starts[z + 1]):
                closed += marked[nodes[onward]]
                triangles[nodes[onward]] += marked[nodes[onward]]
            triangles[u] += closed
            triangles[z] += closed
        for link in range(starts[u], starts[u + 1]):
            marked[nodes[link]] = 0
