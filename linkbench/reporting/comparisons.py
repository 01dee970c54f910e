"""Means, ranks, win rates and wins across networks.

Two rules keep them fair. Networks that are the same graph count once. And methods are only
averaged or ranked over networks on which they all ran: see `subsets`.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import permutations

import numpy as np
import pandas as pd

from linkbench.reporting.results import ALL, Results, method_title
from linkbench.reporting.significance import DECIMALS, mean_ranks, probe_share, verdicts
from linkbench.support.errors import counted

OUTCOMES = ["wins", "ties", "losses", "untested"]


@dataclass(frozen=True, eq=False)
class Subset:
    """Some networks, and the methods that have a value on each of them."""

    name: str  # what sets these networks apart, or '' if they are all that were asked for
    networks: np.ndarray  # indices into the records
    graphs: np.ndarray  # the graph of each
    methods: list[str]

    def by_graph(self, table: pd.DataFrame) -> pd.DataFrame:
        """From a row for every network and a column for every method, a row for each graph."""
        return table.iloc[self.networks][self.methods].groupby(self.graphs, sort=False).mean()

    @property
    def size(self) -> int:
        """The number of distinct graphs."""
        return len(set(self.graphs))

    def title(self, start: str) -> str:
        """Such as 'Mean (28)' or 'Mean, undirected (19)'."""
        return f"{', '.join(filter(None, (start, self.name)))} ({self.size})"


def subsets(
    results: Results, known: pd.DataFrame, among: Sequence[int] | None = None
) -> list[Subset]:
    """For each method, the networks that it ran on, with every method that ran on all of those.

    `known` is a mask with a row for each network and a column for each method, and `among` picks
    rows of it. If no method skipped a network there is one subset. Otherwise the largest is first.
    """
    rows = np.arange(len(known)) if among is None else np.array(among)
    ran, methods = known.to_numpy()[rows], np.array(known.columns)
    directed = np.array([bool(results.records[at].statistics["directed"]) for at in rows])
    named = {"": ran.any(axis=1), "undirected": ~directed, "directed": directed}
    found = []
    for mask in sorted(np.unique(ran.T, axis=0), key=lambda mask: -mask.sum()):
        if mask.any():
            limiting = method_title(str(methods[(mask == ran.T).all(axis=1)][0]))
            fitting = (name for name, other in named.items() if (mask == other).all())
            name = next(fitting, f"where {limiting} ran")
            graphs = np.array(results.graphs)[rows[mask]]
            found.append(Subset(name, rows[mask], graphs, methods[ran[mask].all(axis=0)].tolist()))
    return found


def counting(results: Results, found: Sequence[Subset]) -> str:
    """Say what means across networks are taken over."""
    text = "A whole number in brackets counts graphs."
    if (graphs := len(set(results.graphs))) < len(results.records):
        text += (
            f" The {len(results.records):,} networks are {counted(graphs, 'graph')}: those with "
            "the same links, direction aside, are averaged and count once."
        )
    if any(subset.name for subset in found):
        text += " Methods are compared only on networks where they all ran."
    return text


@dataclass(frozen=True, eq=False)
class Comparison:
    """The methods against each other by one metric."""

    results: Results
    metric: str

    @cached_property
    def means(self) -> pd.DataFrame:
        return self.results.means(self.metric)

    def subsets(self, among: Sequence[int] | None = None) -> list[Subset]:
        return subsets(self.results, self.means.notna(), among)

    def grouped(self) -> list[tuple[str, Subset]]:
        """The subsets of each group, if there are several groups, and then those of all."""
        groups = self.results.groups if len(self.results.groups) > 1 else {}
        parts = [(name, x) for name, members in groups.items() for x in self.subsets(members)]
        return parts + [(ALL, subset) for subset in self.subsets()]

    def standings(self, subset: Subset) -> pd.DataFrame:
        """A row for each method, with its `mean`, mean `rank` and `win_rate` over the graphs.

        A method wins a graph if no other has a higher mean, so a tie is a win for each.
        """
        means = subset.by_graph(self.means)
        columns = {"mean": means.mean(), "rank": mean_ranks(means)}
        columns["win_rate"] = pd.Series(_is_best(means.to_numpy()).mean(axis=0), subset.methods)
        return pd.DataFrame(columns, index=subset.methods)

    def split_win_rates(self, subset: Subset) -> pd.Series:
        """The share of a graph's splits on which a method is best, averaged over the graphs."""
        columns = self.means.columns.get_indexer(subset.methods)
        rates = [_is_best(self._values[at][columns].T).mean(axis=0) for at in subset.networks]
        return pd.DataFrame(rates, columns=subset.methods).groupby(subset.graphs).mean().mean()

    def group_table(self) -> pd.DataFrame:
        """The standings in each subset of each group."""
        parts = [
            self.standings(x)
            .assign(split_win_rate=self.split_win_rates(x))
            .reset_index(names="method")
            .assign(group=group, subset=x.name, networks=len(x.networks), graphs=x.size)
            for group, x in self.grouped()
        ]
        return pd.concat(parts).set_index(["group", "subset", "networks", "graphs"]).reset_index()

    @cached_property
    def verdicts(self) -> np.ndarray:
        """For each network and two methods, 1 if the first is significantly ahead, −1, or 0.

        It is NaN where either did not run, or there is only one split to judge by.
        """
        count = len(self.results.methods)
        found = np.full((len(self._values), count, count), np.nan)
        for at, (record, values) in enumerate(zip(self.results.records, self._values, strict=True)):
            if record.splits > 1:
                found[at] = verdicts(values[:, None] - values, probe_share(record))
        return found

    @cached_property
    def wins(self) -> pd.DataFrame:
        """The `OUTCOMES` of each `method` against each `other`, on the graphs that both ran on.

        A graph that is there in several forms is won or lost only if it is in all of them.
        """
        names, ran = self.results.methods, self.means.notna().to_numpy()
        graphs, count = np.array(self.results.graphs), len(ran)
        forms = pd.DataFrame(self.verdicts.reshape(count, -1)).groupby(graphs)
        low, high = forms.min().to_numpy(), forms.max().to_numpy()
        both = pd.DataFrame((ran[:, :, None] & ran[:, None]).reshape(count, -1)).groupby(graphs)
        won, lost, untested = low == 1, high == -1, np.isnan(low)
        outcomes = [won, ~(won | lost | untested), lost, untested & both.any().to_numpy()]
        table = pd.DataFrame(np.sum(outcomes, axis=1).T, columns=OUTCOMES)
        table.index = pd.MultiIndex.from_product([names, names], names=["method", "other"])
        return table.loc[list(permutations(names, 2))]

    @cached_property
    def _values(self) -> list[np.ndarray]:
        """For each network, a row for each method and a column for each split."""
        results, found = self.results, []
        for record in results.records:
            cells, absent = results.row(record, self.metric), [np.nan] * record.splits
            found.append(
                np.array([cells[x].values if x in cells else absent for x in results.methods])
            )
        return found


def _is_best(values: np.ndarray) -> np.ndarray:
    return (values.max(axis=1, keepdims=True) - values).round(DECIMALS) == 0
