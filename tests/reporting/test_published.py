from dataclasses import replace

import pandas as pd
import pytest

import linkbench
from linkbench.io.catalog import DATASETS
from linkbench.methods import BUILT_IN
from linkbench.reporting import sections
from linkbench.reporting.comparisons import Comparison
from linkbench.reporting.results import Results
from tests.reporting.made_up import around, column, record, saved

HITS = {"probe_fraction": 0.2, "unused_fraction": 0.1, "negatives": "sampled"}


def test_verify_passes_the_real_methods_and_fails_a_broken_one(cli, monkeypatch):
    options = {"networks": ["polbooks"], "methods": ["cn", "ra"], "jobs": 1, "splits": 40}
    linkbench.run("directed", out="good", **options)
    assert "2 of 2 cells agree" in cli("verify", "good").stdout
    monkeypatch.setitem(BUILT_IN, "ra", replace(BUILT_IN["ra"], fit=BUILT_IN["pa"].fit))
    linkbench.run("directed", out="bad", **options)
    assert "Miss: polbooks ra auc" in cli("verify", "bad", status=1).stdout
    cli("verify", "bad", "--max-misses", 1)
    cli("verify", "bad", "--against", "good", status=1)
    cli("verify", "good", "--against", "good")


def test_verify_does_not_compare_unlike_splits(cli):
    linkbench.run({"networks": ["polbooks"], "methods": ["cn"]}, splits=2, jobs=1, out="out")
    assert "no cell" in cli("verify", "out", status=1).stderr
    assert "has no results" in cli("verify", "nowhere", status=1).stderr


def usair(metric, basis, settings):
    methods = {
        "ra": column(around(0.86), [metric], "ra", basis=basis),
        "mine": column(around(0.5), [metric], basis=basis),
    }
    return record("air", methods, settings=settings, catalogue="usair")


@pytest.mark.parametrize(
    ("metric", "basis", "settings", "published"),
    [
        ("auc", "all", {}, [0.9577]),
        ("auc", "estimated", {}, [0.9577]),
        ("auc", "sampled", {"negatives": "sampled", "negatives_per_link": 5}, [0.9577]),
        ("auc", "degree-matched", {"negatives": "degree-matched"}, []),
        ("auc", "given", {}, []),
        ("auc", "all", {"rule": "reachable"}, []),
        ("auc", "sampled", HITS, []),
        ("hits@50", "sampled", HITS, [0.8595]),
        ("hits@50", "sampled", HITS | {"negatives_per_link": 2}, []),
        ("hits@50", "sampled", HITS | {"unused_fraction": 0}, []),
        ("hits@50", "all", HITS | {"negatives": "all"}, []),
    ],
)
def test_only_like_protocols_are_compared(metric, basis, settings, published):
    saved([usair(metric, basis, settings)])
    cells = linkbench.verify("out")
    assert list(cells["theirs"]) == published and not cells["binding"].any()
    assert linkbench.verify("out", rivals=True).empty == (not published)


def test_published_rivals_are_shown_beside_ours(cli):
    saved([usair("hits@50", "sampled", HITS)])
    lines = cli("verify", "out").stdout.splitlines()
    header, row = ([x.strip() for x in line.split("|")[2:-1]] for line in (lines[2], lines[4]))
    assert dict(zip(header, row, strict=True)) == {
        "RA": "0.860 / 0.860",
        "mine (ours)": "0.500",
        "SEAL (published)": "0.905",
        "NCNC (published)": "0.862",
        "MPLP (published)": "0.921 ±0.022",
    }


@pytest.mark.parametrize(
    ("metric", "splits"), [("auc", {"negatives": "sampled"}), ("hits@50", HITS)]
)
def test_our_baselines_match_seals_protocols(mirror, metric, splits):
    config = {"networks": ["usair"], "methods": ["ra"], "metrics": [metric], "splits": splits}
    linkbench.run(config, splits=10, jobs=1, out="out")
    assert list(linkbench.verify("out")["agrees"]) == [True]


def test_another_run_is_compared_only_on_the_same_data_and_non_links(cli):
    def run(folder, mean, checksum, basis):
        methods = {"cn": column(around(mean), basis=basis)}
        changed = record("changed", {"cn": around(mean)}, checksum=checksum)
        saved([record("same", {"cn": around(0.5)}), changed, record("cut", methods)], folder)

    run("old", 0.1, "1", "all")
    run("new", 0.9, "2", "shortlist")
    assert list(linkbench.verify("new", "old")["network"]) == ["same"]
    notes = cli("verify", "new", "--against", "old").stderr
    assert "1 cell of changed" in notes and "1 cell of cut" in notes


def test_the_published_win_rates_have_the_papers_means():
    rates = pd.read_csv(DATASETS / "published.csv").dropna(subset="group")
    means = rates.groupby("method")["value"].mean()[["cha", "spm", "sbm", "stacking"]]
    assert list(means) == pytest.approx([0.634, 0.353, 0.208, 0.203], abs=6e-4)


def test_the_published_win_rates_are_shown_only_for_a_corpus_in_their_domains():
    def tables(groups):
        values = {"cn": column([0.1, 0.3], ["precision"]), "ra": column([0.2, 0.3], ["precision"])}
        results = Results([record(f"n{at}", values, group=x) for at, x in enumerate(groups * 30)])
        return list(sections._published_win_rates(Comparison(results, "precision")))

    (table,) = tables(["Social", "Economic"])
    assert table.grid.header[:3] == ["Group", "CN", "RA"]
    assert table.grid.rows[1][:4] == ["Social", "50%", "100%", "93%"]
    assert not tables(["Social", "ponds"])
