"""The formats that are made for networks."""

from pathlib import Path

import numpy as np
import pytest
import scipy.io
from scipy import sparse

from linkbench import LinkbenchError, load
from tests.io.reading import WEB, links, read, spelled

GML = """Creator "a [ b" # a remark
graph [ directed 1
  edge [ source 1 target 2 value 15E-1 graphics [ width 9 ] ]
  node [ id 1 label "f&#111;x" graphics [ x 1 ] LabelGraphics [ label "no" ] ]
  node [ id 2 label hare ] node [ id 3 name "owl" ] node [ id "v" label "vole" ]
  edge [ source 1 target "v" value +2 ] edge [ source 3 target "v" value 1.25e3 ] ]"""
GRAPHML = """<graphml xmlns:y="y">
<key id="w" for="edge" attr.name="weight"><default>2</default></key>
<key id="g" for="node"/><graph edgedefault="directed">
<node id="0"><data key="g"><y:ShapeNode><y:NodeLabel>fox</y:NodeLabel></y:ShapeNode></data></node>
<edge source="0" target="hare"><data key="w">1.5</data></edge><edge source="0" target="vole"/>
<edge source="owl" target="vole"><data key="w">1.25E3</data></edge></graph></graphml>"""
GEXF = """<gexf xmlns="http://www.gexf.net/1.1draft"><graph defaultedgetype="directed">
<attributes class="edge">
<attribute id="0" title="weight"><default>2</default></attribute></attributes>
<nodes><node id="fox"><nodes><node id="1" label="hare"/></nodes></node></nodes><edges>
<edge source="fox" target="1" weight="1.5"/><edge source="fox" target="vole"/>
<edge source="owl" target="vole"><attvalues><attvalue for="0" value="1250"/></attvalues></edge>
</edges></graph></gexf>"""


@pytest.mark.parametrize(
    "text",
    [
        GML,
        GRAPHML,
        GEXF,
        "dl n=4 format=edgelist1\nlabels embedded\ndata:\nfox hare 1.5\nfox vole 2\nowl vole 1250",
        "DL N=4, FORMAT=EL1\nLABELS:\nfox,hare,owl,vole\nDATA:\n1 2 1.5\n1 4 2\n3 4 1250",
        'dl nr=2 nc=2\nrow labels:\nfox "owl"\ncol labels:\nhare vole\ndata:\n1.5 2 0\n1250',
        "dl nr=2 nc=2 labels embedded\ndata:\nhare vole\nfox 1.5 2\nowl 0 1250",
        "dl n=4 format=lh diagonal=absent\nlabels:\nfox hare owl vole\ndata:\n1.5\n0 0\n2 0 1250",
        "*Vertices 4\n1 fox\n2 hare\n3 owl\n4 vole\n*Arcs\n1: 1 2 1.5 [1-2]\n1 4 2\n2: 3 4 1250",
    ],
)
def test_one_network_in_each_format(text):
    assert links(read(text, weighted=True)) == WEB


@pytest.mark.parametrize(
    ("text", "name", "expected"),
    [
        ("dl n=3 format=nodelist1\ndata:\n1 2 3\n2 3", "x", "1>2 1>3 2>3"),
        ("dl nr=1 nc=2 format=edgelist2\ndata:\n1 1\n1 2", "x", "left 1-right 1 left 1-right 2"),
        ("dl,b\nb,c", "x", "b-c b-dl"),
        ("a pp b c\nd\nb pd c", "x", "a-b a-c b-c"),
        ("sea grass\tfeeds\tgreen turtle", "x.sif", "green turtle-sea grass"),
        ("% no banner\n3 3 2\n1 2\n2 3\n", "x.mtx", "1>2 2>3"),
        (
            "%MatrixMarket matrix coordinate pattern symmetric \n% x\n3 3 2\n2 1\n3 2",
            "x",
            "1-2 2-3",
        ),
        ("%%MatrixMarket matrix array real general\n2 2\n0\n0\n1\n0\n", "x", "1>2"),
        (
            GRAPHML.replace('t="hare"', 't="hare" directed="false"'),
            "x",
            "fox>hare fox>vole hare>fox owl>vole",
        ),
    ],
)
def test_variants(text, name, expected):
    assert spelled(read(text, name)) == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (GML[:-3], "never closed"),
        (GML.replace("source 3", "source 9"), "edge 3, from 9 to v"),
        (GRAPHML.replace("</graph>", "<hyperedge/></graph>"), "hyperedges"),
        (GEXF[:-20], "cannot be read as GEXF"),
        ("dl n=3\ndata:\n0 1 0\n1 0", "do not fill"),
        ("dl n=2 format=edgelist1\ndata:\n1 3", "'3' is not one of the 2 nodes"),
        ("dl n=2 format=blockmatrix\ndata:\n", "linkbench reads fullmatrix"),
    ],
)
def test_faults_are_named(text, message):
    with pytest.raises(LinkbenchError, match=message):
        read(text)


def test_sheet_picks_one_of_a_dl_files_matrices():
    text = "dl n=2 nm=2\nlevel labels:\nlikes knows\ndata:\n0 1 0 0\n0 0 1 0"
    assert (spelled(read(text)), spelled(read(text, sheet="knows"))) == ("1>2", "2>1")


def test_mitab_takes_each_pairs_best_evidence_and_no_negative_result():
    def row(a, b, score, negative="false"):
        cells = [f"db:{a}", f"db:{b}", *['psi-mi:"MI:0018"(two hybrid)'] * 12, score]
        return "\t".join([*cells, *"-" * 20, negative]) + "\n"

    text = row("a", "b", "author score:9|intact-miscore:0.4") + row("b", "a", "intact-miscore:0.6")
    text += row("b", "c", "score:0.3") + row("a", "c", "intact-miscore:0.9", "true")
    assert links(read(text, weighted=True)) == {("db:a", "db:b"): 0.6, ("db:b", "db:c"): 0.3}


def test_rectangles_in_matlab_files_have_two_sides():
    cells = np.array([[1, 0, 1], [0, 1, 0], [0, 0, 1], [1, 1, 0]])
    for matrix in (cells, cells.T, sparse.csc_array(cells * 2.0)):
        scipy.io.savemat("x.mat", {"x": matrix}, do_compression=True)
        assert (load("x.mat").m, load("x.mat").pairs) == (6, 12)


@pytest.mark.parametrize("symmetry", ["general", "symmetric", "skew-symmetric"])
@pytest.mark.parametrize("kind", [np.array, sparse.coo_array])
def test_matrix_market_against_scipy(symmetry, kind):
    a = np.random.default_rng(0).integers(0, 3, (6, 6)) / 2
    a = {"general": a, "symmetric": a + a.T}.get(symmetry, a - a.T)
    scipy.io.mmwrite("a.mtx", kind(a), symmetry=symmetry)
    options = {"min_weight": 0.1, "weighted": True}
    assert (load("a.mtx", **options).adjacency != load(a, **options).adjacency).nnz == 0


def test_a_matlab_file_that_crashes_scipy_gets_a_message():
    scipy.io.savemat("x.mat", {"A": np.eye(4, k=1)})
    data = bytearray(Path("x.mat").read_bytes())
    data[176] = 0  # the type of the matrix's numbers
    with pytest.raises(LinkbenchError, match="cannot be read as a MATLAB file"):
        read(data)
