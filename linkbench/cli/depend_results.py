"""What `linkbench depend` prints and writes. It is imported only when the command runs."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click
import pandas as pd

from linkbench import dependency, load
from linkbench.cli.common import emit
from linkbench.dependency import filters, matrices, ranks, subjects, surrogates, tables
from linkbench.dependency.pvalues import LEVEL
from linkbench.support.errors import counted, some

Paths = dict[str, Path | None]
Result = dict[str, pd.DataFrame]  # by the option that writes each: arcs, influence, matrix, ...


@dataclass(frozen=True)
class Recipe:
    """How to get one network from observations."""

    how: dict[str, Any]  # the filter and its cut
    variant: str
    triples: float | None
    surrogates: int | None
    bootstrap: int | None
    seed: int


def of_structure(
    network: str, reading: dict[str, Any], how: dict[str, Any], groups: str | None, paths: Paths
) -> None:
    loaded = load(network, **reading)
    filters.check_filter(n=loaded.n, **how)
    d = dependency.structure(loaded)
    result = _tables(d, dependency.arcs(d, **how), dependency.influence(d, groups), paths)
    _one_network(result, dependency.leaders(result["influence"]), paths)


def of_table(
    table: str, reading: dict[str, Any], recipe: Recipe, groups: str | None, paths: Paths
) -> None:
    sample = tables.read_sample(table, **reading)
    nodes = sample.nodes
    filters.check_filter(n=len(nodes), **recipe.how)
    named = dict(zip(nodes, ranks.groups_of(nodes, groups), strict=True)) if groups else None
    if reading["subject"]:
        _of_subjects(sample, bool(reading["condition"]), recipe, named, paths)
        return
    frame = sample.residuals()
    result = _network(frame, sample.correlation, recipe, named, paths)
    if recipe.surrogates:
        used = surrogates.shift_count(len(frame), recipe.surrogates)
        limit = f" (all that {len(frame):,} rows allow)" * (used < recipe.surrogates)
        found = f"{_significant(result['arcs'])} arcs and {_significant(result['influence'])} nodes"
        _note(f"With {counted(used, 'surrogate')}{limit}, q ≤ {LEVEL} for {found}.")
    leaders = dependency.leaders(result["influence"], None if sample.correlation else frame)
    _one_network(result, leaders, paths)


def of_windows(
    table: str, window: int, step: int | None, groups: str | None, paths: Paths, options: dict
) -> None:
    windows = dependency.rolling_influence(table, window, step, groups=groups, **options)
    emit(windows, paths["out"])
    result = {"influence": windows}
    if groups:
        result["group_influence"] = dependency.group_influence(windows)
    _write(result, paths)
    if paths["plot"]:
        dependency.plot_windows(windows, paths["plot"])


def _of_subjects(
    sample: tables.Sample, compared: bool, recipe: Recipe, groups: Any, paths: Paths
) -> None:
    parts = list(sample.subjects())
    if compared:
        subjects.two_conditions(whose["condition"] for whose, _ in parts)
    wants_arcs = not compared or paths["arcs"] or paths["group_influence"]
    results = []
    for whose, own in parts:
        with tables.about(whose):
            result = _network(own.residuals(), False, recipe, groups, paths, bool(wants_arcs))
        results.append({key: subjects.labelled(table, whose) for key, table in result.items()})
    joined = {key: pd.concat([x[key] for x in results], ignore_index=True) for key in results[0]}
    if not compared:
        emit(joined["arcs"], paths["out"])
        _note(f"Built {counted(len(parts), 'network')}, one for each subject.")
        _write(joined, paths)
        return
    comparison = dependency.compare_conditions(joined["influence"], seed=recipe.seed)
    emit(
        comparison.assign(group=comparison["node"].map(groups)) if groups else comparison,
        paths["out"],
    )
    if differing := comparison["node"][comparison["q"] <= LEVEL].tolist():
        _note(f"Influence differs, at q ≤ {LEVEL}, for: {some(differing, 10)}.")
    else:
        _note(f"No node's influence differs between the conditions at q ≤ {LEVEL}.")
    _write(joined, paths)
    if paths["plot"]:
        dependency.plot_conditions(comparison, joined["influence"], paths["plot"])


def _network(
    frame: pd.DataFrame,
    correlation: bool,
    recipe: Recipe,
    groups: Any,
    paths: Paths,
    wants_arcs: bool = True,
) -> Result:
    d = matrices.matrix_of(frame, recipe.variant, recipe.triples, correlation)
    tested, arcs = None, None
    if recipe.surrogates:
        tested = surrogates.significance_of(frame, d, recipe.surrogates, recipe.variant)
    if wants_arcs:
        arcs = dependency.arcs(d, **recipe.how, significance=tested)
    if arcs is not None and recipe.bootstrap:
        method: dict = {"variant": recipe.variant, "triples": recipe.triples, "seed": recipe.seed}
        arcs = dependency.reliability(frame, arcs, recipe.bootstrap, **method, **recipe.how)
    return _tables(d, arcs, dependency.influence(d, groups, significance=tested), paths)


def _tables(
    d: pd.DataFrame, arcs: pd.DataFrame | None, nodes: pd.DataFrame, paths: Paths
) -> Result:
    result = {"influence": nodes} if arcs is None else {"influence": nodes, "arcs": arcs}
    if "group" in nodes:
        result["group_influence"] = dependency.group_influence(nodes, arcs)
    if paths["matrix"]:
        result["matrix"] = d.reset_index(names="", allow_duplicates=True)
    return result


def _one_network(result: Result, leaders: list[Any], paths: Paths) -> None:
    arcs, nodes = result["arcs"], result["influence"]
    emit(arcs, paths["out"])
    if leaders:
        _note(f"Most influential: {some(leaders, len(leaders))}.")
        for x in result.get("group_influence", pd.DataFrame())[:3].itertuples():
            size = f"{x.group}: {x.share_of_nodes:.0%} of the nodes"
            _note(f"{size}, the source of {x.share_of_arcs:.0%} of the arcs.")
    elif "q" in arcs and (arcs["q"] <= LEVEL).any():
        _note("No node's influence as a whole stands out from noise, so no leader is named.")
    else:
        _note("Nothing stands out from noise: independent series could give as much influence.")
    _write(result, paths)
    if paths["graphml"]:
        dependency.graphml(arcs, nodes, paths["graphml"])
    if paths["plot"]:
        dependency.plot(arcs, nodes, paths["plot"], leaders)


def _write(result: Result, paths: Paths) -> None:
    for option, table in result.items():
        if paths[option]:
            emit(table, paths[option])


def _significant(table: pd.DataFrame) -> str:
    return f"{(table['q'] <= LEVEL).sum():,} of {len(table):,}"


def _note(text: str) -> None:
    click.echo(text, err=True)
