"""`run` and `evaluate`: a whole config into a folder, or one network into a DataFrame."""

import logging
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager, ExitStack
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from linkbench.experiment import cache
from linkbench.experiment.config import ConfigLike, Protocol, check_distinct, checked, configured
from linkbench.experiment.datasets import Dataset, load_datasets
from linkbench.experiment.evaluation import Evaluation
from linkbench.experiment.results_folder import ResultsFolder, fraction_folders, record_of
from linkbench.experiment.scheduler import carry_out
from linkbench.experiment.workers import Workers, local_workers
from linkbench.graph.network import Network
from linkbench.io.loading import load
from linkbench.io.options import Reading
from linkbench.io.source import reading_from
from linkbench.methods.contract import Method
from linkbench.methods.lookup import resolve
from linkbench.numerics import device_named
from linkbench.reporting.outputs import Outputs
from linkbench.reporting.results import Results
from linkbench.reporting.tables import summary_text
from linkbench.support.errors import LinkbenchError, counted
from linkbench.support.files import protecting_inputs
from linkbench.support.processes import core_count

log = logging.getLogger(__name__)
_FAILURES_SHOWN = 3  # for each method on each network


class IncompleteRunError(LinkbenchError):
    """Some methods failed. `summary` holds the results of the others."""

    def __init__(self, failed: Sequence[Evaluation], summary: pd.DataFrame) -> None:
        lines = ["some work failed, and will be tried again by the next run:"]
        for one in failed:
            where = f"  {one.method.name} on {one.dataset.network.name}"
            failures = sorted(one.failures)
            lines += [f"{where}, split {at + 1}: {why}" for at, why in failures[:_FAILURES_SHOWN]]
            if len(failures) > _FAILURES_SHOWN:
                lines.append(f"{where}: {counted(len(failures) - _FAILURES_SHOWN, 'more failure')}")
        super().__init__("\n".join(lines))
        self.summary = summary


@protecting_inputs()
def run(
    config: ConfigLike,
    *,
    networks: Sequence[str] | None = None,
    methods: Sequence[str] | None = None,
    splits: int | None = None,
    seed: int | None = None,
    fast: bool | None = None,
    jobs: int | None = None,
    out: str | PathLike[str] | None = None,
    scheduler: str | None = None,
    device: str = "cpu",
) -> pd.DataFrame:
    """Run a config and write its tables. Running it again computes only what is missing.

    Args:
        config: A path, the name of a shipped config, or a dictionary.
        networks: Only these networks.
        methods: Only these methods.
        splits: How many splits, in place of the config's number.
        seed: The seed of the splits, in place of the config's.
        fast: Whether to drop beaten parameter values early, in place of the config's choice.
        jobs: How many cores to use. By default all.
        out: The results folder, in place of the config's `output`.
        scheduler: The address of a Dask scheduler to compute on.
        device: "cpu" or "cuda".

    Returns:
        The rows of summary.csv. Its `attrs["folder"]` says where the tables are.

    >>> from tempfile import TemporaryDirectory
    >>> with TemporaryDirectory() as out:
    ...     summary = run({"networks": ["karate"], "methods": ["cn"]}, splits=5, jobs=1, out=out)
    >>> summary[["network", "method", "metric", "splits"]]
      network method     metric  splits
    0  karate     cn  precision       5
    1  karate     cn        auc       5
    """
    settings, path = configured(config, networks, splits, seed, fast)
    with reading_from(path):
        chosen = _methods(settings.methods, methods, path.parent)
    output, protocol = (
        Path(out or settings.output or Path("results", path.stem)),
        settings.protocol(),
    )
    with ExitStack() as stack:
        cluster = _cluster(scheduler, device)
        workers = stack.enter_context(cluster) if cluster else None
        loaded = load_datasets(settings.networks, settings.splits, path.parent)
        skipped = _skipped([x for part in loaded for x in part], chosen, device, not cluster)
        work, folders = stack.enter_context(cache.opened(output)), []
        for place, datasets, splitter in zip(
            fraction_folders(output, settings), loaded, settings.splits, strict=True
        ):
            part = _evaluations(datasets, chosen, skipped, protocol, device, work)
            folders.append(
                ResultsFolder(place, settings.of(splitter), part, {x: skipped[x] for x in datasets})
            )
        combined = Outputs(output) if len(folders) > 1 else None
        if combined:
            combined.check(["summary.csv"])
        owner = {one: folder for folder in folders for one in folder.evaluations}
        for folder in folders:
            stack.callback(folder.write_tables)
        workers = workers or stack.enter_context(_local(list(owner), jobs, device))
        for one in carry_out(list(owner), workers):
            owner[one].save(one)
        for one in owner:
            one.end_run()
    summary = pd.concat([Results.read(x.path).summary() for x in folders], ignore_index=True)
    if combined:
        combined.write({"summary.csv": summary_text(summary)})
    summary.attrs["folder"] = output if combined else folders[0].path
    summary.attrs["folders"] = [folder.path for folder in folders]
    return _unless_failed(list(owner), summary)


def evaluate(
    network: Any,
    methods: Iterable[Any] = ("cn", "aa", "ra"),
    *,
    splits: int = 10,
    probe_fraction: float | Sequence[float] = 0.1,
    rule: str = "uniform",
    seed: int = 0,
    unused_fraction: float = 0,
    probe: Any = None,
    negatives: Any = "all",
    negatives_per_link: int = 1,
    validation: Any = None,
    validation_negatives: Any = None,
    metrics: Sequence[str] = ("precision", "auc"),
    tuning: str = "validation",
    tuning_metric: str = "precision",
    fast: bool = False,
    jobs: int | None = 1,
    device: str = "cpu",
    **options: Any,
) -> pd.DataFrame:
    """Measure methods on held-out links of one network, and write nothing.

    Args:
        network: Anything that `load` takes. Other keyword options are passed to `load`.
        methods: Each is a name, a function, a class, or `{name: options}` as in a config.
        splits: How many random splits.
        probe_fraction: The share of the links to test on, or several shares.
        rule: "uniform", "reachable" or "time".
        seed: The seed of the splits.
        unused_fraction: The share of the links neither trained nor tested on.
        probe: The links to test on, as a file or an object, in place of random splits.
        negatives: The non-links to rank them against: "all", "sampled", "degree-matched", or pairs.
        negatives_per_link: How many non-links to sample for each probe link.
        validation: Links on which to choose parameters, in place of inner splits.
        validation_negatives: The non-links for those.
        metrics: Such as "precision", "auc", "ap", "mrr" or "hits@20".
        tuning: Choose parameters by "validation", or on the "probe" sets as the paper does.
        tuning_metric: The metric that validation maximises.
        fast: Whether to drop beaten parameter values early.
        jobs: How many cores to use. None means all.
        device: "cpu" or "cuda".

    Returns:
        A row for each method and metric, with the columns of summary.csv. Its `attrs["caption"]`
        says how they were measured.

    >>> def two_steps(adjacency):
    ...     return adjacency @ adjacency
    >>> table = evaluate("karate", ["cn", two_steps], metrics=["auc"])
    >>> list(table["method"]), table["mean"].nunique()
    (['cn', 'two_steps'], 1)
    """
    how = {"count": splits, "probe_fraction": probe_fraction, "rule": rule, "seed": seed}
    how |= {"unused_fraction": unused_fraction, "negatives_per_link": negatives_per_link}
    sources = {
        "probe": probe,
        "validation": validation,
        "validation_negatives": validation_negatives,
    }
    is_word = isinstance(negatives, str) and not Path(negatives).is_file()
    (how if is_word else sources)["negatives"] = negatives
    sources = {key: source for key, source in sources.items() if source is not None}
    rest = {"metrics": metrics, "tuning": tuning, "tuning_metric": tuning_metric, "fast": fast}
    protocol = checked(Protocol, {"splits": how, **rest})
    if protocol.splits[0].rule == "time" and probe is None and not isinstance(network, Network):
        options["timed"] = True
    loaded, reading = load(network, **options), Reading.of(options)
    datasets = [Dataset.of(loaded, splitter, reading, sources) for splitter in protocol.splits]
    chosen = _methods([methods] if isinstance(methods, str) else list(methods), None, Path())
    skipped = _skipped(datasets, chosen, device, on_this_machine=True)
    evaluations = _evaluations(datasets, chosen, skipped, protocol, device)
    with _local(evaluations, jobs, device) as workers:
        done = list(carry_out(evaluations, workers))
    results = []
    for dataset in datasets:
        columns = {
            x.method.name: x.column() for x in done if x.dataset is dataset and not x.failures
        }
        record = record_of(dataset, protocol.of(dataset.splitter), {"directed": loaded.directed})
        results.append(
            Results([record.model_copy(update={"methods": columns, "skipped": skipped[dataset]})])
        )
    summary = pd.concat([one.summary() for one in results], ignore_index=True)
    summary.attrs["caption"] = " ".join(one.caption() for one in results)
    return _unless_failed(evaluations, summary)


def _methods(listed: Sequence[Any], wanted: Sequence[str] | None, folder: Path) -> list[Method]:
    methods = [resolve(choice, folder) for choice in listed]
    if wanted is not None:
        named = {method.name.casefold(): method for method in methods}
        methods = [named.get(x.casefold()) or resolve(x) for x in dict.fromkeys(wanted)]
    check_distinct([method.name for method in methods], "method", "`other: {method: mpd}`")
    return methods


def _skipped(
    datasets: Sequence[Dataset], methods: Sequence[Method], device: str, on_this_machine: bool
) -> dict[Dataset, dict[str, str]]:
    """For each dataset, the methods that cannot run on it, with the reasons."""
    skipped = {}
    for dataset in datasets:
        network = dataset.network
        if len(network.notes) > (dataset.entry is not None):
            log.info(network.account)
        if dataset.left_out:
            links = counted(dataset.left_out, "probe link")
            log.info(f"{network.name}: left out {links} to nodes that are unknown at the cut.")
        reasons = {
            x.name: x.obstacle(network, device if on_this_machine else None) for x in methods
        }
        skipped[dataset] = {name: reason for name, reason in reasons.items() if reason}
    lines = [f"{x.network.name}: {why}" for x in datasets for why in skipped[x].values()]
    if len(lines) == len(datasets) * len(methods):
        raise LinkbenchError(f"{lines[0]}. Use another method, such as ra.")
    for line in lines:
        log.warning(f"{line}, so its cell stays empty.")
    return skipped


def _evaluations(
    datasets: Sequence[Dataset],
    methods: Sequence[Method],
    skipped: dict[Dataset, dict[str, str]],
    protocol: Protocol,
    device: str,
    folder: Path | None = None,
) -> list[Evaluation]:
    return [
        Evaluation(dataset, method, protocol, device, folder)
        for dataset in datasets
        for method in methods
        if method.name not in skipped[dataset]
    ]


def _cluster(address: str | None, device: str) -> AbstractContextManager[Workers] | None:
    if address is None:
        device_named(device)  # to refuse one that is not there before anything is read
        return None
    from linkbench.experiment.cluster import cluster_workers

    return cluster_workers(address)


def _local(
    evaluations: Sequence[Evaluation], jobs: int | None, device: str
) -> AbstractContextManager[Workers]:
    least = min(one.method.memory(one.dataset.network) for one in evaluations)
    # With a GPU there is one process, which sizes its batches to the card's memory.
    return local_workers(core_count(jobs) if device == "cpu" else 1, least)


def _unless_failed(evaluations: Sequence[Evaluation], summary: pd.DataFrame) -> pd.DataFrame:
    if failed := [one for one in evaluations if one.failures]:
        raise IncompleteRunError(failed, summary)
    return summary
