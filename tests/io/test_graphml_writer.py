import networkx as nx
import numpy as np
import pandas as pd
import pytest

from linkbench import LinkbenchError
from linkbench.io import graphml_writer
from linkbench.io.graphml_writer import write_graphml

NO_EDGES = pd.DataFrame(columns=["source", "target"])


@pytest.mark.parametrize("directed", [True, False])
def test_networkx_reads_the_types_and_no_gaps(directed, monkeypatch):
    monkeypatch.setattr(graphml_writer, "_ROWS_AT_ONCE", 2)
    nodes = pd.DataFrame({"node": [7, "b", "lone"], "kind": ["<a & b>", None, "007"]})
    nodes["count"] = pd.array([2**40, None, 1], "Int64")
    edges = pd.DataFrame({"source": [7, "b", 7], "target": ["b", "b", 7], "rank": [1, 2, 3]})
    edges = edges.assign(score=[0.1 + 0.2, np.nan, -np.inf], predicted=[True, False, None])
    write_graphml(nodes, edges, directed, "g.graphml")
    graph = nx.read_graphml("g.graphml")
    assert graph.is_directed() == directed
    assert dict(graph.nodes(data=True)) == {
        "7": {"kind": "<a & b>", "count": 2**40},
        "b": {},
        "lone": {"kind": "007", "count": 1},
    }
    assert graph["7"]["b"] == {"rank": 1, "score": 0.1 + 0.2, "predicted": True}
    assert graph["b"]["b"] == {"rank": 2, "predicted": False}
    assert graph["7"]["7"] == {"rank": 3, "score": -np.inf}
    assert [type(x) for x in graph["7"]["b"].values()] == [int, float, bool]


def test_awkward_names_stay_distinct_text():
    kept = ['"q"', "a&amp;b", "tab\there", "two\nlines", "北京", "]]>"]
    nodes = pd.DataFrame({"node": [*kept, "a\x01", "a\x02", "\uffff"], "x\x1b": "\x00"})
    write_graphml(nodes, NO_EDGES, False, "g.graphml")
    graph = nx.read_graphml("g.graphml")
    assert list(graph) == [*kept, "a␁", "a␂", "\ufffd"]
    assert graph.nodes["北京"] == {"x␛": "␀"}


def test_a_file_that_would_not_open_is_refused():
    with pytest.raises(LinkbenchError, match="distinct"):
        write_graphml(pd.DataFrame({"node": [1, "1"]}), NO_EDGES, True, "g.graphml")
    edges = pd.DataFrame({"source": ["a"], "target": ["z"]})
    with pytest.raises(LinkbenchError, match="target is not a node: z"):
        write_graphml(pd.DataFrame({"node": ["a"]}), edges, True, "g.graphml")
