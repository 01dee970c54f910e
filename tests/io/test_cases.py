"""Whole files, made up and real, against their right readings."""

import re

import pandas as pd
import pytest
import yaml

from linkbench import LinkbenchError, load
from tests.io.reading import CASES, links


@pytest.mark.parametrize(
    "case", yaml.safe_load((CASES / "cases.yaml").read_text()), ids=lambda x: x["file"]
)
def test_input_cases(case):
    path, options = CASES / case["file"], case.get("options", {})
    if "refused" in case:
        with pytest.raises(LinkbenchError, match=case["refused"]):
            load(path, **options)
        return
    network = load(path, **options)
    assert (network.n, network.m) == (case["nodes"], case["links"])
    assert network.directed == case.get("directed", False)
    assert (network.left is not None) == case.get("two_sided", False)
    assert re.search(case.get("note", ""), network.account)
    if "weights" in case:
        assert sorted(network.weights) == case["weights"]
    if "total_weight" in case:
        assert load(path, weighted=True).weights.sum() == case["total_weight"]
    if "arcs" in case:
        assert sorted(links(load(path, directed=True))) == [tuple(arc) for arc in case["arcs"]]


@pytest.fixture
def real(mirror):
    if not (mirror.parent / "real-files").is_dir():
        pytest.skip("needs other people's files, in a folder `real-files` beside LINKBENCH_MIRROR")
    return mirror.parent / "real-files"


def test_published_interaction_matrices(real):
    for file, nodes, count, kind in pd.read_csv(real / "ecology-expected.csv").to_numpy():
        network = load(real / "ecology" / file)
        assert (network.n, network.m, network.directed) == (nodes, count, kind == "food web"), file
        assert ("left out" in network.account) == kind.endswith("effort"), file


@pytest.mark.parametrize(
    ("file", "nodes", "count", "directed"),
    [
        ("Les Miserables.gexf", 77, 254, False),
        ("Java.gexf", 1538, 8032, True),
        ("complex_matrix.csv", 27, 351, False),
        ("nested.graphml", 14, 12, True),
        ("21-genes_31-edges_Schade-data_input.sif", 21, 25, False),
        ("Zachary_Karate_Club.dl", 34, 78, False),
        ("Freeman_EIES_network_48actors_Messages.dl", 32, 440, True),
        ("Galaskiewicz_CEOs_and_clubs_affiliation_network_data.2sm", 41, 98, False),
    ],
)
def test_other_published_files(real, file, nodes, count, directed):
    network = load(real / "other" / file)
    assert (network.n, network.m, network.directed) == (nodes, count, directed)


def test_published_tables_against_pandas(real):
    web = pd.read_csv(real / "other/AEW01.csv").iloc[:, 1:3].to_numpy()
    found = links(load(real / "other/AEW01.csv", directed=True))
    assert set(found) == {(u, v) for u, v in web if u != v}
    string = pd.read_csv(path := real / "other/string_interactions_v11.tsv", sep="\t")
    assert load(path, min_weight=0.9).m == (string["combined_score"] >= 0.9).sum()
    assert (load(real / "other/Les Miserables.gexf", weighted=True).weights == 1).sum() == 97
    with pytest.raises(LinkbenchError, match="'Birds'"):
        load(real / "other/FW_009.csv")
    assert load(real / "other/FW_009.csv", layout="matrix").n == 40
