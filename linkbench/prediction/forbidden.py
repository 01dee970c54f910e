"""Pairs that the user rules out."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from linkbench.graph.network import Network
from linkbench.graph.pairs import among, distinct, pair_keys, pairs_of
from linkbench.io.options import Reading
from linkbench.prediction.names import pair_indices
from linkbench.support.errors import counted


def with_forbidden(
    network: Network, source: Any, reading: Reading, note: Callable[[str], None]
) -> Network:
    """The network without these pairs among its candidates."""
    _, pairs = pair_indices(network, source, reading, note)
    pairs = pairs_of(distinct(network.keys(pairs[(pairs >= 0).all(axis=1)])), network.n)
    indices, keys = network.select_candidates(*pairs.T)
    note(f"Ruled out {counted(len(keys), 'pair')}.")
    if linked := int(np.sum(network.is_link(pairs))):
        note(f"Kept {counted(linked, 'known link')} that the forbidden pairs include.")
    unobserved = network.unobserved
    if unobserved is not None:
        unobserved = unobserved[~among(pair_keys(unobserved, network.n), keys)]
    return replace(network, forbidden=pairs[indices], unobserved=unobserved)
