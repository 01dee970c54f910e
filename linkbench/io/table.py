"""Delimited text and spreadsheets as a grid of text cells, with the line of each row."""

import re
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from linkbench.io.cells import Cells, gather, split_quickly
from linkbench.io.comments import comment_rows
from linkbench.io.delimited import Rows, prepared, split_rows
from linkbench.io.source import Source
from linkbench.io.workbook import read_sheet
from linkbench.support.errors import LinkbenchError, counted, suggestion
from linkbench.support.markup import unmarked

_MAX_PADDING = 10**7
_SAMPLE_CELLS = 50_000
_Part = slice | np.ndarray | list[int]


@dataclass(frozen=True)
class Table:
    """Cells as stripped text, '' where empty. Empty rows and columns are gone."""

    cells: np.ndarray
    lines: np.ndarray
    separator: str = ""  # '' for a spreadsheet
    comments: list[tuple[int, str]] = field(default_factory=list)  # with their lines
    notes: list[str] = field(default_factory=list)
    quoted: frozenset[str] = frozenset()  # first cells such as "#fox" or "" that were in quotes
    addresses: Mapping[str, str] = field(default_factory=dict)  # of a sheet's errors and dates

    @property
    def width(self) -> int:
        return self.cells.shape[1]

    @cached_property
    def _coded(self) -> tuple[np.ndarray, np.ndarray]:
        codes, words = pd.factorize(np.concatenate([np.array([""], object), self.cells.ravel()]))
        return codes[1:].reshape(self.cells.shape), words

    @property
    def codes(self) -> np.ndarray:
        """Each cell's index in `words`, 0 if it is empty. Whole columns compare quickly so."""
        return self._coded[0]

    @property
    def words(self) -> np.ndarray:
        """The distinct texts, among them those of cells that were left out."""
        return self._coded[1]

    def with_codes(self, codes: np.ndarray, words: np.ndarray, **changes: Any) -> Self:
        """The table with other cells, given as indices in `words`, whose first is ''."""
        if "cells" not in changes:
            changes["cells"] = words[codes]
        table = replace(self, **changes)
        vars(table)["_coded"] = codes, words
        return table

    def part(self, rows: _Part = slice(None), columns: _Part = slice(None)) -> Self:
        """Some of the rows and columns."""
        cells, codes = (grid[rows][:, columns] for grid in (self.cells, self.codes))
        return self.with_codes(codes, self.words, cells=cells, lines=self.lines[rows])

    def rows(self, chosen: slice | np.ndarray) -> Self:
        """Some of the rows, without the columns that they leave empty."""
        used = np.asarray(self.codes[chosen].any(axis=0))
        return self.part(chosen, slice(None) if used.all() else used)

    def noting(self, *notes: str) -> Self:
        """The table with more notes."""
        return self.with_codes(*self._coded, cells=self.cells, notes=[*self.notes, *notes])

    def from_row(self, start: int) -> Self:
        """The table without the title above a row, and a note that it was skipped."""
        if not start:
            return self
        note = f"skipped {counted(start, 'title row')} ('{' '.join(self.cells[0]).strip()}')"
        return self.rows(slice(start, None)).noting(note)

    def with_corner(self) -> Self:
        """The table with its first row moved right if, as R writes it, it lacks a corner cell."""
        codes = self.codes
        if len(codes) < 2 or codes[0, -1] or not codes[0, :-1].all() or not codes[1:, -1].all():
            return self
        if distinct(codes[1:, 0]) < len(codes) - 1:
            return self
        return self.with_codes(np.vstack([np.roll(codes[0], 1), codes[1:]]), self.words)

    def sample(self) -> Self:
        """The whole of a small table. Of a large one, its top and rows from all over it."""
        rows, half = len(self.cells), max(15, _SAMPLE_CELLS // (2 * self.width + 1))
        if rows <= 2 * half:
            return self
        return self.part(np.r_[:half, np.linspace(half, rows - 1, half).astype(int)])

    def compact(self, columns: _Part = slice(None)) -> tuple[np.ndarray, np.ndarray]:
        """Some columns as indices, and the distinct texts in them that the indices refer to."""
        codes = self.codes[:, columns]
        used = np.zeros(len(self.words), bool)
        used[codes] = True
        return (np.cumsum(used, dtype=np.int32) - 1)[codes], self.words[used]

    def apply(self, function: Callable[[str], Any], dtype: Any = bool) -> np.ndarray:
        """A function's value for every cell. It is called once for each distinct text."""
        codes, words = self.compact()
        return np.fromiter(map(function, words), dtype, len(words))[codes]


def distinct(codes: np.ndarray) -> int:
    """How many different texts some cells have, the empty one apart."""
    return int(np.count_nonzero(np.bincount(codes.ravel())[1:]))


def read_table(source: Source, sheet: str | None = None) -> Table:
    """Split a text file or one sheet of a workbook into cells."""
    if source.is_workbook:
        name, rows, addresses = read_sheet(source.data, sheet)
        return _without_comments(
            _grid(gather(rows), notes=[f"sheet '{name}'"], addresses=addresses)
        )
    if sheet is not None:
        raise LinkbenchError(f"this is not a workbook, so it has no sheet '{sheet}'.")
    return from_text(source.text())


def from_text(text: str, reshape: Callable[[Rows], Rows] | None = None) -> Table:
    """Split delimited text into cells. `reshape` may alter the rows before they form a grid."""
    text, separator, comments = prepared(unicodedata.normalize("NFC", text))
    rows = split_rows(text, separator)
    cells = gather(reshape(rows)) if reshape else split_quickly(text, separator) or gather(rows)
    quoted = frozenset(re.findall(r'\n"([#%][^"\n]*|)"(?!")', "\n" + text) if '"' in text else ())
    table = _grid(cells, separator=separator, comments=comments, quoted=quoted)
    return _without_comments(table)


def column_place(choice: str | int, header: Sequence[str], width: int) -> int:
    """The column that a user means by a name, in any case, or by a number from 1."""
    text = str(choice).strip()
    for same in (str, str.casefold):
        if matches := [at for at, name in enumerate(header) if same(name) == same(text)]:
            return matches[0]
    if text.isdecimal() and 1 <= int(text) <= width:
        return int(text) - 1
    cure = suggestion(text, header) if len(header) else f"Give a number from 1 to {width}."
    raise LinkbenchError(f"there is no column '{text}'. {cure}")


def _grid(cells: Cells, **fields: Any) -> Table:
    """Strip the cells, drop the empty rows and columns, and pad the short rows."""
    stripped = (word.replace("\N{NO-BREAK SPACE}", " ").strip() for word in cells.words)
    words = [unmarked(word) if "'" in word else word for word in stripped]
    flat, texts, lengths, lines = cells.codes, np.array(words, object), cells.sizes, cells.lines
    if len(set(words)) < len(words):
        merged, texts = pd.factorize(texts)
        flat = merged.astype(np.int32)[flat]
    filled = np.zeros(len(lengths), bool)
    filled[np.repeat(np.arange(len(lengths), dtype=np.int32), lengths)[flat > 0]] = True
    flat, lengths, lines = flat[np.repeat(filled, lengths)], lengths[filled], lines[filled]
    width = lengths.max(initial=0)
    if len(lengths) * width > 4 * len(flat) + _MAX_PADDING:
        raise LinkbenchError(
            f"line {lines[lengths.argmax()]} is far longer than the others. If each row lists a "
            "node and its neighbours, say --layout neighbours."
        )
    codes = np.zeros((len(lengths), width), np.int32)
    codes[np.arange(width) < lengths[:, None]] = flat
    if not (used := codes.any(axis=0)).all():
        codes = codes[:, used]
    return Table(np.empty((0, 0), object), lines, **fields).with_codes(codes, texts)


def _without_comments(table: Table) -> Table:
    """Take out the rows that begin with # or % and cannot be data, and count all comments."""
    if table.width:
        marked = table.part(columns=slice(1)).apply(
            lambda x: x.startswith(("#", "%", "// ", "```")) and x not in table.quoted
        )[:, 0]
        if marked.any() and (gone := comment_rows(table, marked)).any():
            texts = [table.separator.join(filter(None, row)) for row in table.cells[gone]]
            comments = sorted([*table.comments, *zip(table.lines[gone], texts, strict=True)])
            table = table.rows(~gone)
            table = table.with_codes(table.codes, table.words, comments=comments)
    count = len(table.comments)
    return table.noting(f"skipped {counted(count, 'comment line')}") if count else table
