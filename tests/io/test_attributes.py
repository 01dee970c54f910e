from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from linkbench import LinkbenchError, load

WEB = [("fox", "hare"), ("fox", "vole"), ("owl", "vole")]
VISITS = [("rose", "bee"), ("rose", "fly"), ("iris", "bee")]


def read(text, links=WEB, **options):
    Path("traits.csv").write_text(text)
    return load(links, attributes="traits.csv", **options)


@pytest.mark.parametrize(
    "text",
    [
        "name,mass,diet\nvole,0.5,plants\nfox,6,meat\nlynx,NA,meat\nowl,1,\n",
        "Traits\n\nname;mass;diet\nvole;0,5;plants\nfox;6;meat\nlynx;;meat\nowl;1;NA\n",
        ",name,mass,diet\n0,vole,0.5,plants\n1,fox,6,meat\n2,lynx,,meat\n3,owl,1,\n",
        "mass diet\nvole 0.5 plants\nfox 6 meat\nlynx NA meat\nowl 1 NA\n",
    ],
)
def test_each_node_gets_its_row(text):
    network = read(text)
    assert (
        network.nodes == tuple(network.attributes.index) == ("fox", "hare", "lynx", "owl", "vole")
    )
    assert network.links.tolist() == [[0, 1], [0, 4], [3, 4]]
    np.testing.assert_array_equal(network.attributes["mass"], [6, np.nan, np.nan, 1, 0.5])
    assert network.attributes["diet"].cat.codes.tolist() == [0, -1, 0, -1, 1]
    assert "1 node added" in network.account


def test_a_frame_has_its_names_in_the_index_or_the_first_column():
    frame = pd.DataFrame({"id": [2, 0, 1, 3], "size": [30, 10, 20, 40], "red": [True] * 4})
    for table in (frame, frame.set_index("id")):
        network = load([(0, 1), (1, 2)], attributes=table)
        assert network.nodes == (0, 1, 2, 3)
        assert network.attributes.to_dict("list") == {"size": [10, 20, 30, 40], "red": [1] * 4}
        assert set(network.attributes.dtypes) == {np.dtype(float)}


def test_the_note_names_a_column_of_numbers_with_a_slip():
    assert "among their numbers: mass" in read("name,mass\nfox,6\nowl,1\nvole,30 g\n").account


def test_catalogue_networks_and_excluded_nodes():
    network = read("node,club\n1,a\n2,b\n3,b\n", "karate", exclude=["2"])
    assert network.n == 33 and network.attributes["club"].count() == 2


@pytest.mark.parametrize(
    ("text", "sides"),
    [
        ("name,kind\nrose,plant\nbee,insect\nmint,plant\nmoth,insect\n", (3, 3)),
        ("name,petals,wings\nrose,5,\nbee,,4\nmint,4,\nmoth,,2\n", (3, 3)),
        ("name,petals\nrose,5\niris,6\nmint,4\n", (3, 2)),
        ("name,size\nrose,5\nbee,1\nmint,4\nmoth,2\n", (2, 2)),
    ],
)
def test_a_new_node_joins_a_side_only_if_the_table_shows_which(text, sides):
    network = read(text, VISITS, two_sided=True)
    assert (network.left.sum(), (~network.left).sum()) == sides
    assert ("left out 2 names" in network.account) == (sides == (2, 2))
    assert "mint" not in network.nodes or network.left[network.nodes.index("mint")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("name,mass\ncod,1\n", "names none of the network's nodes"),
        ("name,mass\nfox,1\nfox,2\n", "'fox' has more than one row"),
        ("name,mass\nfox,1\n,2\n", "line 3: this row has no name"),
        ("name,mass\nfox,inf\n", "infinite"),
        ("name,mass,mass\nfox,1,2\n", "two columns"),
        ("", "column of names"),
    ],
)
def test_faulty_tables_are_refused(text, message):
    with pytest.raises(LinkbenchError, match=f"traits.csv: .*{message}"):
        read(text)


def test_unobserved_pairs_follow_their_nodes():
    Path("web.csv").write_text(",b,c,d\nb,0,1,NA\nc,0,0,1\nd,0,0,0\n")
    assert read("name,x\na,1\nb,2\n", "web.csv").unobserved.tolist() == [[1, 3]]
