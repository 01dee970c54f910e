import errno
import fcntl
import json
import os
import re
import signal
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest

import linkbench
from linkbench import LinkbenchError
from linkbench.experiment import cache, workers
from linkbench.experiment.runner import IncompleteRunError
from linkbench.methods import BUILT_IN
from linkbench.reporting.records import read_records
from tests.helpers import CONFIG, run, started, tables, wait_until

RACED = CONFIG | {"methods": ["spm", "mpd", "lo"], "fast": True}
RACED |= {"networks": ["dolphin"], "splits": {"count": 14, "probe_fraction": 0.45}}


def test_a_run_writes_the_papers_layout(cli):
    Path("c.yaml").write_text(json.dumps(CONFIG))
    result = cli("run", "c.yaml", "--jobs", 1)
    summary = pd.read_csv("results/c/summary.csv")
    assert (
        ",".join(summary) == "network,method,metric,mean,stderr,splits,lambda,probe_fraction,group"
    )
    assert len(summary) == 12 and summary["lambda"].notna().sum() == 4
    assert list(pd.read_csv("results/c/auc.csv")) == ["network", "cn", "spm", "mpd"]
    markdown = Path("results/c/auc.md").read_text()
    assert markdown in result.stdout and "tuned on the probe sets" in markdown
    assert re.search(r"\| Karate .*\*\*.*0\.\d{3} \(0\.\d0\)", markdown)


def test_tables_do_not_depend_on_jobs_or_order():
    run("a")
    backwards = CONFIG | {key: CONFIG[key][::-1] for key in ("networks", "methods")}
    run("b", backwards, jobs=2)
    run("c", networks=["dolphin"], methods=["mpd"])
    run("c")
    assert tables("a") == tables("b") == tables("c")
    assert not run("d", seed=1).equals(run("a"))


def test_only_what_is_new_is_computed(computed):
    run()
    computed.clear()
    run(config=CONFIG | {"metrics": ["auc"]})
    assert not computed
    run(methods=["ra", "mpd"])
    assert {method for _, method, _, _ in computed} == {"ra"}
    assert list(pd.read_csv("out/auc.csv")) == ["network", "cn", "ra", "spm", "mpd"]
    computed.clear()
    run(splits=5)
    assert {split for *_, split, stage in computed if stage == "sweep"} == {4}


@pytest.mark.parametrize(
    "change",
    [
        {"splits": {"count": 3}},
        {"splits": {"count": 4, "seed": 1}},
        {"splits": {"count": 4, "rule": "reachable"}},
        {"methods": [{"mpd": {"lambda": 0.1}}]},
        {"networks": [{"id": "karate", "splits": 2}]},
        {"networks": [{"id": "karate", "directed": True}]},
    ],
)
def test_other_settings_go_to_a_folder_of_their_own(change, caplog):
    run()
    before = tables("out")
    folder = run(config=CONFIG | change).attrs["folder"]
    assert tables("out") == before and str(folder) in caplog.text
    run("fresh", CONFIG | change)
    assert tables(folder) == tables("fresh")


def test_changed_data_is_never_served_stale_work():
    config = {"networks": ["web.csv"], "methods": ["cn"], "splits": {"count": 3}}
    rows = [f"{u},{v}" for u, v in linkbench.load("karate").links]
    Path("web.csv").write_text("\n".join(rows))
    before = run(config=config)
    Path("web.csv").write_text("\n".join(rows[5:]))
    assert run(config=config).equals(after := run("fresh", config)) and not after.equals(before)


def test_records_are_not_a_cache(computed):
    run()
    first = len(computed)
    Path("out/.work").rename("elsewhere")
    run()
    assert len(computed) == 2 * first


@pytest.mark.slow
def test_a_race_and_a_full_sweep_reuse_each_others_work(computed):
    raced = run(config=RACED)
    first, before = set(computed), tables("out")
    assert set(raced["splits"]) == {14} and "were raced" in before["auc.md"]
    assert min(read_records(Path("out"))[0].methods["mpd"].cells["auc"].curve_splits) == 6
    full = run(config=RACED, fast=False)
    assert not [x for x in computed[len(first) :] if x[2] < 6 and x[3] == "sweep"]
    assert "Every value was tried" in Path("out/auc.md").read_text()
    assert (raced["mean"] - full["mean"]).abs().max() < 0.015
    computed.clear()
    run(config=RACED)
    assert tables("out") == before and not computed
    assert not read_records(Path("out/full-sweep"))[0].methods["mpd"].raced
    run("two", RACED, jobs=2)
    assert tables("two") == before


def test_a_truncated_store_loses_only_its_end(computed):
    run()
    before, first = tables("out"), len(computed)
    for path in Path("out/.work").glob("*/*.jsonl"):
        path.write_bytes(path.read_bytes()[:-9])
    run()
    assert tables("out") == before and len(computed) == first + 6
    run()
    assert len(computed) == first + 6


def test_a_full_disk_stops_the_run_and_loses_nothing(monkeypatch):
    calls, opening = iter(range(12)), Path.open

    def filling(path, mode="r", *rest, **options):
        if mode == "ab" and next(calls, None) is None:
            raise OSError(errno.ENOSPC, "No space left on device")
        return opening(path, mode, *rest, **options)

    with monkeypatch.context() as patch, pytest.raises(LinkbenchError, match="No space left"):
        patch.setattr(Path, "open", filling)
        run()
    run()
    run("fresh")
    assert tables("out") == tables("fresh")


@pytest.mark.slow
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_run_resumes(stop):
    config = CONFIG | {"splits": {"count": 20}, "fast": True}
    Path("c.yaml").write_text(json.dumps(config))
    process = started("-m", "linkbench", "run", "c.yaml", "--out", "out", "--jobs", "2")
    wait_until(lambda: list(Path("out/.work").glob("*/*.jsonl")))
    os.killpg(process.pid, stop)
    error = process.communicate()[1]
    assert process.returncode == (130 if stop == signal.SIGINT else -9)
    assert stop == signal.SIGKILL or "same command resumes" in error
    run("out", config)
    run("fresh", config)
    assert tables("out") == tables("fresh")


def test_two_runs_cannot_share_a_folder():
    with cache.opened(Path("out")), pytest.raises(LinkbenchError, match="another run"):
        run()


def test_later_formats_are_refused_and_left_alone():
    run()
    record = Path("out/records/karate.json")
    record.write_text(record.read_text().replace('"format": 2', '"format": 3'))
    with pytest.raises(LinkbenchError, match="later linkbench"):
        run()
    Path("out/.work/format-3").mkdir()
    with pytest.raises(LinkbenchError, match="format-3"):
        run()


def test_a_failing_solve_is_reported_and_retried_and_the_rest_goes_on(monkeypatch, computed):
    mpd = BUILT_IN["mpd"]

    def failing(task, grid):
        for setting, scores in zip(grid, mpd.rough_fit(task, grid), strict=True):
            if task.network.n == 34 and task.seed[1] == 2 and setting["lambda"] == 0.2:
                raise ArithmeticError("no convergence")
            yield scores

    with monkeypatch.context() as patch, pytest.raises(IncompleteRunError) as caught:
        patch.setitem(BUILT_IN, "mpd", replace(mpd, rough_fit=failing))
        run()
    assert "mpd on karate, split 3: lambda 0.2: no convergence" in str(caught.value)
    assert len(caught.value.summary) == 10
    computed.clear()
    assert len(run()) == 12
    assert [x for x in computed if x[3] == "sweep"] == [("karate", "mpd", 2, "sweep")]


def test_workers_are_limited_by_memory(monkeypatch):
    monkeypatch.setattr(workers, "free_memory", lambda: 4e9)
    for memory, count in ((0, 16), (1e9, 3), (9e9, 1)):
        with workers.local_workers(16, memory) as pool:
            assert pool.count == count


def test_a_network_too_large_for_a_method_leaves_an_empty_cell(monkeypatch, cli):
    monkeypatch.setitem(BUILT_IN, "spm", replace(BUILT_IN["spm"], max_nodes=40))
    result = cli("run", "quick", "--networks", "karate,dolphin", "--methods", "spm,cn", "--jobs", 1)
    assert "dolphin: spm takes up to 40 nodes and there are 62" in result.stderr
    assert "Empty cells: Dolphin (spm takes up to 40" in result.stdout
    assert pd.read_csv("results/quick/auc.csv")["spm"].isna().tolist() == [False, True]


def test_an_altered_digit_in_the_cache_is_computed_again(computed):
    run()
    before = tables("out")
    computed.clear()
    for path in Path("out/.work").glob("*/*.jsonl"):
        path.write_text(path.read_text().replace('"auc":0.', '"auc":0.1', 1))
    run()
    assert tables("out") == before and len(computed) == 6


def test_a_new_version_of_a_method_recomputes_it_and_what_builds_on_it(computed, monkeypatch):
    run()
    computed.clear()
    spm = replace(BUILT_IN["spm"], version=2)
    directed = replace(BUILT_IN["spm-directed"], builds_on=(spm,))
    monkeypatch.setitem(BUILT_IN, "spm", spm)
    monkeypatch.setitem(BUILT_IN, "mpd", replace(BUILT_IN["mpd"], builds_on=(directed,)))
    assert run().attrs["folder"] == Path("out")
    assert {method for _, method, _, _ in computed} == {"spm", "mpd"}
    assert replace(BUILT_IN["cn"], libraries=("numpy",)).identity != BUILT_IN["cn"].identity


@pytest.mark.parametrize("code", [errno.ENOLCK, errno.EAGAIN])
def test_a_file_system_without_locks_is_not_blamed_on_another_run(monkeypatch, caplog, code):
    def refuse(*_):
        raise OSError(code, os.strerror(code))

    monkeypatch.setattr(fcntl, "flock", refuse)
    assert len(run(methods=["cn"])) == 4 and "cannot lock files" in caplog.text
