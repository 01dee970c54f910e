import io
import re
import runpy
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import linkbench
from linkbench import dependency


def test_financials_lead_the_stocks(series, cli):
    files = [series / "sp500_prices.csv.gz", "--groups", series / "sp500_sectors.csv"]
    notes = cli("depend", "activity", *files, "--prices", "--influence", "i.csv").stderr
    assert (
        "Financials: 16% of the nodes, the source of 52% of the arcs" in notes and "splits" in notes
    )
    top = pd.read_csv("i.csv")[:10]
    assert top["node"][:2].tolist() == ["JPM", "GS"] and (top["group"] == "Financials").sum() == 9


def test_the_example_writes_every_output(cli):
    outputs = {
        "matrix": "d.csv",
        "graphml": "g.graphml",
        "plot": "p.png",
        "group-influence": "g.csv",
    }
    words = [word for key, name in outputs.items() for word in (f"--{key}", name)]
    result = cli("depend", "activity", "fmri", "--groups", "fmri-groups", "--bootstrap", 5, *words)
    arcs, d = pd.read_csv(io.StringIO(result.stdout)), pd.read_csv("d.csv", index_col=0)
    assert list(arcs) == ["source", "target", "weight", "type", "reliability"]
    assert arcs["weight"].tolist() == [d.loc[x.target, x.source] for x in arcs.itertuples()]
    assert arcs["reliability"][:10].mean() > arcs["reliability"][-10:].mean()
    Path("arcs.csv").write_text(result.stdout)
    network = linkbench.load("arcs.csv", weighted=True)
    assert network.directed and network.weights.sum() == pytest.approx(arcs["weight"].sum())
    assert linkbench.load("g.graphml").checksum == linkbench.load("arcs.csv").checksum
    assert Path("p.png").read_bytes().startswith(b"\x89PNG")
    assert pd.read_csv("g.csv")["nodes"].tolist() == [14, 14]


def test_structure_from_the_command_line(cli):
    result = cli("depend", "structure", "-", input="a,b\nb,c\n")
    assert result.stdout == "source,target,weight,type\nb,a,0.25,Directed\nb,c,0.25,Directed\n"
    assert "kept 2 arcs, not 3" in result.stderr


def test_energy_leads_once_the_market_is_held_fixed(series):
    returns = dependency.observations(series / "sp500_prices.csv.gz", prices=True)
    d = dependency.activity(returns.assign(market=returns.mean(axis=1)), control="market")
    nodes = dependency.influence(d, series / "sp500_sectors.csv")
    shares = dependency.group_influence(nodes, dependency.arcs(d)).set_index("group")
    assert shares["share_of_arcs"][["Financials", "Energy"]].tolist() == pytest.approx(
        [0.25, 0.36], abs=0.01
    )


def test_surrogates_reach_every_output(cli):
    words = ["simulated-prices", "--prices", "--control", "index", "--surrogates", 1000]
    files = ["--influence", "i.csv", "--graphml", "g.graphml", "--plot", "p.svg", "-o", "a.csv"]
    notes = cli("depend", "activity", *words, *files).stderr
    assert "400 surrogates (all that 500 rows allow)" in notes and ": OIL1, TECH1," in notes
    tested = dependency.significance("simulated-prices", 1000, prices=True, control="INDEX")
    arcs, nodes = pd.read_csv("a.csv"), pd.read_csv("i.csv", index_col="node")
    assert arcs["q"].tolist() == pytest.approx(
        [tested.q[x.source][x.target] for x in arcs.itertuples()]
    )
    np.testing.assert_allclose(nodes[["p", "q"]], tested.nodes.loc[nodes.index])
    assert nx.read_graphml("g.graphml")["OIL1"]["OIL2"]["q"] < 0.001


@pytest.mark.parametrize(
    "words",
    [
        "--step 5",
        "--condition c",
        "--window 50 --bootstrap 5",
        "--window 50 --graphml g.graphml",
        "--subject s --plot p.png",
        "--correlation --surrogates 10",
        "--triples --surrogates 10",
    ],
)
def test_options_that_would_be_ignored_are_refused(cli, words):
    assert words.split()[0] in cli("depend", "activity", "fmri", *words.split(), status=2).stderr


ROOT = Path(__file__).parents[2]
MANUAL = (ROOT / "docs/dependency.md").read_text(encoding="utf-8")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("command", "shown"), re.findall(r"```sh\nlinkbench (.*)\n```\n\n```text\n([^`]*)```", MANUAL)
)
def test_the_manual_shows_real_output(cli, command, shown):
    def rounded(text):
        return re.sub(r"\d\.\d{5,}", lambda x: f"{float(x[0]):.3f}", text)

    printed = rounded(cli(*command.split()).output).splitlines()
    assert all(line in printed for line in rounded(shown).splitlines() if line != "...")


def test_the_simulated_examples_are_what_their_script_makes():
    script = runpy.run_path(str(ROOT / "scripts/simulate_examples.py"))
    for name in ("prices", "patients"):
        bundled = pd.read_csv(ROOT / f"datasets/simulated-{name}.csv").select_dtypes("number")
        np.testing.assert_allclose(bundled, script[name]().select_dtypes("number"), atol=0.011)
