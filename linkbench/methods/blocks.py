"""The degree-corrected stochastic block model."""

from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np
from scipy import sparse

from linkbench.graph.network import Network
from linkbench.methods.contract import Setting, grid_method
from linkbench.methods.models import DenseModel, Model
from linkbench.methods.task import Task

# Many short chains predict better than a few long ones. Each gives a sample every SWEEPS passes
# over the nodes, and the first few samples are dropped.
CHAINS, SWEEPS, DROPPED, KEPT = 8, 5, 2, 5
FIRST_BLOCKS, MOST_BLOCKS = 4, 6  # times √n


@grid_method(
    "sbm",
    "Degree-corrected stochastic block model",
    max_nodes=10_000,
    bytes_per_pair=32,
    decompositions=1,
    seconds_per_link=1e-4,
)
def block_model(task: Task, grid: Sequence[Setting]) -> Iterator[Model]:
    """The expected number of links from x to y, θ_x θ_y ω[b(x), b(y)], without weights.

    The model is that of Karrer and Newman, Phys. Rev. E 83:016107 (2011). The score is averaged
    over partitions b from the posterior, which also decides the number of blocks, as in Herlau,
    Schmidt and Mørup, arXiv:1311.2520. `numerics.block_sampler` has the priors.
    """
    from linkbench.numerics.block_sampler import sampled_rates

    network = task.network
    room, total = min(int(MOST_BLOCKS * network.n**0.5), network.n), np.zeros((network.n,) * 2)
    for chain in range(CHAINS):
        rng = task.rng("block model", chain)
        start = _neighbourhoods(network, rng)
        samples = sampled_rates(network.adjacency, network.directed, start, room, SWEEPS, rng)
        sources, targets = [], []
        for block, rates, shares in islice(samples, DROPPED, DROPPED + KEPT):
            sources.append(sparse.csr_array((shares[0], block, np.arange(network.n + 1))))
            targets.append(rates[:, block] * shares[-1])
        total += sparse.hstack(sources, format="csr") @ np.vstack(targets)
    total *= network.adjacency.nnz / (CHAINS * KEPT)
    yield DenseModel.of_sums(network, total)


def _neighbourhoods(network: Network, rng: np.random.Generator) -> np.ndarray:
    """A partition that puts each node with the nearest of some random ones.

    From a wholly random start, a chain on a sparse network takes very long to find any structure.
    """
    from scipy.sparse.csgraph import dijkstra

    centres = rng.permutation(network.n)[: int(FIRST_BLOCKS * network.n**0.5)]
    return dijkstra(network.adjacency, False, centres, True, unweighted=True, min_only=True)[2]
