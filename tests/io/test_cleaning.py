import networkx as nx
import pytest

from linkbench import LinkbenchError, load
from tests.io.reading import links, read, spelled

SCORES = "protein1 protein2 combined_score\na b 900\nb a 900\nb c 700\nc d 400\nd c 400\nd e -5\n"


def test_min_weight_is_as_if_the_light_links_were_not_in_the_file(cli):
    network = read(SCORES, min_weight=700)
    assert "left out 2 links of weight under 700, and 2 nodes" in network.account
    assert network.checksum == read("a b\nb c").checksum
    assert links(read(SCORES, min_weight=700, weighted=True)) == {("a", "b"): 900, ("b", "c"): 700}
    assert "3 nodes, 2 undirected" in cli("describe", "file.csv", "--min-weight", 700).stderr


def test_min_weight_adds_repeats_first_and_keeps_declared_nodes():
    assert spelled(read("a,b,1\na,b,1\nb,c,1\n", min_weight=2)) == "a-b"
    assert read(",a,b,c\na,0,2,0\nb,0,0,1\nc,0,0,0", min_weight=2).n == 3


@pytest.mark.parametrize(
    ("text", "message"),
    [("a,b\n", "no weights"), ("a,b,1\n", "the largest is 1"), ("a,b,9\nb,c,\n", "missing")],
)
def test_min_weight_needs_weights(text, message):
    with pytest.raises(LinkbenchError, match=message):
        read(text, min_weight=5)


def test_arcs_that_are_all_returned_are_undirected_links():
    text = "% asym\n1 2 3\n2 1 3\n2 3 1\n3 2 1\n"
    assert links(read(text, weighted=True)) == {("1", "2"): 3, ("2", "3"): 1}
    assert read(text, directed=True).m == 4
    assert read(text + "1 3 1\n").directed
    assert read("% asym\n1 2\n3 2\n").directed
    assert not load(nx.path_graph(3).to_directed()).directed
    uneven = "% asym\n1 2 3\n2 1 4\n"
    assert read(uneven, weighted=True).directed and not read(uneven).directed
