from dataclasses import replace

import networkx as nx
import numpy as np
import pytest

import linkbench
from linkbench.evaluation.search import Search
from linkbench.experiment.datasets import Dataset
from linkbench.graph.splits import Splitter
from linkbench.methods.contract import Method
from linkbench.methods.local import resource_allocation
from linkbench.methods.lookup import resolve
from linkbench.methods.models import DenseModel
from linkbench.methods.spectral import adjacency, directed_perturbation
from tests import plain
from tests.helpers import all_scores, cells


def searched(final, rough=None, race=True, contenders=2):
    """The choice among the columns of a table of values, and the trials that it took."""
    grid = {"p": range(final.shape[1])}
    method = Method("", "", None, grid, rough_fit=rough is not None or None, contenders=contenders)
    tables, trials = {"final": final, "sweep": rough}, set()

    def value(trial, metric):
        assert trial in trials
        return tables[trial.stage][trial.split, trial.setting]

    steps = Search(method, len(final), 80, race, value).choose(["auc"])
    try:
        while True:
            trials.update(next(steps))
    except StopIteration as end:
        return end.value["auc"], trials


def hill(seed, noise):
    rng = np.random.default_rng(seed)
    peak = 0.5 - (np.arange(39) - 20) ** 2 / 2000
    return peak + rng.normal(0, 0.05, (100, 1)) + rng.normal(0, noise, (100, 39))


def test_a_race_finds_the_best_setting_with_a_fraction_of_the_trials():
    losses, work = [], []
    for seed in range(20):
        values = hill(seed, 0.02)
        choice, trials = searched(values)
        losses.append(values.mean(axis=0).max() - values[:, choice.setting].mean())
        work.append(len(trials) / values.size)
        assert choice.curve_splits[choice.setting] > choice.curve_splits[0] == 6
        assert choice.curve[0] == pytest.approx(values[:6, 0].mean())
        assert all((split, "final", choice.setting) in trials for split in range(100))
    assert np.mean(losses) < 0.001 and max(losses) < 0.005 and np.mean(work) < 0.3


def test_without_a_race_every_setting_is_tried_on_every_split():
    values = hill(0, 0.1)
    choice, trials = searched(values, race=False)
    assert choice.setting == values.mean(axis=0).argmax() and len(trials) == values.size


@pytest.mark.parametrize("race", [False, True])
def test_contenders_that_fall_short_give_the_next_in_line_a_turn(race):
    rough = np.tile([0.07, 0.105, 0.103, 0.101, 0.1, 0.1, 0.1, 0.1, 0.1], (20, 1))
    final = np.tile([0.07, 0.074, 0.076, 0.08, 0.085, 0.093, 0.093, 0.093, 0.093], (20, 1))
    assert searched(final, rough, race)[0].setting >= 5
    assert {x.setting for x in searched(rough, rough, race)[1] if x.stage == "final"} == {1, 2}


@pytest.mark.parametrize("name", ["mpd", "lo"])
def test_the_probe_set_has_no_effect_on_validation(name):
    graph = nx.karate_club_graph()
    unlinked, training = sorted(nx.non_edges(graph)), linkbench.load(graph)
    method = resolve({"mpd": {"lambda": [0.05, 0.15, 0.25, 0.35]}} if name == "mpd" else name)
    for given in ({}, {"validation": list(graph.edges)[::5]}):
        first, second = (
            cells(Dataset.of(training, Splitter(), sources={"probe": probe, **given}), method)
            for probe in (unlinked[:8], unlinked[-30:])
        )
        assert first["precision"].choices == second["precision"].choices
        assert first["precision"].curve == second["precision"].curve != []
        assert first["auc"].values != second["auc"].values


@pytest.mark.parametrize(("name", "promise"), [("mpd", 0.005), ("lr", 0.015)])
@pytest.mark.parametrize("directed", [False, True])
def test_table_cells_are_those_of_a_plain_reference_sweep(name, promise, directed):
    network = plain.random_network(24, 0.3, directed) if directed else linkbench.load("karate")
    method = resolve({name: {"lambda": {"start": 0.06, "stop": 0.36, "step": 0.05}}})

    def reference(task, grid):
        m = (adjacency if name == "lr" else directed_perturbation)(task)
        parts = (plain.robust_pca(m, setting["lambda"]) for setting in grid)
        return (DenseModel.of_decomposition(task.network, part) for part in parts)

    dataset = Dataset.of(network, Splitter(count=25, rule="reachable"))
    expected = cells(dataset, replace(method, fit=reference, rough_fit=None), tuning="probe")
    for fast in (False, True):
        found = cells(dataset, method, tuning="probe", fast=fast)
        for metric in ("precision", "auc"):
            assert found[metric].mean == pytest.approx(expected[metric].mean, abs=promise)


@pytest.mark.parametrize("fast", [False, True])
@pytest.mark.parametrize("tuning", ["probe", "validation"])
def test_a_best_setting_that_a_flat_rough_curve_hides_is_still_found(tuning, fast):
    def fit(task, grid):
        scores = all_scores(resource_allocation(task.network))
        return (DenseModel(task.network, scores * (x["p"] == 10)) for x in grid)

    def rough(task, grid):
        return (DenseModel(task.network, np.zeros((34, 34))) for _ in grid)

    method = Method("hidden", "", fit, {"p": range(12)}, rough_fit=rough, contenders=3)
    dataset = Dataset.of(linkbench.load("karate"), Splitter(count=8))
    assert cells(dataset, method, tuning=tuning, fast=fast)["auc"].setting == "10"
