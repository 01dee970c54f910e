"""The promise: over 100 splits, each table cell is within 0.005 (LR: 0.015) of what a sweep of
every λ at reference accuracy gives. The tests hold that accuracy to a plain solver."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import networkx as nx

import linkbench
from benchmarks.measuring import Row
from linkbench.experiment.datasets import Dataset
from linkbench.graph.splits import Splitter
from linkbench.methods import BUILT_IN, spectral
from linkbench.numerics.rpca import REFERENCE
from tests.helpers import cells

RESULTS = Path(__file__).parents[1] / "results"
NETWORKS = {
    "sparse (Dolphin)": "dolphin",
    "sparse, directed (Polbooks)": "polbooks",
    "dense": nx.planted_partition_graph(3, 12, 0.8, 0.15, seed=0),
    "dense, directed": nx.planted_partition_graph(3, 12, 0.8, 0.15, seed=0, directed=True),
    "a rough peak that misleads (Football)": "football",
}
METHODS = {"lr": (spectral.adjacency, 0.015), "mpd": (spectral.directed_perturbation, 0.005)}
# The networks of under 150 nodes. The race's constants were chosen on Karate, Dolphin, WorldTrade,
# BUP, WorldAdj, Bison, Cattle, Gramdry and Polbooks.
SMALL = {
    "undirected": "karate football dolphin everglades worldtrade macaca fwm bup worldadj fwf",
    "directed": "bison cattle football-directed gramdry gramwet cypdry cypwet mangdry mangwet "
    "polbooks baydry baywet",
}


def promise() -> Iterator[Row]:
    for kind, network in NETWORKS.items():
        yield from (worst_cell(name, kind, network) for name in METHODS)
    yield worst_cell("lr", "a flat curve (WorldAdj)", "worldadj")


def race() -> Iterator[Row]:
    """The shipped configs, which race, against the committed sweeps of every λ on every split."""
    for config, names in SMALL.items():
        with TemporaryDirectory() as out:
            linkbench.run(config, networks=names.split(), methods=list(METHODS), out=out)
            compared = linkbench.verify(out, RESULTS / config)
        for (network, name), pair in compared.groupby(["network", "method"], sort=False):
            error = round(pair["difference"].abs().max(), 4)
            yield Row(f"Raced against swept, {name}, {network}", error, METHODS[name][1], "", True)


def worst_cell(name: str, kind: str, network: object) -> Row:
    matrix, allowed = METHODS[name]
    exact = replace(BUILT_IN[name], fit=spectral.low_rank(matrix, REFERENCE), rough_fit=None)
    dataset = Dataset.of(linkbench.load(network), Splitter(rule="reachable"))
    raced = cells(dataset, BUILT_IN[name], tuning="probe", fast=True)
    reference = cells(dataset, exact, tuning="probe")
    error = max(abs(raced[metric].mean - reference[metric].mean) for metric in raced)
    detail = "; ".join(
        f"{metric} at λ = {raced[metric].setting} against {reference[metric].setting}"
        for metric in raced
    )
    return Row(f"Worst cell, {name}, {kind}", round(error, 4), allowed, "", True, detail)
