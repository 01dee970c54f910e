import bz2
import gzip
import io
import lzma
import tarfile
import zipfile
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.io
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

from linkbench import LinkbenchError, load
from tests.io.reading import CASES, WEB, links, read


@pytest.mark.parametrize(
    "text",
    [
        "fox,hare,1.5\nfox,vole,2\nowl,vole,1250",
        "fox hare 1,5\nfox vole 2\nowl vole 1250\n",
        "fox|hare|1.5\rfox|vole|2\rowl|vole|1.25e3\r",
        "A title, with a comma\n\nSOURCE,Target,Weight\n"
        'fox,hare,1.5\n,,\nfox,vole,2\nowl,vole,"1,250"',
        "Pond survey\n\nfox\thare\t1.5\nfox\tvole\t2\nowl\tvole\t1250\n",
        "A survey of who eats whom\nfrom to weight\nfox hare 1.5\nfox vole 2\nowl vole 1250\n",
        "sep=;\nweight;prey;predator\n1,5;hare;fox\n2;vole;fox\n1.250,0;vole;owl\n",
        '"","from","to","weight"\n"1","fox","hare",1.5\n"2","fox","vole",2\n"3","owl","vole",1250\n',
        '"from" "to" "weight"\n"1" "fox" "hare" 1.5\n"2" "fox" "vole" 2\n"3" "owl" "vole" 1250\n',
        ",eater,eaten,grams\n0,fox,hare,1.5\n1,fox,vole,2\n2,owl,vole,1250\n",
        "#Protein A,Protein B,score\nfox,hare,1.5\n# a remark\nfox,vole,2\nowl,vole,1250\n",
        ",,,\n,source,target,weight\n,fox,hare,1.5\n,source,target,weight\n,fox,vole,2\n,owl,vole,1250",
        "fox hare {'weight': 1.5}\nfox vole {'a': 1, 'weight': 2}\nowl vole {'weight': 1250}\n",
        "fox,hare,1\nfox,hare,0.5\nfox,vole,2\nowl,vole,1250\nfox,fox,3\nowl,hare,0\n",
        ",vole,owl,hare,fox\nfox,2,,1.5,\nhare,,,,\nowl,1250,,,\nvole,,,,\n",
        "Who eats "
        "whom\n\nname;Fox;Hare;Owl;Vole\nfox;0;1,5;0;2\nhare;0;0;0;0\nowl;0;0;0;1250\nvole;0;0;0;0",
        "fox hare owl vole\nfox 0 1.5 0 2\nhare 0 0 0 0\nowl 0 0 0 1250\nvole 0 0 0 0\n",
        "fox,hare,owl,vole\n0,1.5,0,2\n0,0,0,0\n0,0,0,1250\n0,0,0,0\n",
        ",hare,vole\nfox,1.5,2\nowl,0,1250\n",
        '*Vertices 4\n1 "fox"\n2 hare\n3 owl\n4 vole\n*Matrix\n'
        "0 1.5 0 2\n0 0 0 0\n0 0 0 1250\n0 0 0 0\n",
    ],
)
def test_the_ways_people_save_one_network(text):
    assert links(read(text, weighted=True)) == WEB


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("node1,node2\nnode2,node3\n", [("node1", "node2"), ("node2", "node3")]),
        ("gene1,gene2\ngene3,gene4\n", [("gene1", "gene2"), ("gene3", "gene4")]),
        ("gene1,gene2\nTP53,MDM2\n", [("TP53", "MDM2")]),
        ("go from\nfrom to\nto go\n", [("from", "to"), ("go", "from"), ("to", "go")]),
        (
            ",0,1,2\n0,5,6,1\n1,6,7,1\n2,7,8,1\n3,8,9,1\n",
            [tuple(x) for x in ("56", "67", "78", "89")],
        ),
        ("#a,#b\n#b,#c\n", [("#a", "#b"), ("#b", "#c")]),
        (
            "sea grass\tgreen turtle\nkelp\turchin\n",
            [("kelp", "urchin"), ("sea grass", "green turtle")],
        ),
        ("1 2\t1 5\n2 3\t1 6\n", [("1", "2"), ("2", "3")]),
        ("a pp b\nb pp c\nc pd a\n", [("a", "b"), ("b", "c"), ("c", "a")]),
        ("1 2 1\n2 3 1\n3 1 1\n", [("1", "2"), ("2", "3"), ("3", "1")]),
        ("0 1 0\n0 0 1\n0 0 0\n", [(1, 2), (2, 3)]),
        ("% bip unweighted\n1 1\n", [("left 1", "right 1"), ("right 1", "left 1")]),
        (
            "source,target,type\na,b,Directed\nb,c,Undirected\n",
            [("a", "b"), ("b", "c"), ("c", "b")],
        ),
    ],
)
def test_files_that_look_like_something_else(text, expected):
    assert sorted(links(read(text, directed=True))) == expected


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("a,b,1\nb,c,-2\n", {"weighted": True}, "line 2: the weight of b to c is negative"),
        ("a,b,1\nb,c,\n", {"weighted": True}, "line 2: .* missing"),
        ("a,b,1\nb,c,inf\n", {"weighted": True}, "line 2: .* infinite"),
        ("a,b,1\nb,c,lots\n", {"weighted": True}, "line 2: 'lots' is not a number"),
        ('a,b,"1,234"\nb,c,2\n', {"weighted": True}, "line 1: '1,234' could have a decimal comma"),
        ("from,to,weight\na,b,1,5\n", {}, "line 2: this row has 4 cells"),
        ("a,b\n", {"weighted": True}, "no weights"),
        ("1 2\n2 1 3 4\n3 2 4\n4 2 3\n", {}, "several neighbours"),
        ("Predator,Prey,Prey 2\nfox,hare,vole\nhare,grass,\n", {}, "several neighbours"),
        ('from,to\nfox,"hare, vole"\nhare,grass\nvole,grass\n', {}, "'hare, vole' lists several"),
        ("sea grass turtle\nkelp urchin\n", {}, "line 1: .* double quotes"),
        ('a,"b\nb,c\n', {}, "line 1: a quotation mark"),
        ("a,b\n#b,c\n", {}, "line 2: .* a name or a comment"),
        ("fox,\nfox,hare\nowl,vole\n", {}, "line 1: .* only one end"),
        ("a,b,01/02/2024\nb,c,02/01/2024\n", {"timed": True}, "line 1: .* the day, the month"),
        ("a,b,24-01-02\nb,c,23-12-30\nc,d,24-02-01\n", {"timed": True}, "or the year first"),
        ("a,b,1,1\nb,c,1,2\na,b,1,3\n", {"timed": True, "weighted": True}, "future"),
        ("from,to\na,b\n", {"source": "form"}, "Did you mean 'from'"),
        ("fox,hare\n", {"exclude": ["fxo"]}, "Did you mean 'fox'"),
        (
            ",a,b,c,dd\na,0,1,0,0\nb,0,0,1,0\nc,0,0,0,1\nd,0,0,0,0\n",
            {},
            "column 'dd' and no such row",
        ),
        ("héron,frog\n".encode("latin-1"), {}, "line 1: this is not UTF-8"),
        ("*Vertices 99999999999\n*Edges\n1 2\n", {}, "limit"),
        (",a,b,c\na,0,1,0\nb,0,0,1\nc,1,0,0\nTotal,1,1,1\n", {}, "'Total' in the matrix"),
        ("", {"weighted": True}, "no links"),
    ],
)
def test_faulty_files_name_the_line_and_the_cause(text, options, message):
    with pytest.raises(LinkbenchError, match=f"file.csv: .*{message}"):
        read(text, **options)


def test_options_pick_columns_leave_nodes_out_and_take_logs():
    text = "site,x,y,g\nA,fox,hare,1.5\nA,fox,vole,2\nB,owl,vole,1250\n"
    network = read(text, source="X", target=3, weight="g", log_weights=True, exclude=["owl"])
    assert links(network) == pytest.approx(
        {("fox", "hare"): np.log(2.5), ("fox", "vole"): np.log(3)}
    )
    assert read("source,target\na,b\n", header=False).m == 2
    assert read("x,y\na,b\n", header=True).m == 1
    assert read('a,b,"1,234"\n', weighted=True, decimal=",").weights == [1.234]


def test_a_comma_in_a_name_and_optional_columns_are_no_lists():
    assert read('"Paris, Texas",Paris\n"Smith, J",Paris\n').n == 3
    assert read('"Paris, Texas",Paris\nParis,Texas\n', spellings="keep").n == 3
    assert read("1 2\n2 3 1\n3 4 1 2\n", target=2).m == 3
    assert read("V1,V2,V3\na,b,1\nb,c,2\n").m == 2


def test_the_note_points_at_a_first_row_that_may_be_a_header():
    assert "--header" in read("Ant,Tree\nAzteca,Cecropia\nAzteca,Cordia\n").account
    assert "--header" not in read("Azteca,Cecropia\nAzteca,Cordia\n").account


def test_names_that_may_be_one_node_need_a_decision():
    text = "fox,hare\nFox,vole\nfox,sea_grass\nSea grass.,vole\n"
    with pytest.raises(LinkbenchError, match=r"'fox' and 'Fox'.*--spellings merge"):
        read(text)
    assert read(text, spellings="keep").n == 6
    assert read(text, spellings="merge").nodes == ("fox", "hare", "sea_grass", "vole")


def test_every_container_and_object_gives_the_same_network():
    graph = nx.DiGraph([(u, v, {"weight": w}) for (u, v), w in WEB.items()])
    frame = nx.to_pandas_edgelist(graph)
    nx.write_gml(graph, "w.gml")
    nx.write_graphml(graph, "w.graphml")
    nx.write_pajek(graph, "w.net")
    frame.to_excel("w.xlsx", startrow=2, startcol=1, index=False)
    nx.to_pandas_adjacency(graph).to_excel("matrix.xlsx")
    Path("w.gml.gz").write_bytes(gzip.compress(Path("w.gml").read_bytes()))
    frame.to_csv("w.csv.zip")
    files = ["w.gml", "w.graphml", "w.net", "w.xlsx", "matrix.xlsx", "w.gml.gz", "w.csv.zip"]
    for source in [*files, graph, frame, nx.to_pandas_adjacency(graph)]:
        assert links(load(source, weighted=True, directed=True)) == WEB


def test_numbered_formats():
    a = np.array([[0, 2, 0], [0, 0, 3], [0, 0, 0]])
    scipy.io.mmwrite("a.mtx", sparse.coo_array(a))
    scipy.io.savemat("bytes.mat", {"A": a.astype(np.uint8), "n": 3}, do_compression=True)
    scipy.io.savemat("sparse.mat", {"net": sparse.csc_array(a.astype(float))})
    scipy.io.savemat("edges.mat", {"links": np.array([[1, 2, 2], [2, 3, 3]])}, do_compression=True)
    for name in ("a.mtx", "bytes.mat", "sparse.mat", "edges.mat"):
        assert links(load(name, weighted=True, directed=True)) == {(1, 2): 2, (2, 3): 3}
    assert links(load(a, weighted=True)) == {(0, 1): 2, (1, 2): 3}
    assert load(pd.DataFrame([[0, 1], [1, 2]])).m == 2
    assert not load(sparse.csr_matrix(a + a.T)).directed
    assert load(pd.DataFrame({"source": [1, 2], "target": [2, 10], "w": [0.5, 1]})).nodes == (
        1,
        2,
        10,
    )


def test_an_archive_of_several_files_is_refused():
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.writestr("a.csv", "a,b")
        archive.writestr("b.csv", "a,b")
    with pytest.raises(LinkbenchError, match=r"a\.csv, b\.csv"):
        read(data.getvalue())


@given(st.permutations(["a,b", "c,b", "c,d", "10,a", "9,10"]))
def test_the_order_of_rows_changes_nothing(rows):
    assert read("\n".join(rows)).checksum == read("9,10\n10,a\na,b\nb,c\nc,d").checksum


@pytest.mark.parametrize(
    "dates", ["2/1/24 13/1/24 1/2/24", "1/2/99 1/13/00 2/1/00", "02.01.24 13.01.24 01.02.24"]
)
def test_one_date_with_a_short_year_shows_the_layout_of_all(dates):
    rows = [f"n{at},n{at + 1},{date}" for at, date in enumerate(dates.split())]
    Path("t.csv").write_text("\n".join(["source,target,date", *rows]))
    assert load("t.csv", time="date").times.argsort().tolist() == [0, 1, 2]


def test_a_gap_that_networkx_made_a_node_is_refused():
    with pytest.raises(LinkbenchError, match="NaN or None for a name"):
        load(nx.Graph([("a", "b"), ("b", "c"), ("a", float("nan"))]))


def test_gexf_gives_what_networkx_wrote():
    graph = nx.les_miserables_graph()
    nx.write_gexf(graph, "g.gexf")
    assert load("g.gexf", weighted=True).checksum == load(graph, weighted=True).checksum


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ('{"nodes": [{"id": 1}, {"id": 2}], "links": []}', "JSON"),
        ("[[1, 2], [2, 3]]", "JSON"),
        ("<!DOCTYPE html>\n<p>Not found</p>", "HTML"),
        ("digraph web {\nfox -> hare\n}", "DOT"),
        ("{\\rtf1\\ansi fox,hare}", "rich text"),
        ("// a web\ngraph {\nfox -- hare\n}", "DOT"),
        ("nodedef>name VARCHAR\nfox\nedgedef>node1,node2\nfox,hare", "GDF"),
        ("c a web\np edge 3 2\ne 1 2\ne 2 3\n", "DIMACS format"),
        ("*Node data\nid\nfox\n*Tie data\nfrom to\nfox hare", "VNA"),
        ('<?xml version="1.0"?>\n<graph xmlns="http://www.cs.rpi.edu/XGMML">', "XGMML"),
        ("<http://a.example/x> <http://a.example/p> <http://a.example/y> .\n", "RDF"),
        ("PAR1\0\0", "Parquet file"),
        ("%PDF-1.4\n1 0 obj\n", "PDF"),
    ],
)
def test_other_formats_do_not_pass_for_edge_lists(text, kind):
    Path("file").write_text(text)
    with pytest.raises(LinkbenchError, match=f"{kind}, which linkbench does not read"):
        load("file")


@pytest.mark.parametrize("module", [gzip, bz2, lzma])
def test_compressed_files_and_konects_archives(module):
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode="w") as tar:
        for name in ("README.web", "meta.web", "ent.web.name", "out.web"):
            member = tarfile.TarInfo(f"web/{name}")
            member.size = 8
            tar.addfile(member, io.BytesIO(b"1 2\n2 3\n"))
    assert read(module.compress(data.getvalue())).m == read(module.compress(b"a,b\nb,c")).m == 2


def test_a_frames_names_keep_their_types_beside_weights():
    frame = pd.DataFrame(
        {"source": ["1", "2", "a"], "target": ["2", "a", "3"], "weight": [1, 2, 3]}
    )
    assert load(frame, weighted=True).nodes == ("1", "2", "3", "a")
    assert load([(1, "2", 1.0), ("1", 3, 2.0)], weighted=True).nodes == (1, "2", 3)
    with pytest.raises(LinkbenchError, match="line 2: 'b' has only one end"):
        load([("a", "b"), ("b", None)])


def test_a_choice_is_checked():
    with pytest.raises(LinkbenchError, match="Did you mean 'neighbours'"):
        load([(1, 2)], layout="neighbors")


SLOW = (".yaml", ".xlsx", ".xls", ".mat")  # these start a process
SAMPLES = [path.read_bytes() for path in sorted(CASES.iterdir()) if path.suffix not in SLOW]
PIECES = [
    x.encode() for x in [*',;\t \n"#%*-.0129ax|[]{}é²', "", "nan", "1e999", "*Arcs", "source"]
]
OPTIONS = st.fixed_dictionaries(
    {},
    optional={
        "weighted": st.booleans(),
        "timed": st.booleans(),
        "two_sided": st.booleans(),
        "header": st.booleans(),
        "min_weight": st.just(1),
        "spellings": st.sampled_from(["merge", "keep"]),
        "layout": st.sampled_from(["edges", "matrix", "neighbours"]),
    },
)


@st.composite
def damaged(draw, samples):
    data = bytearray(draw(st.sampled_from(samples)))
    for _ in range(draw(st.integers(1, 6))):
        at = draw(st.integers(0, len(data)))
        data[at : at + draw(st.sampled_from([0, 1, 2, 9, 999]))] = draw(st.sampled_from(PIECES))
    return bytes(data)


@settings(max_examples=700)
@given(damaged(SAMPLES) | st.lists(st.sampled_from(PIECES)).map(b"".join) | st.binary(), OPTIONS)
def test_any_bytes_give_a_network_or_a_message(data, options):
    try:
        network = read(data, **options)
    except LinkbenchError as error:
        assert str(error).startswith("file.csv: ")
    else:
        assert network.m and (network.adjacency.data > 0).all() and not network.adjacency.trace()
