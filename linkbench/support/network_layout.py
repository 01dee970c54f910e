"""Where to draw the nodes of a network, and their labels."""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components, shortest_path
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

_GAP = 5  # points between two nodes, which is room for an arrowhead
_COMPASS = np.array([(0, 1), (0, -1), (1, 0), (-1, 0), (1, 1), (-1, 1), (1, -1), (-1, -1)])


def node_positions(ends: np.ndarray, radii: np.ndarray, canvas: np.ndarray) -> np.ndarray:
    """Place nodes so that distances on the page follow distances in the network.

    Args:
        ends: The indices of each edge's two nodes, m × 2.
        radii: Each node's radius.
        canvas: The width and height to fill, in the unit of the radii.

    Returns:
        The nodes' centres, n × 2. Nodes do not overlap unless the canvas is too small for them.

    >>> xy = node_positions(np.array([[0, 1], [1, 2]]), np.full(3, 5), np.array([100, 80]))
    >>> int(np.argsort(xy[:, 0])[1])  # the middle of the path is drawn in the middle
    1
    """
    lengths = _edge_lengths(ends, len(radii))
    count, component = connected_components(lengths, directed=False)
    members = [np.flatnonzero(component == at) for at in range(count)]
    parts = [_stress_layout(shortest_path(lengths[x][:, x], "D")) for x in members]
    xy = np.empty((len(radii), 2))
    xy[np.concatenate(members)] = np.concatenate(_packed(parts, canvas[0] / canvas[1]))
    xy -= (xy.min(axis=0) + xy.max(axis=0)) / 2
    scale = (canvas - 2 * radii.max()) / np.maximum(np.ptp(xy, axis=0), 1e-9)
    xy *= np.minimum(scale, 1.5 * scale.min())  # stretch to fill the canvas, but not by much
    return _pushed_apart(xy + canvas / 2, radii, canvas)


def label_positions(
    sizes: np.ndarray, xy: np.ndarray, radii: np.ndarray, marks: np.ndarray, page: np.ndarray
) -> np.ndarray:
    """Find a place beside each of the first nodes where its label covers no other label.

    Args:
        sizes: The width and height of the first nodes' labels. Earlier ones choose first.
        xy, radii: The centres and radii of all nodes, which labels avoid where they can.
        marks: Points along the edges, which they avoid with less effort.
        page: The lower left and upper right corners of the space for labels.

    Returns:
        The centre of each label, or NaN where there is no room.
    """
    centres, near_marks = np.full(sizes.shape, np.nan), KDTree(marks)
    reach = np.repeat([1.0, 9, 20], len(_COMPASS))[:, None]
    way = np.tile(_COMPASS, (3, 1))
    unit = way / np.linalg.norm(way, axis=1, keepdims=True)
    for node, half in enumerate(sizes / 2):
        options = xy[node] + unit * (radii[node] + reach) + way * half
        on_label = (abs(options[:, None] - centres) < half + sizes / 2 + 1).all(axis=2).any(axis=1)
        off_page = ((options - half < page[0]) | (options + half > page[1])).any(axis=1)
        outside = np.maximum(abs(options[:, None] - xy) - half, 0)
        on_nodes = (np.linalg.norm(outside, axis=2) < radii) @ radii
        near = marks[near_marks.query_ball_point(xy[node], 2 * half.sum() + 40)]
        on_edges = (abs(options[:, None] - near) < half + 3).all(axis=2).sum(axis=1)
        cost = 2 * on_nodes + np.log1p(on_edges) + reach[:, 0] / 3
        cost[on_label | off_page] = np.inf
        if np.isfinite(cost.min()):
            centres[node] = options[cost.argmin()]
    return centres


def _edge_lengths(ends: np.ndarray, n: int) -> sparse.csr_array:
    """Make an edge longer the more neighbours its ends do not share, so that hubs get room."""
    arcs = sparse.csr_array((np.ones(len(ends)), tuple(ends.T)), (n, n))
    linked = (arcs + arcs.T).sign()
    u, v = linked.nonzero()
    degree, shared = linked.sum(axis=1), (linked @ linked).toarray()[u, v]
    return sparse.csr_array(
        (np.maximum(degree[u] + degree[v] - 2 * shared, 1) ** 0.5, (u, v)), (n, n)
    )


def _stress_layout(distances: np.ndarray) -> np.ndarray:
    """Lay out a connected network by stress majorisation, starting from classical scaling."""
    n = len(distances)
    pivots = distances[:, :: max(n // 100, 1)] ** 2  # a hundred columns show the shape
    pivots = pivots - pivots.mean(axis=0) - pivots.mean(axis=1, keepdims=True) + pivots.mean()
    shape = np.linalg.svd(pivots, full_matrices=False)[0][:, :2]
    xy = shape + np.random.default_rng(0).normal(0, 0.05 / n**0.5, (n, 2))
    np.fill_diagonal(distances, np.inf)
    weights = distances**-2.0
    spread = np.linalg.inv(np.diag(weights.sum(axis=1)) - weights + 1 / n)
    for _ in range(300 if n <= 500 else 80):
        pull = cdist(xy, xy)
        pull += 1e-9
        pull *= distances
        np.reciprocal(pull, out=pull)
        xy = spread @ (pull.sum(axis=1)[:, None] * xy - pull @ xy)
    return xy @ np.linalg.eigh(xy.T @ xy)[1][:, ::-1]  # with its long axis level


def _packed(parts: list[np.ndarray], aspect: float) -> list[np.ndarray]:
    """Set the components side by side in rows, the tallest first."""
    boxes = np.array([np.ptp(part, axis=0) for part in parts])
    boxes += max(2, 0.04 * boxes.max())
    width = max(boxes[:, 0].max(), (aspect * boxes.prod(axis=1).sum()) ** 0.5)
    moved, left, top, bottom = list(parts), 0.0, 0.0, 0.0
    for at in np.argsort(-boxes[:, 1], kind="stable"):
        if left + boxes[at, 0] > width:
            left, top = 0.0, bottom
        moved[at] = parts[at] + (left - parts[at][:, 0].min(), top - parts[at][:, 1].max())
        left, bottom = left + boxes[at, 0], min(bottom, top - boxes[at, 1])
    return moved


def _pushed_apart(xy: np.ndarray, radii: np.ndarray, canvas: np.ndarray) -> np.ndarray:
    """Move nodes that touch, or nearly touch, away from each other."""
    for _ in range(200):
        u, v = KDTree(xy).query_pairs(2 * radii.max() + _GAP, output_type="ndarray").T
        apart = xy[u] - xy[v]
        distance = np.linalg.norm(apart, axis=1) + 1e-9
        overlap = np.maximum(radii[u] + radii[v] + _GAP - distance, 0)
        if overlap.max(initial=0) < 0.5:
            break
        push = apart * (overlap / distance / 2)[:, None]
        np.add.at(xy, u, push)
        np.add.at(xy, v, -push)
        xy = xy.clip(radii[:, None], canvas - radii[:, None])
    return xy
