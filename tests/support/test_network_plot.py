from itertools import combinations
from pathlib import Path
from xml.etree import ElementTree

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from matplotlib.collections import LineCollection, PolyCollection
from scipy.spatial.distance import pdist

from linkbench import LinkbenchError
from linkbench.support import drawing
from linkbench.support.network_layout import node_positions
from linkbench.support.network_plot import EdgeStyle, network_figure, plot_network


def tables(graph):
    nodes = pd.DataFrame(graph.degree, columns=["node", "size"])
    return nodes, nx.to_pandas_edgelist(graph)


@pytest.mark.parametrize(
    "graph",
    [
        nx.empty_graph(1),
        nx.empty_graph(9),
        nx.path_graph(2),
        nx.star_graph(150),
        nx.complete_graph(12),
        nx.gnm_random_graph(120, 90, seed=0),
    ],
)
def test_nodes_are_on_the_canvas_and_apart(graph):
    ends = np.array(graph.edges, dtype=int).reshape(-1, 2)
    xy = node_positions(ends, np.full(len(graph), 6), np.array([500, 400]))
    assert ((xy > 0) & (xy < (500, 400))).all() and (pdist(xy) > 12).all()


def test_labels_do_not_overlap_and_the_legend_fits():
    nodes, edges = tables(nx.relabel_nodes(nx.barabasi_albert_graph(150, 2, 0), "node {}".format))
    with drawing.styled():
        figure = network_figure(nodes.assign(group=np.arange(150) % 40), edges, False)
        (axes,) = figure.axes
        boxes = [text.get_window_extent() for text in axes.texts if text.get_text()]
        legend = axes.get_legend().get_window_extent()
    assert len(boxes) > 60
    assert not any(a.overlaps(b) for a, b in combinations([*boxes, legend], 2))
    assert all(figure.bbox.contains(*corner) for x in [*boxes, legend] for corner in x.corners())


def test_each_kind_of_edge_has_its_style_and_arrows_point_to_targets():
    nodes = pd.DataFrame({"node": list("abc")})
    edges = pd.DataFrame({"source": ["a", "c"], "target": ["b", "a"], "style": ["old", "new"]})
    styles = {"old": EdgeStyle("blue"), "unused": EdgeStyle(None), "new": EdgeStyle("red")}
    with drawing.styled():
        (axes,) = network_figure(nodes, edges, True, styles=styles).axes
    xy = axes.collections[0].get_offsets()
    heads = [x for x in axes.collections if isinstance(x, PolyCollection) and x.get_paths()]
    tips = [x.get_paths()[0].vertices[0] for x in heads]
    assert [np.linalg.norm(xy - tip, axis=1).argmin() for tip in tips] == [1, 0]
    lines = [x for x in axes.collections if isinstance(x, LineCollection) and x.get_paths()]
    assert [x.get_color()[0, :3].tolist() for x in lines] == [[0, 0, 1], [1, 0, 0]]
    assert [x.get_text().strip() for x in axes.get_legend().get_texts()] == list(styles)


@pytest.mark.filterwarnings("error")
def test_awkward_names_and_no_edges():
    nodes = pd.DataFrame(
        {"node": ["a\x01", "北京", "$x^$", ("t", 1)], "group": ["_g\x02", None] * 2}
    )
    plot_network(nodes, pd.DataFrame(columns=["source", "target"]), True, "p.svg")
    assert ElementTree.fromstring(Path("p.svg").read_bytes()).tag.endswith("svg")


def test_too_many_nodes_are_refused():
    with pytest.raises(LinkbenchError, match="2,000 nodes"):
        plot_network(*tables(nx.path_graph(2001)), False, "p.png")
