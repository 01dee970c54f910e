"""Tell the columns that label a table's rows, by time or by subject, from its variables."""

import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import islice

import numpy as np
import pandas as pd

from linkbench.io import values
from linkbench.io.series_cells import TOP_ROWS, Cells
from linkbench.support.errors import LinkbenchError

FEWEST_ROWS = 4  # with three rows every partial correlation is ±1
_TIME_NAME = re.compile(
    r"date(time)?|time([ _]?(stamp|point|step))?( ?[(\[].*)?|year|month|week|day|period|step"
    r"|frame|scan",
    re.IGNORECASE,
)
_COUNTER_NAME = re.compile(
    r"|unnamed: 0|#|no\.?|id|row|obs(ervation)?|(sample|subject)[ _]?(id)?", re.IGNORECASE
)
SUBJECT_NAME = re.compile(
    r"(sub(j(ect)?)?|participant|patient|person|animal|cond(ition)?|group|diagnosis|treatment"
    r"|cohort|session|run)([ _.]?(id|no|number))?|id",
    re.IGNORECASE,
)
_MIDNIGHT = r"[ T]0?0:00(:00)?(\.0+)? ?(Z|UTC|[-+]\d\d:?\d\d)?$"


def column_kinds(cells: Cells) -> list[str]:
    """Call each column 'date', 'time', 'label', 'text' or 'number'.

    The first three label the rows. A 'time' is a number or text that orders them, such as a scan.
    """
    top, names = cells.frame.iloc[:TOP_ROWS].to_numpy(object), cells.names
    kinds: list[str] = []
    for at, name in enumerate(names):
        kind = _content(top[:, at])
        in_index = at >= len(names) - cells.index_columns
        early = at < 3 or in_index
        if (
            kind != "date"
            and _TIME_NAME.fullmatch(name)
            and (early or _follows_labels(kinds, names))
        ):
            kind = "time"
        elif kind != "date" and (in_index or (early and _is_counter(name, top[:, at], at))):
            kind = "label"
        elif kind == "number" and _follows_labels(kinds, names):
            kind = "time" if _counts_rows(cells, at) else kind
        elif kind == "text" and at == 0 and cells.frame.iloc[:, 0].is_unique:
            kind = "label"
        kinds.append(kind)
    return kinds


def row_times(cells: Cells, at: int) -> tuple[pd.Series, np.ndarray | LinkbenchError]:
    """Return a column's labels, and either their order in time or why that cannot be told."""
    labels = cells.frame.iloc[:, at]
    codes, distinct = pd.factorize(labels, use_na_sentinel=False)
    text = pd.Series([str(x) for x in distinct], dtype=object)
    if (days := text.str.replace(_MIDNIGHT, "", regex=True)).ne(text).all():
        text = days  # so that exchanges in different time zones share their days
        if cells.from_file:
            labels = pd.Series(text.to_numpy()[codes], labels.index, name=labels.name)
    lines = labels.index.to_numpy()[np.unique(codes, return_index=True)[1]]
    try:
        return labels, values.moments(text.to_numpy(), lines)[codes]
    except LinkbenchError as error:
        return labels, error


def check_no_totals(cells: Cells, at: int) -> None:
    """Refuse a row of sums or means, by its label."""
    column = cells.frame.iloc[:, at]
    for cell in column.unique():
        if isinstance(cell, str) and values.is_total(cell):
            row = int(column.isin([cell]).argmax())
            raise LinkbenchError(
                f"{cells.place(row)}: '{cell}' is not an observation. Remove the row."
            )


def named_divisions(cells: Cells, kinds: list[str], places: Sequence[int]) -> list[int]:
    """Return those of the columns that divide the rows, judged by their names or their text."""
    names = cells.names
    suspects = (at for at in places if kinds[at] == "text" or SUBJECT_NAME.fullmatch(names[at]))
    most = len(cells.frame) / FEWEST_ROWS
    return [at for at in suspects if 1 < cells.frame.iloc[:, at].nunique() <= most]


def coded_divisions(block: np.ndarray) -> np.ndarray:
    """Return the columns of numbers that look like codes: whole, and the same in long runs of rows.

    If most columns look so, they are measurements of states, and none is returned.
    """
    changes = block[1:] != block[:-1]
    coded = np.flatnonzero(changes.any(axis=0) & (changes.sum(axis=0) < len(block) / FEWEST_ROWS))
    runs = (np.diff([-1, *np.flatnonzero(changes[:, at]), len(changes)]) for at in coded)
    steady = np.array([run.min() >= FEWEST_ROWS for run in runs], dtype=bool)
    coded = coded[steady & (np.trunc(block[:, coded]) == block[:, coded]).all(axis=0)]
    return coded if len(coded) <= block.shape[1] / 2 else coded[:0]


def _content(top: np.ndarray) -> str:
    """Whether a column's first cells are dates, numbers or text."""
    present = (x for x in top if not (x is pd.NA or values.is_missing(str(x))))
    sample = [str(x) for x in islice(present, 5)]
    if sum(map(values.is_date, sample)) > len(sample) / 2:
        return "date"
    return "number" if not sample or any(map(values.is_number, sample)) else "text"


def _is_counter(name: str, top: np.ndarray, at: int) -> bool:
    """Whether a column is named as a row counter. An 'index' with fractions is a market's."""
    if name.casefold() == "index":
        return not any(re.fullmatch(r".*\d[.,]\d*[1-9]\d*(e.*)?", str(x)) for x in top)
    return bool(_COUNTER_NAME.fullmatch(name)) and (bool(name) or at == 0)


def _follows_labels(kinds: list[str], names: list[str]) -> bool:
    """Whether no variable comes before this column, as in subject, group, sex, scan."""
    return all(
        k != "number" or SUBJECT_NAME.fullmatch(x) for k, x in zip(kinds, names, strict=False)
    )


def _counts_rows(cells: Cells, at: int) -> bool:
    """Whether a column of numbers rises evenly, perhaps starting again, or reads 20240131."""
    with suppress(LinkbenchError):
        column = cells.numbers(cells.frame.iloc[:, [at]])[:, 0]
        if len(column) >= 5 and np.isfinite(column).all():
            dates = ((column > 19e6) & (column < 21e6) & (column % 1 == 0)).all()
            steps = np.diff(column)[column[1:] != column[0]]
            even = len(steps) >= 0.75 * (len(column) - 1) and steps[0] != 0
            return bool(dates or (even and np.allclose(steps, steps[0], rtol=1e-6, atol=0)))
    return False
