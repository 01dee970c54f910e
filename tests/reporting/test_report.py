import html
import json
import re
import shutil
from pathlib import Path

import pandas as pd
import pytest

import linkbench
from linkbench.cli.run import _show
from linkbench.evaluation.metrics import METRICS, METRICS_AT_K, NODE_RECALL
from linkbench.reporting import sections, tables
from linkbench.reporting.outputs import Outputs
from linkbench.reporting.results import Results
from tests.reporting.made_up import around, column, record, saved

RESULTS = Path(__file__).parents[2] / "results"


def test_a_name_appears_as_typed_in_every_format(cli):
    networks = [{"id": "karate", "name": "<b>&_|"}, {"id": "dolphin", "name": "=$\\frac$/.."}]
    config = {"networks": networks, "methods": ["cn", "ra", "lo"], "tuning": "probe"}
    linkbench.run(config, splits=3, jobs=1, out="out")
    before = Path("out/auc.md").read_text()
    Path("out/auc.md").unlink()
    cli("report", "out")
    assert Path("out/auc.md").read_text() == before and r"| \<b\>\&\_\| " in before
    assert set(pd.read_csv("out/summary.csv")["network"]) == {"<b>&_|", "'=$\\frac$/.."}
    assert r"\textless{}b\textgreater{}\&\_\textbar{}" in Path("out/auc.tex").read_text()
    page = Path("out/report.html").read_text()
    assert html.escape("<b>&_|") in page and "<b>" not in page
    assert {source[:11] for source in re.findall(r'src="([^"]*)', page)} == {"data:image/"}
    assert {path.name for path in Path("out/figures").glob("auc-*")} == {
        f"auc-{figure}.{kind}"
        for figure in ("alpha", "ranks", "seconds")
        for kind in ("png", "pdf")
    }


@pytest.mark.parametrize("folder", sorted(RESULTS.glob("*/records")), ids=lambda x: x.parent.name)
def test_committed_records_still_give_the_committed_tables(folder):
    rebuilt, committed = (
        Results.read(folder.parent).summary(),
        pd.read_csv(folder.parent / "summary.csv"),
    )
    # A column with settings of several parameters is read back as text, its numbers included.
    numbers = pd.to_numeric(committed["lambda"], errors="coerce")
    committed["lambda"] = committed["lambda"].astype(object).where(numbers.isna(), numbers)
    pd.testing.assert_frame_equal(
        rebuilt.iloc[:, :7], committed.iloc[:, :7], check_dtype=False, atol=1e-6
    )


def test_a_damaged_record_is_named(cli):
    Path("out/records").mkdir(parents=True)
    Path("out/records/x.json").write_text(json.dumps({"format": 1})[:-3])
    assert "x.json is damaged" in cli("report", "out", status=1).stderr


def test_any_damaged_key_in_a_record_gives_a_message_or_is_harmless(cli):
    config = {"networks": ["karate"], "methods": ["lp"], "metrics": ["auc"], "tuning": "probe"}
    linkbench.run(config, splits=2, jobs=1, out="out")
    text = (record := Path("out/records/karate.json")).read_text()
    for key in set(re.findall(r'"\w+":', text)):
        record.write_text(text.replace(key, key[:-2] + 'x":'))
        try:
            assert tables.table_files(Results.read(Path("out")))
        except linkbench.LinkbenchError as error:
            assert "karate.json is damaged" in str(error)


def text(name):
    return Path("out", name).read_text()


def written(*patterns):
    return {path: path.read_bytes() for x in patterns for path in Path("out").rglob(x)}


def two_metrics(name, **keys):
    means = {"cn": 0.5, "ra": 0.6, "Mine": 0.7}
    return record(
        name,
        {
            x: column(around(mean), ["precision", "auc"], "plug-in 0" if x == "Mine" else x)
            for x, mean in means.items()
        },
        **keys,
    )


def test_options_shape_the_report_and_leave_the_csv_and_markdown_whole(cli):
    saved([two_metrics("a")])
    cli("report", "out")
    before = written("*.csv", "*.md")
    assert "Network & Mine & CN & RA" in text("auc.tex")
    Path("out/precision.md").unlink()
    cli("report", "out", "--methods", "RA,mine", "--metrics", "AUC")
    assert written("*.csv", "*.md") == before
    assert "Network & RA & Mine \\" in text("auc.tex") and ">CN<" not in text("report.html")
    assert not Path("out/precision.tex").exists() and "precision" not in text("report.tex")
    for option, word, message in [
        ("--methods", "mien", "no method 'mien'. Did you mean 'Mine'?"),
        ("--metrics", "ap", "no metric 'ap'"),
        ("--methods", ",", "no method was named"),
    ]:
        assert message in cli("report", "out", option, word, status=1).stderr


def test_every_file_of_a_report_is_recognised_without_the_manifest_and_a_users_is_not():
    tuned = column(around(0.5), parameters={"a": [1, 2]}, setting="1", curve=[0.5, 0.4])
    saved(
        record(x, {"cn": around(0.4), "mine": tuned}, group=x, catalogue=x) for x in ("usair", "pb")
    )
    Path("out/times.csv").write_text("network,method,seconds\npb,cn,1\npb,mine,2\n")
    linkbench.report("out")
    names = {path.relative_to("out").as_posix() for path in written("*.???", "*.md", "*.html")}
    expected = {"auc-wins.csv", "auc-groups.tex", "auc-settings.tex", "auc-published.tex"}
    assert names >= expected | {"times.tex", "figures/auc-mine-a.pdf", "figures/auc-seconds.pdf"}
    shutil.rmtree("out/.work")
    Outputs(Path("out")).check(names)
    for name in expected:
        Path("out", name).write_text("my notes")
        with pytest.raises(linkbench.LinkbenchError, match=f"{name} would be overwritten"):
            Outputs(Path("out")).check([name])


def test_the_files_of_earlier_releases_are_recognised():
    folder = RESULTS / "beyond-uniform"
    shutil.copytree(folder, "out", ignore=shutil.ignore_patterns(".work"))
    Path("out/auc.tex").write_text("% Needs \\usepackage{booktabs,graphicx}\n\\begin{table}")
    Outputs(Path("out")).check(x.relative_to(folder).as_posix() for x in folder.glob("[!.]*.*"))


def test_every_metric_has_a_meaning():
    for name in [*METRICS, *(f"{family}@20" for family in [*METRICS_AT_K, NODE_RECALL])]:
        assert ("20" in sections.meaning(name).partition(" is ")[2]) == ("@" in name)


def test_the_prose_says_which_non_links_each_metric_was_measured_against():
    cells = column(around(0.5), ["hits@20"], basis="sampled")
    cells.cells |= column(around(0.5), ["node-recall@5"]).cells
    results = saved([record("a", {"cn": cells}, settings={"negatives": "sampled"})])
    sampled, by_node = (sections.protocol([results], x) for x in ("hits@20", "node-recall@5"))
    assert "sampled uniformly" in sampled and "all non-links" not in sampled
    assert "all non-links" in by_node and "sampled" not in by_node


def test_one_given_split_is_not_passed_off_as_a_tie():
    methods = {x: column([mean], basis="given") for x, mean in (("a", 0.9), ("b", 0.1))}
    saved([record("ddi", methods, given_probe=True)])
    page = linkbench.report("out").read_text()
    assert "non-links were given as a file for ddi" in page and "all non-links" not in page
    assert "no difference on a network can be tested" in page and "±" not in text("auc.md")
    assert "a,b,0,0,0,1" in text("auc-wins.csv") and "pm" not in text("auc.tex")


def test_many_networks_are_shown_by_group(cli, capsys):
    saved(
        record(f"n{at}", {"cn": around(0.5), "ra": around(0.4 + 0.3 * (at % 3 == 0))}, group=group)
        for at, group in enumerate(["food webs", "roads"] * 30)
    )
    summary = pd.DataFrame()
    summary.attrs = {"folder": Path("out"), "folders": [Path("out")]}
    _show(summary)
    printed = capsys.readouterr().out
    assert re.search(r"roads \(30\) +\| \*\*0.500\*\* \(67%\) \| \*\*0.500\*\* \(33%\)", printed)
    cli("report", "out")
    assert "food webs (30)" in text("auc.tex") and "n59" not in text("auc.tex") + printed
    assert "n59" in text("report.html") and "n59" in text("auc.csv")
