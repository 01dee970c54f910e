from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from linkbench import LinkbenchError, load
from linkbench.io.options import Reading
from linkbench.io.pairs import node_indices, read_names, read_pairs

PAIRS = [("owl", "vole"), ("fox", "hare"), ("owl", "vole"), ("fox", "fox")]


def read(text, **options):
    Path("pairs.csv").write_text(text)
    return read_pairs("pairs.csv", Reading(**options))


def listed(pairs):
    return list(zip(pairs.sources, pairs.targets, strict=True))


def test_pairs_keep_their_order_repeats_and_loops():
    pairs = read("source,target\nowl,vole\nfox,hare\n\nowl,vole\nfox,fox\n")
    assert (listed(pairs), pairs.labels, pairs.lines.tolist()) == (PAIRS, None, [2, 3, 5, 6])
    for source in (PAIRS, np.array(PAIRS), pd.DataFrame(PAIRS, columns=["from", "to"])):
        assert listed(read_pairs(source, Reading())) == PAIRS


def test_graphs_networks_and_matrices_give_their_links():
    graph = nx.DiGraph([(0, 1), (1, 2)])
    for source in (graph, load(graph), nx.to_numpy_array(graph)):
        assert listed(read_pairs(source, Reading())) == [(0, 1), (1, 2)]
    assert listed(read_pairs(nx.Graph([(0, 1)]), Reading(directed=True))) == [(0, 1), (1, 0)]
    assert listed(read_pairs(np.array([[5, 6], [7, 8]]), Reading())) == [(5, 6), (7, 8)]


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("site,eaten,eater\nA,hare,fox\n", {"source": "eater", "target": "eaten"}),
        ("source,target\nfox,hare\n", {"source": "eater", "target": "eaten", "sheet": "web"}),
        ("fox,hare\n", {"source": "eater", "target": "eaten"}),
        ("A,hare,fox\n", {"source": 3, "target": 2}),
        ("source,target,label\nfox,hare,1\n", {"source": 3, "target": 2, "header": False}),
        ("fox,hare\n", {"source": 2, "target": 3}),
        ("fox,hare,1\n", {"source": 2, "target": 3}),
        ("eater,eaten\nfox,hare\n", {"header": True}),
    ],
)
def test_the_networks_columns_are_used_where_they_fit(text, options):
    assert listed(read(text, **options)) == [("fox", "hare")]


def test_columns_that_cannot_be_found_are_not_guessed():
    with pytest.raises(LinkbenchError, match="source and target"):
        read("site,x,y,n\nA,fox,hare,1\nA,owl,vole,2\n", source="eater", target="eaten")


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ("a,b,1\nb,c,0\n", [True, False]),
        ("y,source,target\nno,a,b\nYes,b,c\n", [False, True]),
        ("source,target,sign\na,b,1\nb,c,-1\n", [True, False]),
        ("source,target,seen\na,b,FALSE\nb,c,FALSE\n", [False, False]),
        ("source,target,weight\na,b,2.5\nb,c,0\n", [True, False]),
        ("source,target,label\na,b,1\nb,c,1\n", None),
        (",source,target\n0,a,b\n1,b,c\n", None),
    ],
)
def test_a_column_of_two_values_tells_links_from_non_links(text, labels):
    found = read(text).labels
    assert (None if found is None else found.tolist()) == labels


def test_label_columns_must_agree():
    with pytest.raises(LinkbenchError, match="'x' and 'y' disagree"):
        read("source,target,x,y\na,b,1,0\nb,c,0,1\n")


def test_names_are_found_among_the_nodes():
    network = load([("7", "Fox"), ("007", "Fox")])
    names = [7, "007", 7.0, "fox", None]
    assert node_indices(network, names, Reading()).tolist() == [1, 0, 1, -1, -1]
    assert node_indices(network, names, Reading(spellings="merge")).tolist() == [1, 0, 1, 2, -1]
    Path("out.bip").write_text("% bip\n1 1\n2 1\n")
    sides = load("out.bip")
    assert node_indices(sides, [1, 2], Reading(), column="source").tolist() == [0, 1]
    assert node_indices(sides, [1, 2, "left 2"], Reading(), column="target").tolist() == [2, -1, 1]


@pytest.mark.parametrize(
    "text", ["sea grass\nkelp\n", "Species\n\nsea grass\nkelp", "id,n\nsea grass,1\nkelp,2"]
)
def test_a_file_of_names(text):
    Path("names.txt").write_text(text)
    assert read_names("names.txt") == ["sea grass", "kelp"]


def test_pairs_keep_the_numbers_that_two_sides_share():
    assert listed(read("user,item\n1,1\n2,1\n", two_sided=True)) == [("1", "1"), ("2", "1")]


def test_a_matrix_of_two_sides_gives_its_marked_cells():
    assert listed(read(",bee,fly\nrose,1,0\niris,0,1\n")) == [("rose", "bee"), ("iris", "fly")]


def test_no_name_in_a_list_is_taken_for_a_comment():
    Path("names.txt").write_text('# chosen by hand\nnode\n#fox\n"Smith, J."\n\'=x\n')
    assert read_names("names.txt") == ["#fox", "Smith, J.", "=x"]
