"""A whole one-core `linkbench run` of LR and MPD over 39 λ and 100 splits, against pyrpca.

pyrpca solves the first split's two matrices at a sample of the λ values, and its time is scaled to
all of them and all the splits. It is not charged for the splits, SPM, metrics or start-up; we are.
"""

import json
import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import networkx as nx
import numpy as np
from pyrpca import rpca_pcp_ialm

import linkbench
from benchmarks.measuring import Row, command, ratio, timed
from linkbench.evaluation.search import Search, by_split
from linkbench.experiment.config import Protocol, configured
from linkbench.experiment.datasets import Dataset, load_datasets
from linkbench.experiment.jobs import Batch, Job, compute
from linkbench.graph.splits import Splitter
from linkbench.methods import BUILT_IN
from linkbench.methods.spectral import LAMBDAS, directed_perturbation
from linkbench.methods.task import Task

SPLITS, METRICS = 100, ["precision", "auc"]
GRAPHS = {
    "random blocks, directed, 100": lambda: nx.planted_partition_graph(5, 20, 0.4, 0.03, 0, True),
    "random, clustered, 300": lambda: nx.powerlaw_cluster_graph(300, 8, 0.5, seed=0),
    "random, clustered, 1,200": lambda: nx.powerlaw_cluster_graph(1200, 8, 0.5, seed=0),
}


def small() -> Iterator[Row]:
    """The race is run whole. --no-fast costs the same on every split, so is run on a few."""
    for name, sampled, target, target_in_full in [
        ("bup", 40, 10, 4),
        ("polbooks", 40, 10, 4),
        ("random blocks, directed, 100", 40, 10, 4),
        ("celegans-directed", 5, 20, 7),
        ("random, clustered, 300", 5, 20, 7),
    ]:
        with TemporaryDirectory() as folder:
            config, words = _config(name, Path(folder)), ["--jobs", 1, "--out"]
            raced, _ = command("run", config, "--fast", *words, f"{folder}/raced")
            full, _ = command("run", config, "--splits", sampled, *words, f"{folder}/full")
        baseline = SPLITS * _pyrpca(_dataset(name), LAMBDAS[2::6])
        yield ratio(f"Sweep, {name}", baseline, raced, target)
        yield ratio("  with --no-fast", baseline, full * SPLITS / sampled, target_in_full)


def large() -> Iterator[Row]:
    for name in ("pb-directed", "random, clustered, 1,200"):
        dataset = _dataset(name)
        raced, full = scaled_seconds(dataset, ["lr", "mpd"])
        baseline = SPLITS * _pyrpca(dataset, [0.1, 0.3])
        yield ratio(f"Sweep, {name}", baseline, raced, 100)
        yield ratio("  with --no-fast", baseline, full, 10)


def tables() -> Iterator[Row]:
    """The core-hours of `make tables`, against those of trying every λ on every split."""
    totals = np.zeros(2)
    for name in ("undirected", "directed"):
        config, path = configured(name)
        for dataset in load_datasets(config.networks, config.splits, path.parent)[0]:
            seconds = scaled_seconds(dataset, ["lr", "mpd"])
            print(
                f"  {dataset.network.name}: {seconds[0]:,.0f} s raced, {seconds[1]:,.0f} s in full",
                flush=True,
            )
            totals += seconds
    raced, full = totals / 3600
    detail = f"{raced:.1f} core-hours against {full:.1f}"
    yield Row("make tables, against --no-fast", full / raced, 4, detail=detail)


def scaled_seconds(dataset: Dataset, names: list[str]) -> np.ndarray:
    """The CPU time of 100 splits, raced and in full, without solving the winners on all of them.

    The race itself is run and timed. What then remains is the same work on each split, so it is
    timed on two splits and scaled. The full sweep is scaled from the race's first round.
    """
    return np.sum([_scaled_seconds(dataset, BUILT_IN[name]) for name in names], axis=0)


def _scaled_seconds(dataset: Dataset, method) -> tuple[float, float]:
    values, rounds = {}, []

    def seconds_a_split(jobs: dict) -> float:
        total = 0
        for (split, stage), indices in jobs.items():
            job = Job(method, split, stage, [method.grid[at] for at in indices])
            start = time.process_time()
            (outcome,) = compute(Batch(dataset, [job], Protocol(tuning="probe")))
            total += time.process_time() - start
            values.update(
                {(split, stage, at): x for at, (_, x) in zip(indices, outcome.values, strict=True)}
            )
        return total / len(jobs)

    search = Search(method, SPLITS, dataset.probe_size, True, lambda trial, x: values[trial][x])
    steps = search.choose(METRICS)
    for trials in steps:
        jobs = by_split([trial for trial in trials if trial not in values])
        # Only the last step asks for the last split without any of the race's rivals.
        last = len({x.setting for x in trials}) <= len(METRICS) and len(jobs) > SPLITS / 2
        if jobs:
            sample = dict(list(jobs.items())[-2:]) if last else jobs
            rounds.append((next(iter(jobs))[1], seconds_a_split(sample), len(jobs)))
        if last:
            break
    first_of = {stage: seconds for stage, seconds, _ in reversed(rounds)}
    return sum(seconds * count for _, seconds, count in rounds), SPLITS * sum(first_of.values())


def _dataset(name: str) -> Dataset:
    network = linkbench.load(GRAPHS[name]() if name in GRAPHS else name)
    return Dataset.of(replace(network, name=name), Splitter(SPLITS, rule="reachable"))


def _config(name: str, folder: Path) -> Path:
    network: object = name
    if name in GRAPHS:
        nx.write_edgelist(graph := GRAPHS[name](), folder / "links.txt", data=False)
        network = {"file": "links.txt", "directed": graph.is_directed()}
    splits = {"count": SPLITS, "rule": "reachable"}
    settings = {"networks": [network], "methods": ["lr", "mpd"], "splits": splits}
    (path := folder / "config.yaml").write_text(json.dumps(settings | {"tuning": "probe"}))
    return path


def _pyrpca(dataset: Dataset, sample: list[float]) -> float:
    """Its seconds for one split."""
    task = Task(dataset.split(0).training, (0, 0))
    times = [
        timed(rpca_pcp_ialm, matrix, lam, verbose=False)[0]
        for matrix in (task.network.adjacency.toarray(), directed_perturbation(task))
        for lam in sample
    ]
    return float(np.mean(times)) * 2 * len(LAMBDAS)
