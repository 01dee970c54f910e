import shutil
from pathlib import Path

import pandas as pd
import pytest

import linkbench
from linkbench.reporting.fraction_curves import FractionCurves
from linkbench.reporting.fractions import read_fractions
from linkbench.reporting.results import Results
from tests.reporting.made_up import around, record


def run(fractions, splits=2, methods=("cn", "ra")):
    config = {"networks": ["karate"], "methods": list(methods), "metrics": ["auc"]}
    config["splits"] = {"count": splits, "probe_fraction": fractions}
    return linkbench.run(config, jobs=1, out="out")


@pytest.mark.slow
def test_the_parent_folder_gets_the_curve_and_each_fraction_its_report(cli):
    summary = run([0.1, 0.3])
    before = Path("out/summary.csv").read_text()
    cli("report", "out")
    assert Path("out/summary.csv").read_text() == before
    assert list(pd.read_csv("out/auc-fractions.csv")["mean"]) == pytest.approx(
        summary["mean"], 1e-5
    )
    assert 'href="probe-0.3/report.html"' in Path("out/report.html").read_text()
    assert "10\\% or 30\\% of the links" in Path("out/auc-fractions.tex").read_text()
    assert r"\label{tab:auc-0.3}" in Path("out/probe-0.3/auc.tex").read_text()
    assert "4 of 4 cells agree" in cli("verify", "out", "--against", "out").stdout
    assert set(linkbench.verify("out", "out/probe-0.3")["probe_fraction"]) == {0.3}

    shutil.rmtree("out/.work")  # as in a clone
    run([0.1, 0.3])
    assert Path("out/figures/auc-fractions.pdf").exists()
    run([0.1, 0.3], methods=["aa"])
    assert [path.name for path in Path("out").glob("[!.p]*.*")] == ["summary.csv"]
    assert not any(Path("out/figures").iterdir())


def test_the_folders_are_those_of_the_last_run():
    for fractions, splits in [(0.1, 2), ([0.1, 0.3, 0.5], 2), ([0.1, 0.3], 3), (0.1, 2)]:
        attrs = run(fractions, splits).attrs
        assert list(read_fractions(Path("out"))) == attrs["folders"]


def test_every_point_of_a_curve_is_on_the_same_networks():
    def part(fraction, **hard):
        settings = {"probe_fraction": fraction}
        easy = record("easy", {"cn": around(0.9), "ra": around(0.8)}, settings=settings)
        return Results([easy, record("hard", {"cn": around(0.3), **hard}, settings=settings)])

    curves = FractionCurves([part(0.1, ra=around(0.2)), part(0.5)], "auc")
    found = [curves.curve(subset).round(3).to_dict("list") for subset in curves.subsets()]
    assert found == [{"cn": [0.6, 0.6]}, {"cn": [0.9, 0.9], "ra": [0.8, 0.8]}]
