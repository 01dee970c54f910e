"""DataFrames. One is judged as the table that `to_csv` would write, and keeps its nodes' types."""

from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from linkbench.io.columns import names_both_ends
from linkbench.io.formats.edge_columns import choose_columns, other_columns
from linkbench.io.formats.edge_list import links_of
from linkbench.io.formats.matrix import from_matrix
from linkbench.io.formats.matrix_table import from_matrix_table
from linkbench.io.formats.neighbours import from_neighbour_table
from linkbench.io.layout import judge
from linkbench.io.listing import Listing, listing_of, objects
from linkbench.io.options import Reading
from linkbench.io.table import Table

_ENOUGH_ROWS = 5000  # to judge a narrow frame by


def from_frame(frame: pd.DataFrame, reading: Reading) -> Listing:
    """List the links of a DataFrame in any layout. The node 7 stays a number, and '7' text."""
    if frame.empty:
        return listing_of([], [])
    header = [str(name) for name in frame]
    numeric = all(dtype.kind in "biuf" for dtype in frame.dtypes)
    square = numeric and len(frame) == len(header) > 2 and set(frame.index) == set(frame.columns)
    if square and reading.layout in (None, "matrix"):
        entries = frame.to_numpy(float, na_value=np.nan)
        return from_matrix(entries, reading, list(frame.index), list(frame.columns))

    named, headed = names_both_ends(header[:200]), replace(reading, header=True)
    plain = len(header) < 3 or (named and len(header) < 20)
    table = _as_text(frame.iloc[:_ENOUGH_ROWS] if plain else frame, "")
    numbered = len(header) < 3 and frame.index.dtype.kind in "iu"
    layout = "edges" if numbered and not reading.layout else judge(table, headed, named)
    if layout == "matrix":
        listing = from_matrix_table(_as_text(frame, "NA"), headed)
        return _with_types(listing, [*frame.columns, *frame.index])
    if layout == "neighbours":
        table = _as_text(frame, "").part(columns=slice(1, None))
        listing = from_neighbour_table(table, headed, named)
        return _with_types(listing, list(pd.unique(frame.to_numpy(object).ravel())))

    columns = choose_columns(header, table.part(slice(1, None), slice(1, None)), reading)
    about = Table(
        np.empty((0, 0), object), np.arange(1, len(frame) + 1), notes=["a table of links"]
    )
    listing = links_of(header, columns, partial(_compact, frame), about, reading)
    others = other_columns(header, columns, len(header))
    listing.other_columns = {name: frame.iloc[:, at] for name, at in others}
    return listing


def _compact(frame: pd.DataFrame, columns: list[int]) -> tuple[np.ndarray, np.ndarray]:
    """Some columns as indices in their distinct values, where a gap is '' and 7 is also '7'."""
    parts = [frame.iloc[:, at] for at in columns]
    plain = all(
        x.dtype == parts[0].dtype and x.dtype.kind in "biuf" and not x.hasnans for x in parts
    )
    codes, found = pd.factorize(
        np.concatenate([x.to_numpy(None if plain else object) for x in parts])
    )
    if (codes < 0).any():
        found = objects([*found, ""])
    if not plain and len(set(map(type, found))) > 1:
        same, _ = pd.factorize(objects(map(str, found)))
        codes, found = same[codes], found[np.unique(same, return_index=True)[1]]
    return (codes % len(found)).reshape(len(columns), -1).T, found


def _as_text(frame: pd.DataFrame, gap: str) -> Table:
    """The frame under its header and beside its index."""
    cells = np.empty((len(frame) + 1, frame.shape[1] + 1), object)
    cells[0] = ["", *map(_text, frame.columns)]
    for at, column in enumerate([frame.index.to_flat_index(), *(x for _, x in frame.items())]):
        codes, found = pd.factorize(column)
        cells[1:, at] = objects([*map(_text, found.tolist()), gap])[codes]
    return Table(cells, np.arange(len(cells)))


def _text(value: object) -> str:
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def _with_types(listing: Listing, values: list) -> Listing:
    typed = {_text(value): value for value in values}
    listing.nodes, listing.typed = objects(typed.get(x, x) for x in listing.nodes), False
    return listing
