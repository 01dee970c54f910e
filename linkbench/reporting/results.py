"""A folder's records as one body of results, in an order that does not depend on the run's."""

from collections import Counter
from collections.abc import Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import Self

import pandas as pd

from linkbench.evaluation.metrics import METRICS, metric_name
from linkbench.io import catalog
from linkbench.methods import BUILT_IN, TABLE_ORDER
from linkbench.reporting.caption import caption
from linkbench.reporting.records import Cell, Record, read_records
from linkbench.support.errors import LinkbenchError, suggestion

SUMMARY_COLUMNS = [
    "network",
    "method",
    "metric",
    "mean",
    "stderr",
    "splits",
    "lambda",
    "probe_fraction",
    "group",
]
_METRIC_TITLES = {
    "auc": "AUC",
    "ap": "Average precision",
    "ndcg": "NDCG",
    "mrr": "MRR",
    "mcc": "MCC",
}
# Built-in methods whose names are not initials.
_WORDS = {x: x for x in ("jaccard", "katz", "stack", "reciprocity", "node2vec")} | {
    "netmf": "NetMF"
}
MANY_NETWORKS = 50  # more than this do not fit on a page, so they are shown by group
ALL, NO_GROUP = "All", "No group"


class Results:
    """Networks and methods are in the paper's order, and any others follow by name."""

    def __init__(self, records: Sequence[Record]) -> None:
        by_name = {record.network: record for record in records}
        self.records = [by_name[name] for name in _ordered(set(by_name), list(catalog.entries()))]
        columns = [(name, x) for record in records for name, x in record.methods.items()]
        self.methods = _ordered(
            {name for x in records for name in (*x.methods, *x.skipped)}, TABLE_ORDER
        )
        self.metrics = _ordered({name for _, x in columns for name in x.cells}, list(METRICS))
        self.settings = records[0].settings
        self._titles = Counter(record.title for record in records)

    @classmethod
    def read(cls, folder: Path) -> Self:
        records = read_records(folder)
        if not records:
            raise LinkbenchError(f"{folder} has no results. Name a folder that `run` wrote.")
        if any(record.settings != records[0].settings for record in records):
            raise LinkbenchError(f"{folder} mixes records made under different settings.")
        return cls(records)

    def select(
        self, methods: Sequence[str] | None = None, metrics: Sequence[str] | None = None
    ) -> Self:
        """Only these methods and metrics, in this order. By default all, the user's own first."""
        own_first = sorted(self.methods, key=lambda name: name not in self.own)
        kept = own_first if methods is None else _picked(methods, self.methods, "method")
        records = [
            record.model_copy(
                update={
                    "methods": {x: record.methods[x] for x in kept if x in record.methods},
                    "skipped": {x: record.skipped[x] for x in kept if x in record.skipped},
                }
            )
            for record in self.records
        ]
        chosen = type(self)(records)
        chosen.methods = kept
        if metrics is not None:
            chosen.metrics = _picked(list(map(metric_name, metrics)), chosen.metrics, "metric")
        if not chosen.metrics:
            raise LinkbenchError(f"no network has results of {' or '.join(kept) or 'any method'}.")
        return chosen

    @cached_property
    def own(self) -> list[str]:
        """The methods that are plug-ins."""
        columns = ((name, x) for record in self.records for name, x in record.methods.items())
        plugins = {name for name, column in columns if column.identity.startswith("plug-in")}
        return [name for name in self.methods if name in plugins]

    @cached_property
    def graphs(self) -> list[str]:
        """A key for each network, equal for those with the same links, whatever their direction."""
        listed = {
            x.checksum: _same_graphs().get(x.catalogue, x.catalogue)
            for x in self.records
            if x.catalogue
        }
        return [listed.get(record.checksum, record.checksum) for record in self.records]

    @cached_property
    def groups(self) -> dict[str, list[int]]:
        """The indices of each group's records, by name. Networks without a group come last."""
        members: dict[str, list[int]] = {}
        for at, record in enumerate(self.records):
            members.setdefault(record.group or NO_GROUP, []).append(at)
        if list(members) == [NO_GROUP]:
            return {ALL: members[NO_GROUP]}
        return dict(sorted(members.items(), key=lambda x: (x[0] == NO_GROUP, x[0].casefold())))

    @property
    def by_group(self) -> bool:
        """Whether there are too many networks to show one by one."""
        return len(self.records) > MANY_NETWORKS

    @property
    def part_noun(self) -> str:
        return "Group" if self.by_group else "Network"

    def parts(self) -> list[tuple[str, list[int]]]:
        """What a table has rows for, or a figure panels: titles, with their records' indices."""
        if self.by_group:
            return list(self.groups.items())
        return [(self.title(record), [at]) for at, record in enumerate(self.records)]

    def row(self, record: Record, metric: str) -> dict[str, Cell]:
        """The cells that a network has for a metric, by method."""
        columns = {name: record.methods[name] for name in self.methods if name in record.methods}
        return {name: x.cells[metric] for name, x in columns.items() if metric in x.cells}

    def means(self, metric: str, what: str = "mean") -> pd.DataFrame:
        """A row for each network and a column for each method: its `mean`, or its `stderr`."""
        cells = (self.row(record, metric) for record in self.records)
        rows = [{name: getattr(cell, what) for name, cell in row.items()} for row in cells]
        names = pd.Index([record.network for record in self.records], name="network")
        return pd.DataFrame(rows, index=names, columns=self.methods, dtype=float)

    def summary(self) -> pd.DataFrame:
        rows = [
            (
                record.network,
                name,
                metric,
                x.mean,
                x.stderr,
                len(x.values),
                _number(x.setting),
                self.settings.probe_fraction,
                record.group or None,
            )
            for record in self.records
            for name in self.methods
            for metric in self.metrics
            if name in record.methods and (x := record.methods[name].cells.get(metric))
        ]
        return pd.DataFrame(rows, columns=SUMMARY_COLUMNS)

    def title(self, record: Record) -> str:
        """A network's title, told apart from its namesake of the other direction."""
        namesakes = self._titles[record.title] > 1
        directed = namesakes and record.statistics["directed"]
        return record.title + (" (directed)" if directed else "")

    def caption(self, metric: str | None = None, brackets: bool = True) -> str:
        """Say how a metric was measured, for a table with or without settings in brackets."""
        return caption(self.records, self.title, [metric] if metric else self.metrics, brackets)


def method_title(name: str) -> str:
    return _WORDS.get(name, name.upper()) if name in BUILT_IN else name


def metric_title(name: str) -> str:
    return _METRIC_TITLES.get(name, name.capitalize().replace("-", " "))


def parameter_title(name: str) -> str:
    return "λ" if name == "lambda" else name


@cache
def _same_graphs() -> dict[str, str]:
    """For a directed network of the catalogue, the undirected one that has the same links."""
    pairs = pd.read_csv(catalog.DATASETS / "same-graphs.csv")
    return dict(zip(pairs["network"], pairs["same_as"], strict=True))


def _picked(typed: Sequence[str], known: Sequence[str], noun: str) -> list[str]:
    """The known names that were typed, in any letter case, each once."""
    if not typed:
        raise LinkbenchError(f"no {noun} was named. {suggestion('', known)}")
    spelled = {name.casefold(): name for name in known}
    for name in typed:
        if name.casefold() not in spelled:
            raise LinkbenchError(f"the results have no {noun} '{name}'. {suggestion(name, known)}")
    return list(dict.fromkeys(x if x in known else spelled[x.casefold()] for x in typed))


def _ordered(names: set[str], usual: list[str]) -> list[str]:
    return [name for name in usual if name in names] + sorted(names.difference(usual))


def _number(setting: str) -> float | str:
    try:
        return float(setting or "nan")
    except ValueError:
        return setting
