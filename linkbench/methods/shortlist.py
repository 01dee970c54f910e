"""The pairs worth scoring in a network too large to score them all."""

import numpy as np

from linkbench.graph import negatives
from linkbench.graph.network import Network
from linkbench.graph.pairs import NO_PAIRS, distinct, pairs_of
from linkbench.support.seeds import generator

# By each of the two scores, a node keeps a partner for each of its links, and this many more.
EXTRA_PARTNERS, EXTRA_PER_WANTED = 5, 10
# Paths of three go through this many nodes like it: more if the node's own top is wanted.
ALIKE, ALIKE_FOR_NODES = 32, 200
# Over the whole network, each score then keeps only its best pairs.
FEWEST_KEPT, KEPT_PER_WANTED = 50_000, 40


def shortlist(network: Network, top: int, nodes: np.ndarray | None, cores: int = 1) -> np.ndarray:
    """Candidates that should hold the `top` best: of the whole network, or of each of some nodes.

    They are the `promising` ones and, where those are fewer than `top`, enough others.

    Args:
        network: Its weights are ignored.
        top: How many pairs are wanted in all or, given `nodes`, for each node.
        nodes: Indices of nodes, or None. In a directed network both directions are covered.
        cores: How many threads to use.

    Returns:
        Distinct candidates, as a k × 2 array of node indices.

    >>> from linkbench import load
    >>> shortlist(load([(0, 1), (1, 2), (2, 3)]), 1, np.array([0])).tolist()
    [[0, 2], [0, 3]]
    """
    keys = promising(network, top, nodes, cores)
    pairs = pairs_of(keys, network.n)
    if nodes is not None:
        others = _hubs_for_short_lists(network, top, nodes, pairs)
    elif len(keys) < top:
        others = negatives.uniform(network, keys, top - len(keys), generator("shortlist"))
    else:
        return pairs
    return pairs_of(distinct(keys, network.keys(others)), network.n)


def promising(network: Network, top: int, nodes: np.ndarray | None, cores: int = 1) -> np.ndarray:
    """The ascending keys of each node's best candidates by RA and by L3, and of reverse arcs.

    In a directed network, a node's arcs out and its arcs in are sought apart. Paths of two follow
    the arcs, and paths of three lead to what nodes with similar arcs link to.
    """
    from linkbench.numerics.paths import Step, best_partners

    out = Step.of(network.adjacency.sign())
    into = Step.of(out.matrix.T.tocsr()) if network.directed else out
    asked = np.arange(network.n) if nodes is None else nodes
    extra = EXTRA_PARTNERS + EXTRA_PER_WANTED * top // (network.n if nodes is None else 1)
    alike = ALIKE if nodes is None else ALIKE_FOR_NODES
    kept, two_steps = max(FEWEST_KEPT, KEPT_PER_WANTED * top), network.left is None
    # Each search has two steps, whether it is for incoming arcs, and whether it uses RA and L3.
    searches, found = [(out, out, False, (two_steps, True))], [NO_PAIRS]
    if network.directed:
        searches = [(out, into, False, (False, True)), (into, out, True, (False, True))]
        if two_steps:
            searches += [(out, out, False, (True, False)), (into, into, True, (True, False))]
        found = [network.links[np.isin(network.links, asked).any(axis=1), ::-1]]
    for first, second, incoming, uses in searches:
        quotas = np.outer(first.degree[asked].astype(int) + min(extra, network.n), uses)
        taken = network.taken_by_node[incoming]
        for pairs, scores in best_partners(first, second, taken, asked, quotas, alike, cores):
            if nodes is None and len(pairs) > kept:
                pairs = pairs[np.argpartition(-scores, kept)[:kept]]
            found.append(pairs[:, ::-1] if incoming else pairs)
    keys = distinct(network.keys(np.concatenate(found)))
    return network.select_candidates(*np.divmod(keys, network.n))[1]


def _hubs_for_short_lists(
    network: Network, top: int, nodes: np.ndarray, listed: np.ndarray
) -> np.ndarray:
    """For each node with under `top` pairs listed, its `top` possible partners of most links."""
    found = [NO_PAIRS]
    for incoming in (False, True)[: 1 + network.directed]:
        own, other = (int(incoming), int(not incoming)) if network.directed else (slice(2),) * 2
        counts = np.bincount(listed[:, own].ravel(), minlength=network.n)
        degree = np.bincount(network.links[:, other].ravel(), minlength=network.n)
        hubs = np.argsort(-degree, kind="stable")
        for node in nodes[counts[nodes] < top]:
            partners = hubs[network.partner_mask(node, incoming)[hubs]][:top]
            found.append(network.pairs_with(node, partners, incoming))
    return np.concatenate(found)
