"""Find the header of a table of observations, and hold files and DataFrames in one form."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from linkbench.io import values
from linkbench.io.table import Table
from linkbench.support.errors import LinkbenchError, counted, some

TOP_ROWS, _SAMPLE_COLUMNS = 30, 200


@dataclass(frozen=True)
class Cells:
    """A table whose columns have names but no roles yet."""

    frame: pd.DataFrame  # a file's is text, indexed by line; two header rows make names of pairs
    numbers: Callable[[pd.DataFrame], np.ndarray]  # converts some of the frame's columns
    from_file: bool
    index_columns: int = 0  # how many columns at the right were a DataFrame's index
    notes: list[str] = field(default_factory=list)

    @property
    def names(self) -> list[str]:
        return [str(name) for name in self.frame.columns]

    def place(self, row: int) -> str:
        """Name a row for a message."""
        return f"{'line' if self.from_file else 'row'} {self.frame.index[row]}"


def file_cells(table: Table, header: bool | None, decimal: str | None) -> Cells:
    """Take a file's cells from under its header. Titles and rows of units are skipped."""
    if not table.cells.size:
        raise LinkbenchError("the table is empty.")
    names, table, rows, notes = _names_and_rows(table, header)

    def numbers(block: pd.DataFrame) -> np.ndarray:
        try:
            return values.numbers(block.to_numpy(), table.lines[rows], table.separator, decimal)
        except LinkbenchError as error:
            if text := [name for name, cells in block.items() if not values.all_numbers(cells)]:
                cure = "Or leave out the columns that are not all numbers, with --exclude"
                raise LinkbenchError(f"{error} {cure}: {some(text)}.") from None
            raise

    columns = pd.Index(names, dtype=object, tupleize_cols=False)
    frame = pd.DataFrame(table.cells[rows], table.lines[rows], columns, object, copy=False)
    return Cells(frame, numbers, True, notes=notes)


def frame_cells(frame: pd.DataFrame) -> Cells:
    """Take a DataFrame's cells. An index of dates, or one with a name, joins the columns."""
    index, frame = frame.index, frame.set_axis(frame.columns.to_flat_index(), axis=1)
    if not (any(index.names) or index.nlevels > 1 or isinstance(index, pd.DatetimeIndex)):
        return Cells(frame, _frame_numbers, False)
    names = [name or "the index" for name in index.names]
    levels = index.set_names(range(index.nlevels)).to_frame(index=False).set_axis(names, axis=1)
    frame = pd.concat([frame.reset_index(drop=True), levels], axis=1)
    frame = frame.set_axis(index) if index.nlevels == 1 else frame
    return Cells(frame, _frame_numbers, False, index.nlevels)


def _frame_numbers(block: pd.DataFrame) -> np.ndarray:
    block = block.infer_objects()
    if text := [name for name, dtype in block.dtypes.items() if dtype.kind not in "biuf"]:
        raise LinkbenchError(
            f"these columns are not numbers: {some(text)}. Convert or exclude them."
        )
    return block.to_numpy(float, na_value=np.nan)


def _names_and_rows(table: Table, header: bool | None) -> tuple[list, Table, np.ndarray, list[str]]:
    """Return the names, the table from its header on, a mask of its data rows, and notes."""
    full = np.flatnonzero((table.cells[:TOP_ROWS] != "").sum(axis=1) > table.width / 2)
    first = _first_data_row(table, full)
    if header is None:
        header = first > full[0] if len(full) else True
        header = header or _numbers_the_columns(table.cells[first])
    if not header:
        table = table.from_row(first)
        notes = [*table.notes, "no header: the columns are numbered from 1"]
        return [str(at + 1) for at in range(table.width)], table, table.lines > 0, notes

    above = [int(at) for at in full if at < first] or [first]
    # Of several rows of headings, the names are in the first that repeats itself least.
    start = max(above, key=lambda at: len(set(table.cells[at]) - {""} | {table.cells[at, 0]}))
    upper = _upper_of_two_headers(table, start, above)
    end = above[-1] + 1
    while end < first and not any(_is_value(cell) for cell in table.cells[end]):
        end += 1  # such as the row that only names the index, as pandas writes it
    if upper is None:
        table = table.from_row(start).with_corner()
        names, headings, note = list(table.cells[0]), 1, f"line {table.lines[0]} is a header"
    else:
        table, start, headings = table.from_row(upper), upper, 2
        names, note = (
            _paired(table.cells, 0),
            f"lines {' and '.join(map(str, table.lines[:2]))} are headers",
        )
    rows = np.arange(len(table.cells)) >= end - start
    rows &= (table.cells != table.cells[0]).any(axis=1)  # a header may be repeated further down
    notes = [*table.notes, note]
    last = len(rows)
    while (
        last > end - start + 1
        and (table.cells[last - 1, 1:] == "").all()
        and not _is_value(table.cells[last - 1, 0])
    ):
        last -= 1
    if footer := len(rows) - last:
        rows[last:] = False
        notes.append(f"skipped {counted(footer, 'row')} of text below the data")
    if under := end - start - headings:
        notes.append(f"skipped {counted(under, 'row')} of text above the data")
    return names, table, rows, notes


def _upper_of_two_headers(table: Table, start: int, above: list[int]) -> int | None:
    """Return the upper of two rows that tell the columns apart together, if one row does not."""
    if len(set(table.cells[start, 1:])) < table.width - 1:
        for lower in filter(None, above):
            if len(set(_paired(table.cells, lower - 1)[1:])) == table.width - 1:
                return lower - 1
    return None


def _paired(cells: np.ndarray, upper: int) -> list[tuple[str, str]]:
    """Pair two rows' headings. An empty upper cell continues a merged one."""
    merged = pd.Series(cells[upper]).mask(cells[upper] == "").ffill().fillna("")
    return list(zip(merged, cells[upper + 1], strict=True))


def _first_data_row(table: Table, full: np.ndarray) -> int:
    """Return the first full row with no text in the columns that hold values further down."""
    top = table.cells[: 2 * TOP_ROWS, :_SAMPLE_COLUMNS]
    value = np.vectorize(_is_value, otypes=[bool])(top)
    if not value.any():
        raise LinkbenchError("the table has no numbers.")
    text = ~value & ~np.vectorize(values.is_missing, otypes=[bool])(top)
    lower = slice(len(top) // 2, None)
    numeric = value[lower].sum(axis=0) > text[lower].sum(axis=0)
    for at in full:
        if value[at].any() and (
            not text[at, numeric].any() or (at > full[0] and value[at].mean() > 0.5)
        ):
            return int(at)
    return int(full[0]) + 1 if len(full) and len(top) > full[0] + 1 else 0


def _is_value(cell: str) -> bool:
    return values.is_number(cell) or values.is_date(cell)


def _numbers_the_columns(row: np.ndarray) -> bool:
    """Whether a row reads 0, 1, 2, ... or 1, 2, 3, ..., or is ids after an empty corner."""
    cells = list(row[1:] if not row[0] else row)
    counting = any(cells == [str(at + first) for at in range(len(cells))] for first in (0, 1))
    return counting or (
        not row[0] and all(map(str.isdecimal, cells)) and len(set(cells)) == len(cells)
    )
