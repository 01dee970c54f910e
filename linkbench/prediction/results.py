"""The pairs that `predict` lists, and the files that it writes of them."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd

from linkbench.graph.network import Network
from linkbench.graph.pairs import pairs_of
from linkbench.io.writers import check_table_name, write_table
from linkbench.methods.models import Model


@dataclass(frozen=True, eq=False)
class Listed:
    table: pd.DataFrame  # source, target, score, and perhaps more
    pairs: np.ndarray  # each row's node indices, in the table's order; -1 for an unknown name
    new: np.ndarray  # a mask of the rows that are candidates
    model: Model | None = None  # that scored them, if one did

    @classmethod
    def of(cls, network: Network, pairs: np.ndarray, scores: np.ndarray) -> Self:
        names = network.names[pairs]
        table = pd.DataFrame({"source": names[:, 0], "target": names[:, 1], "score": scores})
        return cls(table.infer_objects(), pairs, np.ones(len(pairs), dtype=bool))


def check_names(out: Path | None, plot: Path | None) -> None:
    """Refuse a file name whose ending promises a format that is not written."""
    if out and not _is_graphml(out):
        check_table_name(out)
    if plot:
        from linkbench.support.drawing import plot_kind

        plot_kind(plot)


def write(network: Network, listed: Listed, out: Path | None, plot: Path | None) -> None:
    if out and _is_graphml(out):
        from linkbench.io.graphml_writer import write_graphml

        write_graphml(_node_table(network), _edge_table(network, listed), network.directed, out)
    elif out:
        write_table(listed.table, out)
    if plot:
        from linkbench.prediction.picture import draw

        draw(network, listed.pairs[_scored_rows(network, listed)], plot)


def _is_graphml(path: Path) -> bool:
    return path.suffix.lower() == ".graphml"


def _scored_rows(network: Network, listed: Listed) -> np.ndarray:
    """The first row of each pair that has a score, in the table's order."""
    rows = np.flatnonzero(listed.table["score"].notna())
    return rows[np.sort(np.unique(network.keys(listed.pairs[rows]), return_index=True)[1])]


def _node_table(network: Network) -> pd.DataFrame:
    nodes = pd.DataFrame({"node": network.names})
    if network.left is not None:
        nodes["bipartite"] = (~network.left).astype(int)  # as networkx marks the two sides
    if network.attributes is None:
        return nodes
    return nodes.join(network.attributes.reset_index(drop=True), rsuffix=" (attribute)")


def _edge_table(network: Network, listed: Listed) -> pd.DataFrame:
    """The known links and the predicted ones. Those that were listed have the table's columns."""
    rows = _scored_rows(network, listed)
    columns = listed.table.iloc[rows].drop(
        columns=["source", "target", "known", "node"], errors="ignore"
    )
    columns.index = network.keys(listed.pairs[rows])
    keys = np.r_[network.keys(network.links), columns.index[listed.new[rows]]]
    edges = pd.DataFrame(network.names[pairs_of(keys, network.n)], keys, ["source", "target"])
    edges["predicted"] = np.arange(len(keys)) >= network.m
    if network.weights is not None:
        edges["weight"] = pd.Series(network.weights, keys[: network.m])
    return edges.join(columns).reset_index(drop=True)
