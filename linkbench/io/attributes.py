"""Tables of node attributes: a row for each node, and numbers or categories in the columns."""

from collections.abc import Hashable
from dataclasses import replace
from os import PathLike
from pathlib import Path

import numpy as np
import pandas as pd

from linkbench.graph.network import Network
from linkbench.io import values
from linkbench.io.cleaning import order_by_name, with_nodes
from linkbench.io.columns import is_node_heading
from linkbench.io.header import title_rows
from linkbench.io.names import name_text, node_indices
from linkbench.io.options import Reading
from linkbench.io.source import open_source, reading_from
from linkbench.io.spellings import check_unspoiled
from linkbench.io.table import Table, read_table
from linkbench.support.errors import LinkbenchError, counted, some

# Among numbers these are gaps, but among categories they are answers: a strand of DNA, no wings.
_CATEGORIES = {"-", "none"}


def with_attributes(network: Network, reading: Reading) -> Network:
    """Give a network the table that `reading.attributes` names or holds, if there is one.

    A name that has no link becomes a node without links, and a node that has no row gets gaps.
    """
    if (source := reading.attributes) is None:
        return network
    if not isinstance(source, pd.DataFrame | str | PathLike):
        raise LinkbenchError(f"attributes come from a file or a DataFrame, not a {type(source)}.")
    with reading_from("the attributes" if isinstance(source, pd.DataFrame) else source):
        if isinstance(source, pd.DataFrame):
            frame = _from_frame(source, network, reading)
        else:
            frame = _from_table(read_table(open_source(Path(source))), network, reading)
        frame = _checked(frame, reading)
        return _attached(network, frame, reading)


def _from_frame(frame: pd.DataFrame, network: Network, reading: Reading) -> pd.DataFrame:
    """The names may be in the index or in the first column."""
    if frame.empty:
        raise LinkbenchError("the table is empty.")
    headings = [str(frame.index.name or ""), str(frame.columns[0])]
    candidates = [frame.index.to_numpy(object), frame.iloc[:, 0].to_numpy(object)]
    key = _name_column(headings, candidates, network, reading)
    frame = frame.iloc[:, key:].set_axis(pd.Index(candidates[key], object, tupleize_cols=False))
    kinds = {name: float if x.kind in "biuf" else "category" for name, x in frame.dtypes.items()}
    return frame.astype(kinds).rename(columns=str)


def _from_table(table: Table, network: Network, reading: Reading) -> pd.DataFrame:
    if table.width < 2:
        raise LinkbenchError("the table needs a column of names, and attributes beside it.")
    table = table.from_row(title_rows(table)).with_corner()
    header = list(table.cells[0])
    if node_indices(network, header[:1], reading)[0] >= 0 and not is_node_heading(header[0]):
        header = [f"column {at + 1}" for at in range(table.width)]
    else:
        table = table.part(slice(1, None))
    key = _name_column(header[:2], list(table.cells.T[:2]), network, reading)
    if (unnamed := table.cells[:, key] == "").any():
        raise LinkbenchError(f"line {table.lines[unnamed][0]}: this row has no name.")
    check_unspoiled(table.cells[:, key], table.addresses, keep=reading.spellings == "keep")
    columns = [_typed(codes, table, reading) for codes in table.codes.T[key + 1 :].copy()]
    frame = pd.DataFrame(dict(enumerate(columns)), pd.Index(table.cells[:, key], object))
    names = [name or f"column {at + 1}" for at, name in enumerate(header)]
    return frame.set_axis(names[key + 1 :], axis="columns")


def _name_column(
    headings: list[str], columns: list[np.ndarray], network: Network, reading: Reading
) -> int:
    """0 if the first of two columns has the names, or 1 if that one only numbers the rows."""
    named = [len(set(node_indices(network, x, reading).tolist()) - {-1}) for x in columns]
    key = 0
    if not headings[0] and named[1]:
        key = int(named[1] > named[0] or is_node_heading(headings[1]))
    if not named[key]:
        raise LinkbenchError(
            f"the first column ({some(columns[0], 3)}) names none of the network's nodes "
            f"({some(network.nodes, 3)}). Put the nodes' names in the first column."
        )
    return key


def _typed(column: np.ndarray, table: Table, reading: Reading) -> np.ndarray | pd.Categorical:
    """A column as numbers if it has no other text, and else as categories."""
    codes, used = pd.factorize(column)
    words = table.words[used]
    if not any(map(values.is_text, words)):
        return values.coded_numbers(codes, words, table.lines, table.separator, reading.decimal)
    kept = [x if x.casefold() in _CATEGORIES or not values.is_missing(x) else None for x in words]
    return pd.Categorical(kept)[codes]


def _checked(frame: pd.DataFrame, reading: Reading) -> pd.DataFrame:
    """The table without the nodes that were excluded."""
    if not frame.shape[1]:
        raise LinkbenchError("the table has names, and no attributes beside them.")
    if frame.index.hasnans:
        raise LinkbenchError("a row has NaN or None for a name. Name it, or drop it.")
    if frame.columns.has_duplicates:
        twice = frame.columns[frame.columns.duplicated()][0]
        raise LinkbenchError(f"two columns are called '{twice}'. Rename one.")
    numeric = frame.select_dtypes(float)
    if (infinite := np.isinf(numeric.to_numpy())).any():
        row, column = np.argwhere(infinite)[0]
        raise LinkbenchError(
            f"the '{numeric.columns[column]}' of {frame.index[row]} is infinite. "
            "Correct it, or leave it empty."
        )
    excluded = {str(name) for name in reading.exclude}
    return frame.loc[[name_text(name) not in excluded for name in frame.index]]


def _attached(network: Network, frame: pd.DataFrame, reading: Reading) -> Network:
    found = node_indices(network, frame.index, reading)
    numbered = all(isinstance(node, int) for node in network.nodes)
    names = [
        network.nodes[at] if at >= 0 else _like_nodes(name, network, numbered)
        for at, name in zip(found, frame.index, strict=True)
    ]
    frame = frame.set_axis(pd.Index(names, object, tupleize_cols=False))
    if frame.index.has_duplicates:
        twice = frame.index[frame.index.duplicated()][0]
        raise LinkbenchError(f"'{twice}' has more than one row. Keep one.")
    new, side = found < 0, np.zeros(len(frame))
    notes = [f"{counted(frame.shape[1], 'attribute')} of the nodes"]
    if mixed := [
        name for name, column in frame.select_dtypes("category").items() if _is_mixed(column)
    ]:
        notes.append(f"taken as categories, for some text among their numbers: {some(mixed)}")
    if network.left is not None and new.any():
        side = _sides(frame, found, network.left)
        if (unknown := new & (side == 0)).any():
            notes.append(
                f"left out {counted(unknown.sum(), 'name')} with no link, as nothing shows the "
                f"side ({some(frame.index[unknown], 3)})"
            )
        new &= ~unknown
    notes[0] += (
        f" ({counted(new.sum(), 'node')} added without links, "
        f"{counted(network.n - (found >= 0).sum(), 'node')} without a row)"
    )
    if new.any():
        network = _with_more_nodes(network, list(frame.index[new]), side[new] > 0)
    rows = frame.reindex(pd.Index(network.nodes, object, tupleize_cols=False))
    return replace(network, attributes=rows, notes=(*network.notes, *notes))


def _is_mixed(column: pd.Series) -> bool:
    """Whether most of a column's categories are numbers, as if '12 g' were a slip."""
    kinds = column.cat.categories
    return len(kinds) > sum(values.is_number(str(kind)) for kind in kinds) > len(kinds) / 2


def _like_nodes(name: Hashable, network: Network, numbered: bool) -> Hashable:
    """A new name as a number or as text, whichever the network's nodes are."""
    text = name_text(name)
    if numbered and text.isdecimal() and len(text) < 40 and str(int(text)) == text:
        return int(text)
    return text if isinstance(network.nodes[0], str) else name


def _sides(frame: pd.DataFrame, found: np.ndarray, left: np.ndarray) -> np.ndarray:
    """Each row's side: 1 for the left, -1 for the right, and 0 if nothing shows it.

    A table of one side's nodes is all of that side. Otherwise a column shows the side if the two
    sides have no value of it in common, or only one side has it filled in. Columns must agree.
    """
    known = found >= 0
    on_left, on_right = known & left[found], known & ~left[found]
    if not on_left.any() or not on_right.any():
        return np.full(len(frame), 1 if on_left.any() else -1)
    votes = np.zeros((2, len(frame)), bool)
    for _, column in frame.items():
        discrete = column.dtype != float or column.nunique() <= 2
        for marks in [column.isna().to_numpy(), *([pd.factorize(column)[0]] * discrete)]:
            if not np.isin(marks[on_left], marks[on_right]).any():
                votes |= [np.isin(marks, marks[on_left]), np.isin(marks, marks[on_right])]
    return votes[0].astype(int) - votes[1]


def _with_more_nodes(network: Network, new: list[Hashable], on_left: np.ndarray) -> Network:
    nodes = [*network.nodes, *new]
    order = order_by_name(nodes)
    old, added = np.split(np.argsort(order), [network.n])
    network = with_nodes(network, [nodes[at] for at in order], old)
    if network.left is not None:
        network.left[added] = on_left
    return network
