"""Gibbs sampling of a degree-corrected block model's partitions. Importing this imports Numba.

Each link draws a pair of blocks (r, s) from a distribution with a Dirichlet prior, whose weight is
α_in if r = s and α_out if not. It then draws each end from its block, by propensities that have a
Dirichlet prior of weight γ. With both integrated out, the likelihood of a partition is

    Γ(α) / Γ(α + m)  Π_rs Γ(α_rs + m_rs) / Γ(α_rs)
    × Π_r Γ(γ n_r) / Γ(γ n_r + k_r)  Π_x Γ(γ + k_x) / Γ(γ)

for m_rs links between blocks of n_r nodes and total degree k_r, α being Σ α_rs. An undirected link
within a block counts twice, and a directed network has the last two products for each direction.
The prior of a partition is Π_r (n_r − 1)!, and the three weights are sampled along with it.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numba import njit
from scipy import sparse
from scipy.special import gammaln

ALPHAS = 2.0 ** np.arange(-9, 6)
GAMMAS = 2 ** np.arange(6)  # whole numbers, so that Γ comes from a table of factorials


@dataclass(frozen=True, eq=False)
class _Counts:
    """A partition with its sums. Side 0 is a link's source and, if directed, side 1 its target."""

    block: np.ndarray  # of each node
    nodes: np.ndarray  # in each block
    links: np.ndarray  # [side, t, s]: those with this side in block s, and the other in t
    degrees: np.ndarray  # [side, s]

    @classmethod
    def of(cls, block: np.ndarray, lists: sparse.csr_array, room: int) -> Self:
        """Number the blocks from 0, with empty ones after them up to `room`."""
        block = np.unique(block, return_inverse=True)[1]
        rows, others = lists.tocoo().coords
        side, node = np.divmod(rows, len(block))
        shape = lists.shape[0] // len(block), room, room
        places = np.ravel_multi_index((side, block[others], block[node]), shape)
        links = np.bincount(places, minlength=math.prod(shape)).reshape(shape)
        return cls(block, np.bincount(block, minlength=room), links, links.sum(axis=1))


def sampled_rates(
    adjacency: sparse.csr_array,
    directed: bool,
    start: np.ndarray,
    room: int,
    sweeps: int,
    rng: np.random.Generator,
) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    """Run a chain from the partition `start`, with at most `room` blocks, for as long as is asked.

    After every `sweeps` passes over the nodes it yields `block`, `rates` and `shares`. The next
    link is from x to y with the chance rates[block[x], block[y]] shares[0, x] shares[-1, y].
    """
    sides, n = 1 + directed, len(start)
    lists = sparse.vstack([adjacency, adjacency.T][:sides], format="csr")
    starts, neighbours = lists.indptr.astype(np.int64), lists.indices.astype(np.int64)
    degree, m = np.diff(starts).reshape(sides, n), lists.nnz // 2
    log_gamma = gammaln(np.arange(GAMMAS[-1] * n + 2 * m + 1))
    links, counts = np.arange(3 * m + 1), _Counts.of(start, lists, room)
    while True:
        inside, between = _drawn_alphas(counts, m, rng)
        gamma = _drawn_gamma(counts, degree, log_gamma, rng)
        tables = (
            gammaln(links + inside) + links * math.log(2 / sides),
            gammaln(links + between),
            _normaliser(np.arange(1, room + 2), inside, between, sides, m),
            log_gamma,
        )
        state = counts.block, counts.nodes, counts.links, counts.degrees
        space = np.zeros((2, 2, room), np.int64), np.zeros(room)
        _sweep(*state, starts, neighbours, gamma, *tables, rng.random((sweeps, n)), *space)
        counts = _Counts.of(counts.block, lists, room)
        blocks = int(counts.block.max()) + 1
        prior = np.where(np.eye(blocks), inside * 2 / sides, between)
        rates = counts.links[0, :blocks, :blocks].T + prior
        shares = (degree + gamma) / (counts.degrees + gamma * counts.nodes)[:, counts.block]
        yield counts.block.copy(), rates / rates.sum(), shares


def _drawn_alphas(counts: _Counts, m: int, rng: np.random.Generator) -> np.ndarray:
    sides, links = len(counts.links), counts.links[0]
    inside = links.diagonal() * sides // 2
    r, s = np.nonzero(links)
    between = links[r, s][r != s if sides == 2 else r < s]

    def log_likelihood(sums: np.ndarray) -> np.ndarray:
        values, times = np.unique(sums, return_counts=True)
        return times @ (gammaln(values[:, None] + ALPHAS) - gammaln(ALPHAS))

    logs = _normaliser(np.count_nonzero(counts.nodes), ALPHAS[:, None], ALPHAS, sides, m)
    logs += log_likelihood(inside)[:, None] + log_likelihood(between)
    return ALPHAS[_drawn(logs, rng)]


def _drawn_gamma(
    counts: _Counts, degree: np.ndarray, log_gamma: np.ndarray, rng: np.random.Generator
) -> int:
    used = counts.nodes > 0
    weights = counts.nodes[used, None] * GAMMAS
    of_blocks = log_gamma[weights] - log_gamma[weights + counts.degrees[:, used, None]]
    of_nodes = log_gamma[degree[..., None] + GAMMAS] - log_gamma[GAMMAS]
    return GAMMAS[_drawn(of_blocks.sum(axis=(0, 1)) + of_nodes.sum(axis=(0, 1)), rng)].item()


def _normaliser(blocks: Any, inside: Any, between: Any, sides: int, m: int) -> np.ndarray:
    """log Γ(α) / Γ(α + m) with this many blocks."""
    alpha = blocks * inside + blocks * (blocks - 1) * sides / 2 * between
    return gammaln(alpha) - gammaln(alpha + m)


def _drawn(logs: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """The indices of an entry drawn in proportion to exp(logs)."""
    return np.array(np.unravel_index(np.argmax(logs + rng.gumbel(size=logs.shape)), logs.shape))


@njit(cache=True, error_model="numpy")
def _sweep(
    block: np.ndarray,
    nodes: np.ndarray,
    links: np.ndarray,
    degrees: np.ndarray,
    starts: np.ndarray,
    neighbours: np.ndarray,
    gamma: int,
    inside: np.ndarray,
    between: np.ndarray,
    normaliser: np.ndarray,
    log_gamma: np.ndarray,
    draws: np.ndarray,
    space: np.ndarray,
    odds: np.ndarray,
) -> None:
    """Redraw each node's block in turn, once for each row of `draws`. Updates the first four.

    `inside` and `between` are the log likelihood of a pair of blocks, by its number of links, and
    `normaliser[b]` is for b + 1 blocks. The last two arrays are working space.
    """
    sides, room, n = len(links), len(nodes), len(block)
    # The node has into[side, t] links with block t, for the first found[side] blocks of near[side].
    into, near, found = space[0], space[1], [0, 0]
    blocks = 0
    for s in range(room):
        blocks += nodes[s] > 0
    reach = min(blocks + 1, room)  # every block from here on is empty

    def rise(table: np.ndarray, start: int, steps: int) -> float:
        return table[np.uintp(start + steps)] - table[np.uintp(start)]  # unsigned is faster

    def add_to(s: int, sign: int) -> None:
        nodes[s] += sign
        for side in range(sides):
            for at in range(found[side]):
                t = near[side, at]
                links[side, t, s] += sign * into[side, t]
                links[sides - 1 - side, s, t] += sign * into[side, t]
                degrees[side, s] += sign * into[side, t]

    for turn in range(len(draws) * n):
        x = turn % n
        for side in range(sides):
            for at in range(found[side]):
                into[side, near[side, at]] = 0
            found[side] = 0
            for at in range(starts[side * n + x], starts[side * n + x + 1]):
                t = block[neighbours[at]]
                if into[side, t] == 0:
                    near[side, found[side]] = t
                    found[side] += 1
                into[side, t] += 1
        add_to(block[x], -1)
        blocks -= nodes[block[x]] == 0

        # The log odds of each block: from its size and degree, then from its links.
        new = normaliser[blocks] - normaliser[blocks - 1]
        for s in range(reach):
            if nodes[s]:
                odds[s] = rise(log_gamma, nodes[s], 1)
            else:
                odds[s], new = new, -np.inf  # the first empty block stands for them all
            within = into[0, s] + into[1, s]
            odds[s] += rise(inside, links[0, s, s] * sides // 2, within)
        for side in range(sides):
            degree = starts[side * n + x + 1] - starts[side * n + x]
            for s in range(reach):
                weight = gamma * nodes[s]
                if weight:
                    odds[s] += rise(log_gamma, weight, gamma)
                    odds[s] -= rise(log_gamma, weight + degrees[side, s], gamma + degree)
                else:
                    odds[s] -= rise(log_gamma, gamma, degree)
            for at in range(found[side]):
                t = near[side, at]
                row, added, own = links[side, t], into[side, t], odds[t]
                for s in range(reach):
                    odds[s] += rise(between, row[s], added)
                odds[t] = own  # links within t were counted above

        best = -np.inf
        for s in range(reach):
            best = max(best, odds[s])
        running = 0.0
        for s in range(reach):
            if odds[s] > best - 12:  # exp is slow, and the rest are too unlikely to matter
                running += math.exp(odds[s] - best)
            odds[s] = running
        chosen = 0
        while odds[chosen] <= running * draws[turn // n, x]:
            chosen += 1
        blocks += nodes[chosen] == 0
        block[x], reach = chosen, min(max(reach, chosen + 2), room)
        add_to(chosen, 1)
