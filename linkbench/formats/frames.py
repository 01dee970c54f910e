"""DataFrames: an edge list, or an adjacency matrix with names on both axes."""

from dataclasses import replace

import numpy as np
import pandas as pd

from linkbench.formats.edgelist import read_edge_list
from linkbench.formats.matrix import from_labelled
from linkbench.formats.table import Table
from linkbench.listing import Listing, Reading


def frame_table(frame: pd.DataFrame) -> Table:
    """The frame as text under its column names. Its first row counts as line 2, as in a file."""
    cells = frame.astype(object).where(frame.notna(), "").astype(str).to_numpy(dtype=object)
    header = np.array([str(name) for name in frame.columns], dtype=object)
    return Table(np.vstack([header, cells]), np.arange(1, len(frame) + 2))


def from_frame(frame: pd.DataFrame, reading: Reading) -> Listing:
    """The frame's links. Its nodes keep their own types: 7 stays a number."""
    numeric = all(dtype.kind in "biuf" for dtype in frame.dtypes)
    if numeric and len(frame) > 2 and set(frame.index) == set(frame.columns):
        return from_labelled(frame.to_numpy(dtype=float), list(frame.index), list(frame.columns))
    if frame.empty:
        return Listing([], [])
    table = frame_table(frame)
    listing = read_edge_list(table, replace(reading, header=True))
    original = dict(zip(table.cells[1:].ravel(), frame.to_numpy(dtype=object).ravel(), strict=True))
    listing.sources = [original[name] for name in listing.sources]
    listing.targets = [original[name] for name in listing.targets]
    listing.typed = False
    return listing
