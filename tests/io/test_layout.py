"""Which layout a table is taken to have. A '/' in a text here ends a line."""

import io

import numpy as np
import pandas as pd
import pytest

from linkbench import LinkbenchError, load
from tests.io.reading import links, named, read, spelled


def table(text, **options):
    return read(text.replace("/", "\n"), **options)


VISITS = "bee-iris bee-rose fly-mint fly-rose iris-moth mint-moth"


@pytest.mark.parametrize(
    "text",
    [
        "plant,bee,fly,moth/rose,3,1,0/iris,2,0,5/mint,0,4,1",
        "bee fly moth/rose 3 1 0/iris 2 0 5/mint 0 4 1",
        "bee\tfly\tmoth/rose\t3\t1\t0/iris\t2\t0\t5/mint\t0\t4\t1",
        "#OTU ID\tbee\tfly\tmoth/rose\t3\t1\t0/iris\t2\t0\t5/mint\t0\t4\t1",
        "bee,fly,moth,plant/3,1,0,rose/2,0,5,iris/0,4,1,mint",
        ",bee,fly,moth,remark/rose,3,1,0,wet day/iris,2,0,5,/mint,0,4,1,",
        ",bee,fly,moth/rose,x,x,/iris,X,,x/mint,,x,x",
        ",bee,fly,moth/rose,3,1,-/iris,2,-,5/mint,-,4,1",
        ",bee,fly,moth/rose,TRUE,TRUE,FALSE/iris,TRUE,FALSE,TRUE/mint,FALSE,TRUE,TRUE",
        ";bee;fly;moth/rose;0,5;1,5;0/iris;2,5;0;0,1/mint;0;4;1",
        ",plant,bee,fly,moth/0,rose,3,1,0/1,iris,2,0,5/2,mint,0,4,1",
        ",Visitors,,/,bee,fly,moth/rose,3,1,0/iris,2,0,5/mint,0,4,1",
        "Site,meadow/,bee,fly,moth/rose,3,1,0/iris,2,0,5/mint,0,4,1",
        ",bee,fly,moth/rose,3,1,0/iris,2,0,5/mint,0,4,1//Source: our own survey",
        ",bee,fly,moth/Abundance,40,9,7/rose,3,1,0/iris,2,0,5/mint,0,4,1",
        "plant,Number of flowers,bee,fly,moth/rose,90,3,1,0/iris,12,2,0,5/mint,7,0,4,1",
        ",bee,fly,moth,Sampling effort (h)/rose,3,1,0,2.5/iris,2,0,5,1/mint,0,4,1,3",
    ],
)
def test_the_ways_people_save_a_two_sided_matrix(text):
    network = table(text)
    assert (spelled(network), network.n, network.left.sum()) == (VISITS, 6, 3)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (",from,to,end/from,0,1,0/to,0,0,1/end,0,0,0", "from>to to>end"),
        (",1,2,3/1,0,1,0/2,0,0,1/3,0,0,0", "1>2 2>3"),
        ("id,7,9,30/7,0,1,0/9,0,0,1/30,0,0,0", "7>9 9>30"),
        (",X7,X9,X30/7,0,1,0/9,0,0,1/30,0,0,0", "7>9 9>30"),
        ("V1,V2,V3/0,1,0/0,0,1/0,0,0", "V1>V2 V2>V3"),
        ("0,1,2/0,1,0/0,0,1/0,0,0", "0>1 1>2"),
        (",V1,V2,V3/a,0,1,0/b,0,0,1/c,0,0,0", "a>b b>c"),
        ("a 0 1 0/b 0 0 1/c 0 0 0", "a>b b>c"),
        ("no,name,a,b,c/1,a,0,1,0/2,b,0,0,1/3,c,0,0,0", "a>b b>c"),
        ("guild,name,a,b,c/top,a,0,1,0/mid,b,0,0,1/mid,c,0,0,0", "a>b b>c"),
        (",b,c,d,e/a,1,0,0,0/b,0,1,0,0/c,0,0,1,1", "a>b b>c c>d c>e"),
        (",a,b,c/a,NA,1,0/b,1,NA,1/c,0,1,NA", "a-b b-c"),
        (",a,b,c/a,0,NA,NA/b,1,0,NA/c,0,1,0", "a-b b-c"),
        ("0/1 0/0 1 0/0 0 1 0/0 0 0 1 0", "1-2 2-3 3-4 4-5"),
        (",A,B,C,D/ash,0,1,0,0/box,1,0,0,0/elm,0,0,0,1/fir,0,0,1,0", "ash-box elm-fir"),
        ("0.0e+00 1.0e+00 0.0e+00/0.0e+00 0.0e+00 2.0e+00/0.0e+00 0.0e+00 0.0e+00", "1>2 2>3"),
    ],
)
def test_adjacency_matrices(text, expected):
    assert spelled(table(text)) == expected


@pytest.mark.parametrize(
    ("text", "sides", "count"),
    [
        ("plant,2019,2020,2021/a,1,0,3/b,0,2,0/c,1,1,0/d,0,0,1", (4, 3), 6),
        ("site,bee,fly,ant/1,1,0,1/2,0,0,1/3,1,1,0/4,0,1,0/5,0,0,1", (5, 3), 7),
        (",0,1,2/0,1,0,1/1,0,0,1/2,1,1,0/3,0,1,0", (4, 3), 6),
        ("plant,Apis sp1,Apis sp2,Apis sp3/a,9,4,2/b,5,3,1/c,2,1,1/d,7,1,2", (4, 3), 12),
        ("site,a,b,c,d,e/1,.5,.1,.4,.2,.1/2,.2,.7,.1,.3,.3/3,.3,.3,.4,.9,0", (3, 5), 14),
        (",bee,fly/a,9,4/b,5,3/c,2,1", (3, 2), 6),
        (",,Apis,Apis,Musca/,,una,alba,alba/Rosa,alba,1,0,2/Rosa,nana,0,1,0", (2, 3), 3),
        ("a,1,0,0,1/b,0,1,0,1/c,0,0,1,0", (3, 4), 5),
        ("3 0 0 1 0/0 0 2 0 1/0 0 0 5 0/1 2 0 0 0", (4, 5), 7),
    ],
)
def test_other_two_sided_matrices(text, sides, count):
    network = table(text)
    assert (network.left.sum(), (~network.left).sum(), network.m) == (*sides, count)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("from,to,a,b,c,d/1,2,0,0,1,0/2,3,0,1,0,0/3,1,1,0,0,0", "1-2 1-3 2-3"),
        ("x,y,a,b,c,d,e/p,q,0,0,1,0,2/q,r,0,1,0,0,1/r,p,1,0,0,0,0", "p-q p-r q-r"),
        ("id,from,to/e1,1,2/e2,2,3/e3,3,1", "1-2 1-3 2-3"),
        ("e1,a,b/e2,b,c/e3,c,a", "a-b a-c b-c"),
        ("1,rose,bee/2,rose,fly/3,iris,bee", "bee-iris bee-rose fly-rose"),
        ("ann,17,5/ann,20,3/bob,17,4", "17-ann 17-bob 20-ann"),
        ("a,x,1/b,x,2/c,y,1", "a-x b-x c-y"),
        ("a eats x/b eats x/b eats y", "a-x b-x b-y"),
        ("subject,predicate,object/a,is,b/c,has,d", "a-b c-d"),
        ("source,gene1,gene2/db,a,b/db,b,c", "a-b b-c"),
        ("ref,x,y/r,a,b/r,b,c/r,c,d/r,d,e/r,e,f/r,f,g", "a-b b-c c-d d-e e-f f-g"),
        ("drug,disease/a,x/b,x", "a-x b-x"),
        ("from to/1 a b/2 b c", "a-b b-c"),
        ("a,b/b,c//Source: our own survey", "a-b b-c"),
        ("source,target/a|1,b|1/b|1,c|1", "a|1-b|1 b|1-c|1"),
    ],
)
def test_lists_of_links(text, expected):
    assert spelled(table(text)) == expected


@pytest.mark.parametrize(
    ("text", "other"),
    [
        ("5 3 2 6 1/2 2 4 1 3/1 4 4 2 2/3 1 5 2 6/2 6 1 1 4/4 2 3 5 1", "matrix"),
        (
            "family,name,a,b,c,d,e/F,x,1,0,0,1,0/F,y,0,1,0,0,1/G,z,1,1,0,0,0/G,w,0,0,1,0,0/"
            "H,v,0,0,0,1,1/?,?,1,0,0,0,0",
            "matrix",
        ),
        ("who,x,y/a,1,5/b,2,3/c,4,1", "matrix"),
        ("1 2/2 1 3 4/3 2 4/4 2 3", "neighbours"),
        ("a b c/b c d/c d e/d e a", "neighbours"),
        ("predator,prey,prey 2/a,b,c/b,c,d", "neighbours"),
    ],
)
def test_a_table_that_could_be_either_stops_and_layout_settles_it(text, other):
    with pytest.raises(LinkbenchError, match=f"--layout edges or --layout {other}"):
        table(text)
    assert table(text, layout="edges").m < table(text, layout=other).m


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("db,x,y/" + "/".join(f"d,p{x % 3},q{x}" for x in range(9)), "--source COLUMN"),
        (",1,2,3/a,1,1,0/b,0,1,1/c,0,0,1", "--one-sided .* --two-sided"),
        (",bee,fly,Unknown/rose,1,0,1/Unknown,0,1,0", "'Unknown' on both axes"),
        (",a,b,c/a,0,1,0/b,0,0,l/c,1,0,0", "line 3: 'l' is not a number"),
        (",a,b,b/a,0,1,0/b,0,0,1/c,1,0,0", "two rows or columns called 'b'"),
        (",bee,fly,Total/rose,1,0,1/iris,2,1,3", "'Total' in the matrix"),
        (",,bee,fly/rose,9,1,0/iris,4,0,1", "column 2 has no name"),
        ("gene1,gene2/TP53,2-Sep/TP53,MDM2", "the date '2-Sep'"),
        ("a,b/b,#REF!", "the error #REF!"),
    ],
)
def test_other_doubts_and_faults_are_named(text, message):
    with pytest.raises(LinkbenchError, match=message):
        table(text)


@pytest.mark.parametrize(
    "text",
    [
        "a b c/b c/c/d",
        "# by networkx/a: b c/b: a c/d:",
        'node,neighbours/a,"b, c"/b,c/d,',
        "a,b,c/b,c/d",
    ],
)
def test_lists_of_neighbours(text):
    network = table(text, layout="neighbours")
    assert (spelled(network), network.n) == ("a-b a-c b-c", 4)


def test_a_hub_does_not_widen_a_list_of_neighbours():
    text = " ".join(map(str, range(5000))) + "".join(f"/{x} {x + 1}" for x in range(1, 4999))
    assert table(text, layout="neighbours").m == 4999 + 4998


def test_two_sides_may_share_their_numbers_or_a_name():
    assert table("1 1/1 2/2 1", two_sided=True).nodes == ("left 1", "left 2", "right 1", "right 2")
    assert table("userId,movieId/1,1/1,2/2,1").m == 3
    assert table("userId,movieId/1,1/1,2/2,1", two_sided=False).m == 1
    assert table("1 1 0/0 1 1/0 0 1", two_sided=True).m == 5
    network = table(",bee,fly,other/rose,1,0,1/other,0,1,0", two_sided=True)
    assert spelled(network) == "bee-rose fly-left other right other-rose"


def test_na_cells_are_unobserved_pairs():
    network = table(",c,b,a/c,NA,1,0/b,0,0,NA/a,NA,1,0")
    assert named(network, network.unobserved) == [("a", "c"), ("b", "a")]
    assert "2 pairs marked NA" in network.account
    network = table(",c,b,a/c,NA,1,0/b,0,0,NA/a,NA,1,0", directed=False)
    assert named(network, network.unobserved) == [("a", "c")]
    network = table(",bee,fly,ant/rose,1,NA,/iris,?,1,1", exclude=["fly"])
    assert named(network, network.unobserved) == [("bee", "iris")]
    assert table(",bee,fly/rose,1,NA/iris,NA,1").unobserved is None
    assert load(np.array([[0, 1, np.nan], [0, 0, 1], [0, 0, 0]])).unobserved.tolist() == [[0, 2]]


def test_frames_and_arrays_are_judged_as_files_are():
    text = "plant,bee,fly,moth\nrose,3,1,0\niris,2,0,5\nmint,0,4,1"
    frame = pd.read_csv(io.StringIO(text))
    pivot = frame.set_index("plant").replace(0, np.nan)
    for source in (frame, frame.set_index("plant"), pivot, pivot.T):
        assert links(load(source, weighted=True)) == links(read(text, weighted=True))
    assert spelled(load(np.array([[5, 6], [6, 7], [7, 8]]))) == "5-6 6-7 7-8"
    assert load(np.eye(3, 5)).left.sum() == 3
    assert load([[1, 2, 3], [2, 3]], layout="neighbours").nodes == (1, 2, 3)
    assert load(pd.DataFrame({"a": [1, 2, 3, 4], "b": [2, 3, 4, 5], "c": 1}, [9, 4, 7, 1])).m == 4
    with pytest.raises(LinkbenchError, match="transpose"):
        load(np.array([np.arange(30), np.arange(30) + 1]))
