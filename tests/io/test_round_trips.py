"""Random networks with awkward names, written in each layout and format."""

import csv
import io
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from linkbench import load
from linkbench.io.writers import write_table
from tests.io.reading import read

NAMES = [
    *["NA", "null", "007", "7", "1e5", "-3", "x", "TRUE", "source", "to", "weight", "node1", "V2"],
    *["#hash", "##ferns", "# 5", "% cover", "C#", "=1+1", "@me", "'tis", "*star", "PK"],
    *["Smith, J.", "a;b", "p|q", 'the "big" one', "héron", "狐", "<b>&amp;", "Fictus pallida"],
    *["Apis sp1", "Apis sp2", "pike (n=2)", "graph [", "dl", "pp"],
]


def random_graph(seed):
    """A directed graph with weights, in which some arc is not returned and no node is alone."""
    rng = np.random.default_rng(seed)
    names = [NAMES[at] for at in rng.permutation(len(NAMES))[: rng.integers(6, 20)]]
    graph = nx.DiGraph()
    nx.add_cycle(graph, names)
    graph.add_edges_from((u, v) for u in names for v in names[1:] if u != v and rng.random() < 0.2)
    graph.remove_edges_from([names[1::-1], (names[0], names[-1])])
    nx.set_edge_attributes(
        graph, {e: float(rng.integers(1, 40)) / 4 for e in graph.edges}, "weight"
    )
    return graph


def delimited(rows, separator):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue()


@pytest.mark.parametrize("seed", range(25))
def test_each_layout_reads_back(seed):
    graph, separator = random_graph(seed), ",;\t"[seed % 3]
    expected = load(graph, weighted=True).checksum
    edges, matrix = nx.to_pandas_edgelist(graph), nx.to_pandas_adjacency(graph)
    write_table(edges, Path("ours.csv"))
    assert load("ours.csv", weighted=True, directed=True).checksum == expected
    for text in (edges.to_csv(sep=separator, quoting=seed % 3), matrix.to_csv(sep=separator)):
        assert read(text, weighted=True, directed=True).checksum == expected

    lists = delimited(([node, *graph[node]] for node in graph), separator)
    found = read(lists, layout="neighbours", header=False, directed=True)
    assert found.checksum == load(graph).checksum
    for write in (nx.write_gml, nx.write_graphml, nx.write_gexf):
        write(graph, "graph")
        assert load("graph", weighted=True).checksum == expected

    half = len(matrix) // 2
    sides = matrix.iloc[:half, half:]
    found = read(sides.to_csv(sep=separator), weighted=True)
    assert {found.nodes[at] for at in np.flatnonzero(found.left)} == set(sides.index)
    assert (found.n, found.weights.sum()) == (len(matrix), sides.to_numpy().sum())


def test_a_workbook_that_linkbench_wrote_reads_back():
    edges = pd.DataFrame({"source": NAMES, "target": NAMES[1:] + NAMES[:1]})
    write_table(edges, Path("ours.xlsx"))
    assert load("ours.xlsx").checksum == load(edges).checksum
