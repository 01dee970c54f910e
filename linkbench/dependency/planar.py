"""The planar maximally filtered graph (Tumminello et al., PNAS 102:10421, 2005), exactly."""

from collections.abc import Iterator

import networkx as nx
import numpy as np
import rustworkx as rx
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from tqdm import tqdm

_FAILURES_PER_REFRESH = 100  # about as long as a refresh takes


def planar_pairs(n: int, pairs: np.ndarray) -> list[tuple[int, int]]:
    """Go through the pairs in order, keeping each that leaves the graph planar.

    Nearly all are refused, so now and then those that can never fit are struck out together.
    """
    graph = rx.PyGraph()
    graph.add_nodes_from(range(n))
    kept: list[tuple[int, int]] = []
    most = max(3 * (n - 2), 1)
    with tqdm(desc="Planar filter", total=most, disable=None, leave=False, delay=2) as bar:
        while len(pairs):
            failures = 0
            for at in range(len(pairs)):
                u, v = pairs[at].tolist()
                edge = graph.add_edge(u, v, None)
                if rx.is_planar(graph):
                    kept.append((u, v))
                    bar.update()
                else:
                    graph.remove_edge_from_index(edge)
                    failures += 1
                if len(kept) == most:
                    return kept
                if failures == _FAILURES_PER_REFRESH:
                    break
            pairs = pairs[at + 1 :]
            for table, stand_in in _refusal_tables(n, kept):
                pairs = pairs[table[stand_in[pairs[:, 0]], stand_in[pairs[:, 1]]]]
    return kept


def _refusal_tables(
    n: int, edges: list[tuple[int, int]]
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """For each large biconnected block: which of its vertices might be joined, and for every
    vertex of the graph, the one that stands in for it. A refusal stays true as edges are added.
    """
    graph, ends = nx.Graph(edges), np.array(edges)
    rotation = nx.check_planarity(graph)[1].get_data()
    for block in nx.biconnected_components(graph):
        if len(block) < max(5, n / 10):
            continue
        inside = np.isin(np.arange(n), list(block))
        own = inside[ends].all(axis=1)
        table = np.ones((n + 1, n + 1), dtype=bool)  # the last stands for other components
        table[:n, :n] = _share_a_face(_faces(rotation, block, n), _matrix(ends[own], n, n))
        # A path from outside enters the block at one vertex only, which takes the outsider's place.
        _, part = connected_components(_matrix(ends[~own], n, n), directed=False)
        entry = np.full(n, n)
        entry[part[inside]] = np.flatnonzero(inside)
        yield table, entry[part]


def _faces(rotation: dict[int, list[int]], block: set[int], n: int) -> sparse.csr_array:
    """Which vertices (columns) lie on each face (rows) of the block's embedding."""
    following = {}
    for v in block:
        around = [u for u in rotation[v] if u in block]
        following.update({(around[at - 1], v): (v, u) for at, u in enumerate(around)})
    incidences, face = [], 0
    while following:
        edge = next(reversed(following))
        while edge in following:
            incidences.append((face, edge[0]))
            edge = following.pop(edge)
        face += 1
    return _matrix(np.array(incidences), face, n)


def _share_a_face(faces: sparse.csr_array, edges: sparse.csr_array) -> np.ndarray:
    """Whether two vertices might share a face in some embedding of the block.

    Its embeddings differ only by flips and swaps at two-vertex cuts, so the faces that meet at such
    a cut are merged. A cut's vertices share two faces, or three if they are also adjacent.
    """
    on = faces.T.tocsr()
    a, b = sparse.triu(on @ faces - edges - edges.T >= 2, 1).nonzero()
    meeting = on[a].multiply(on[b])
    count, group = connected_components(meeting.T @ meeting, directed=False)
    merged = _matrix(np.column_stack([group, np.arange(len(group))]), count, len(group)) @ faces
    return (merged.T @ merged).toarray() > 0


def _matrix(entries: np.ndarray, rows: int, columns: int) -> sparse.csr_array:
    return sparse.csr_array((np.ones(len(entries), np.int32), tuple(entries.T)), (rows, columns))
