"""Nodes and groups by influence."""

import logging
from collections.abc import Mapping
from os import PathLike
from typing import Any

import pandas as pd

from linkbench.dependency.noise import stands_out
from linkbench.dependency.pvalues import LEVEL
from linkbench.dependency.surrogates import Significance
from linkbench.dependency.tables import table_at
from linkbench.io.cleaning import name_order
from linkbench.io.header import title_rows
from linkbench.io.source import reading_from
from linkbench.support.errors import LinkbenchError, some

log = logging.getLogger(__name__)
NO_GROUP = "(none)"
LEADERS = 10


def influence(
    matrix: pd.DataFrame, groups: Any = None, *, significance: Significance | None = None
) -> pd.DataFrame:
    """Rank the nodes by influence, which is a node's column sum in D.

    Args:
        matrix: D, as `activity` or `structure` returns it.
        groups: Each node's group: a mapping, or a file or DataFrame of two columns.
        significance: What `significance` returns, to add the columns p and q.

    Returns:
        The columns node and influence, and group if given, the most influential first.

    >>> d = pd.DataFrame([[0, 0.25], [0.5, 0]], ["a", "b"], ["a", "b"])
    >>> influence(d, {"a": "left", "b": "right"})
      node  influence  group
    0    a       0.50   left
    1    b       0.25  right
    """
    sums = matrix.sum(axis=0)
    level = (sums / (sums.abs().max() or 1)).round(12).tolist()
    order = sorted(range(len(sums)), key=lambda at: (-level[at], name_order(sums.index[at])))
    table = pd.DataFrame({"node": sums.index[order], "influence": sums.to_numpy()[order]})
    if groups is not None:
        table["group"] = groups_of(list(table["node"]), groups)
    return table if significance is None else table.join(significance.nodes, on="node")


def group_influence(nodes: pd.DataFrame, arcs: pd.DataFrame | None = None) -> pd.DataFrame:
    """Add up the influence of each group's nodes.

    Args:
        nodes: What `influence` or `rolling_influence` returns when given groups.
        arcs: What `arcs` returns, to add each group's share of the arcs' sources.

    Returns:
        A row for each group, or for each window and group: its number and share of the nodes, and
        their total and mean influence. The most influential comes first.

    >>> nodes = pd.DataFrame({"node": [*"abc"], "influence": [3, 2, 2], "group": [*"xyy"]})
    >>> group_influence(nodes).round(2)
      group  nodes  influence  mean_influence  share_of_nodes
    0     y      2          4             2.0            0.67
    1     x      1          3             3.0            0.33
    """
    if "group" not in nodes:
        raise LinkbenchError("the nodes have no column `group`. Give groups when ranking them.")
    windows = [column for column in ("start", "end") if column in nodes]
    period = nodes.groupby(windows, sort=False).ngroup() if windows else 0
    sent = 0 if arcs is None else nodes["node"].map(arcs["source"].value_counts()).fillna(0)
    groups = nodes.assign(period=period, sent=sent).groupby(["period", *windows, "group"])
    table = groups.agg(nodes=("node", "size"), influence=("influence", "sum"))
    table["mean_influence"] = table["influence"] / table["nodes"]
    table["share_of_nodes"] = table["nodes"] / table["nodes"].groupby("period").transform("sum")
    if arcs is not None:
        table["share_of_arcs"] = groups["sent"].sum() / max(len(arcs), 1)
    table = table.reset_index().sort_values(["period", "influence"], ascending=[True, False])
    return table.drop(columns="period").reset_index(drop=True)


def leaders(nodes: pd.DataFrame, frame: pd.DataFrame | None = None) -> list[Any]:
    """Name those of the ten most influential nodes that stand out from noise.

    Args:
        nodes: What `influence` returns. If it has a column `q`, a node needs q ≤ 0.05.
        frame: What `observations` returns. Where there is no `q`, it is given a quick test.

    Returns:
        The nodes' names, the most influential first. With nothing to test, all ten.

    >>> from linkbench.dependency import activity, observations
    >>> frame = observations("fmri")
    >>> leaders(influence(activity(frame)), frame)[:2]
    ['RAmy', 'LParaCing']
    """
    if "q" in nodes:
        return nodes["node"][nodes["q"] <= LEVEL][:LEADERS].tolist()
    top = nodes["node"][:LEADERS]
    return (top if frame is None else top[stands_out(frame, top.tolist())]).tolist()


def groups_of(nodes: list[Any], groups: Any) -> list[str]:
    """Return the group of each node. Names are matched exactly if they can be, else in any case."""
    with reading_from(groups if isinstance(groups, str | PathLike) else "the groups"):
        exact: dict[str, str] = {}
        for node, group in _pairs(groups, {str(node).casefold() for node in nodes}):
            if group and exact.setdefault(node, group) != group:
                raise LinkbenchError(f"{node} is in both {exact[node]} and {group}. Keep one.")
        folded = {node.casefold(): group for node, group in exact.items()}
        found = [exact.get(str(node)) or folded.get(str(node).casefold()) for node in nodes]
        if not any(found):
            raise LinkbenchError("it names none of the nodes. Give two columns: node, group.")
    if lacking := [node for node, group in zip(nodes, found, strict=True) if not group]:
        log.info(f"In no group: {some(lacking)}.")
    return [group or NO_GROUP for group in found]


def _pairs(groups: Any, nodes: set[str]) -> list[tuple[str, str]]:
    """Pair the column that names most nodes with the one headed group, or the least varied."""
    if isinstance(groups, Mapping | pd.Series):
        return [(str(node), str(group)) for node, group in groups.items()]
    if isinstance(groups, pd.DataFrame):
        cells = groups.fillna("").astype(str).to_numpy()
    else:
        table = table_at(groups)
        cells = table.from_row(title_rows(table)).cells
    if cells.shape[1] < 2:
        raise LinkbenchError("it needs two columns: node, group.")
    columns = [list(column) for column in cells.T]
    names = max(columns, key=lambda column: len(nodes & {cell.casefold() for cell in column}))
    others = [column for column in columns if column is not names]
    headed = [x for x in others if x[0].casefold() in ("group", "sector")]
    return list(zip(names, min(headed or others, key=lambda x: len(set(x))), strict=True))
