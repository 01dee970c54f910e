"""The `reachable` split rule: hold out only links whose ends stay connected without them."""

import numpy as np

from linkbench.graph.network import Network


def redundant_links(network: Network, order: np.ndarray, size: int) -> list[int]:
    """The first `size` links in this order whose ends stay connected as each is removed.

    There may be fewer.
    """
    onward: list[set[int]] = [set() for _ in network.nodes]
    backward = [set() for _ in network.nodes] if network.directed else onward
    links = network.links.tolist()
    for u, v in links:
        onward[u].add(v)
        backward[v].add(u)
    chosen = []
    for link in order.tolist():
        u, v = links[link]
        onward[u].remove(v)
        backward[v].remove(u)
        if _reaches(u, v, onward, backward):
            chosen.append(link)
            if len(chosen) == size:
                return chosen
        else:
            onward[u].add(v)
            backward[v].add(u)
    return chosen


def _reaches(u: int, v: int, onward: list[set[int]], backward: list[set[int]]) -> bool:
    """Search from both ends, always on the side that has seen less."""
    sides = [({u}, {u}, onward), ({v}, {v}, backward)]
    while True:
        sides.sort(key=lambda side: len(side[0]))
        (seen, frontier, step), (other, _, _) = sides
        following: set[int] = set()
        for node in frontier:
            if not step[node].isdisjoint(other):
                return True
            following |= step[node]
        following -= seen
        if not following:
            return False
        seen |= following
        sides[0] = (seen, following, step)
