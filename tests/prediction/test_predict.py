import io
from pathlib import Path

import networkx as nx
import openpyxl
import pandas as pd
import pytest

import linkbench
from linkbench import LinkbenchError
from linkbench.prediction import predict as prediction
from linkbench.support import resources


def test_a_biologist_finds_the_links_missing_from_a_spreadsheet(cli):
    graph = nx.relabel_nodes(nx.caveman_graph(3, 7), lambda node: f"sp. {node}")
    graph.remove_edges_from(missing := [("sp. 0", "sp. 1"), ("sp. 7", "sp. 9")])
    nx.to_pandas_edgelist(graph).to_excel("web.xlsx", index=False)
    result = cli("predict", "web.xlsx", "--top", 2)
    table = pd.read_csv(io.StringIO(result.stdout))
    assert list(table) == ["source", "target", "score"]
    assert set(zip(table["source"], table["target"], strict=True)) == set(missing)
    for fact in ("21 nodes", "61 undirected links", "Method: stack", "Expect about"):
        assert fact in result.stderr


def test_lambda_is_validated_unless_given(cli):
    assert "Chose lambda = 0." in cli("predict", "karate", "--method", "mpd").stderr
    given = cli("predict", "karate", "--lambda", 0.2, "--no-estimate").stderr
    assert "Method: mpd" in given and "Chose" not in given and "Expect" not in given


@pytest.mark.parametrize("method", ["stack", "lo"])
def test_more_processes_give_the_same_answer(method, monkeypatch):
    monkeypatch.setattr(prediction, "PROCESSES_PAY_FROM_SECONDS", 0)
    one, two = (linkbench.predict("karate", method, jobs=jobs) for jobs in (1, 2))
    assert one.equals(two) and one.attrs == two.attrs


def test_standard_input_one_node_and_ties(cli):
    result = cli(
        "predict", "-", "--method", "cn", "--node", "C", "--top", 1, input="h,a\nh,b\nh,c\n"
    )
    assert result.stdout == "source,target,score\nc,a,1\n"
    assert "inside a tie" in result.stderr


def test_all_lists_every_candidate():
    assert len(linkbench.predict("karate", "ra", "all")) == 34 * 33 // 2 - 78


def test_the_estimate_is_the_precision_on_held_out_links():
    expected = linkbench.predict("bup", "ra", 40).attrs["expected"]
    measured = linkbench.evaluate("bup", ["ra"], splits=40, metrics=["precision@40"])["mean"][0]
    assert expected == pytest.approx(40 * measured, rel=0.25)


def test_dense_methods_refuse_what_would_not_fit(monkeypatch):
    with pytest.raises(LinkbenchError, match=r"up to 10,000 nodes.*such as ra"):
        linkbench.predict(nx.circulant_graph(12_000, [1, 2, 3]), "mpd")
    monkeypatch.setattr(resources, "free_memory", lambda: 1e6)
    with pytest.raises(LinkbenchError, match=r"GB is free.*such as ra"):
        linkbench.predict("pb", "mpd")


@pytest.mark.parametrize(
    ("links", "options", "message"),
    [
        (nx.complete_graph(4), {}, "nothing to predict"),
        (nx.path_graph(3), {}, "too small"),
        ("dolphin", {"node": "Baek"}, "Did you mean 'Beak'"),
        ("dolphin", {"direced": True}, "no option 'direced'. Did you mean 'directed'"),
        ("dolphin", {"top": 0}, "whole number"),
        ("polbooks", {"method": "ch2-l2"}, "undirected"),
        ("dolphin", {"method": "cn", "lambda_": 0.1}, "not one of its parameters"),
    ],
)
def test_refusals_name_the_cause(links, options, message):
    with pytest.raises(LinkbenchError, match=message):
        linkbench.predict(links, **options)


def test_names_stay_text_in_spreadsheets_and_read_back_as_typed(cli):
    Path("web.csv").write_text("=1+1,hub\n-5,hub\n007,hub\n")
    for name in ("out.csv", "out.xlsx"):
        cli("predict", "web.csv", "--method", "cn", "--out", name)
        assert linkbench.load(name).nodes == ("007", "-5", "=1+1")
    assert "'=1+1" in Path("out.csv").read_text()
    assert {cell.data_type for cell in openpyxl.load_workbook("out.xlsx").active["B"]} == {"s"}
    refusal = cli("predict", "web.csv", "--out", "web.csv", status=1).stderr
    assert refusal.startswith("Error: web.csv would be overwritten")
