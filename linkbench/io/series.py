"""Read a table of observations, wide or long, into a column for each variable."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from linkbench.io import series_labels as labels
from linkbench.io import values
from linkbench.io.series_cells import TOP_ROWS, Cells
from linkbench.io.series_fields import usual_field, with_one_field
from linkbench.io.table import column_place
from linkbench.support.errors import LinkbenchError, some
from linkbench.support.resources import require_memory

_VARIABLE_NAME = re.compile(
    r"(ticker|tic|symbol|code|permno|stock|asset|variable|series|region|roi|node|name)s?([ _]?id)?",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Choice:
    """The columns that a user names, by name or by number from 1."""

    columns: Sequence[str] | None = None
    exclude: Sequence[str] = ()
    control: Sequence[str] = ()
    value: str | None = None
    subject: str | None = None
    condition: str | None = None

    def variables(
        self, names: Sequence[str], unwanted: Sequence[int] = ()
    ) -> tuple[list[int], int]:
        """Return the places of the variables and then the controls, and how many are controls."""
        controls = _places(self.control, names)
        if self.columns is None:
            chosen = [at for at in range(len(names)) if at not in unwanted]
        else:
            chosen = _places(self.columns, names)
        left_out = {*_places(self.exclude, names), *controls}
        chosen = [at for at in chosen if at not in left_out] + controls
        counts = Counter(names[at] for at in chosen)
        if twice := [name for name, count in counts.items() if name and count > 1]:
            raise LinkbenchError(f"more than one column is called {some(twice)}. Rename them.")
        if unnamed := [at + 1 for at in chosen if not names[at]]:
            raise LinkbenchError(
                f"column {unnamed[0]} has no name. Name it, or use --exclude {unnamed[0]}."
            )
        return chosen, len(controls)


@dataclass(frozen=True)
class _Roles:
    """What a table's columns are, by their places."""

    kinds: list[str]  # of every column, as `column_kinds` gives them
    parts: list[int]  # the subject and the condition, where chosen
    marks: list[int]  # the other columns that label the rows
    clock: int | None  # the one among them that orders the rows
    unsaid: list[int]  # the columns that no option names


def read_series(cells: Cells, choice: Choice) -> tuple[pd.DataFrame, int, list[str]]:
    """Convert a table to floats, with a column for each variable and its rows in order of time.

    Returns:
        The frame; how many of its last columns are controls; and notes on the reading. The frame's
        index has the subject and the condition, where chosen, and then each row's time or number.
    """
    if (picked := with_one_field(cells, choice.value)) is not cells:
        cells, choice = picked, replace(choice, value=None)
    roles = _roles(cells, choice)
    suspects = [at for at in roles.unsaid if roles.kinds[at] not in ("date", "time")]
    key = _key_column(cells, roles, suspects)
    if key is not None and (value := _value_column(cells, roles, key, choice)) is not None:
        return _from_long(cells, choice, roles, key, value)
    _check_undivided(cells, labels.named_divisions(cells, roles.kinds, suspects), key, choice)
    if choice.value:
        raise LinkbenchError(
            "--value is for a table with several fields for each variable, and this has none."
        )
    return _from_wide(cells, choice, roles)


def read_matrix(cells: Cells) -> tuple[pd.DataFrame, list[str]]:
    """Convert a table with a row and a column for each variable. Notes come with it."""
    names, frame = cells.names, cells.frame
    marks = [at for at, kind in enumerate(labels.column_kinds(cells)) if kind != "number"]
    if len(names) - len(marks) < len(frame):  # some are variables with names such as 'time'
        marks = [at for at in marks if not (names[at] and _is_numeric(frame.iloc[:, at]))]
    block = frame.iloc[:, Choice().variables(names, marks)[0]]
    index = frame.iloc[:, marks[0]] if marks else block.index
    return pd.DataFrame(cells.numbers(block), index, block.columns), list(cells.notes)


def _roles(cells: Cells, choice: Choice) -> _Roles:
    names, kinds = cells.names, labels.column_kinds(cells)
    parts = _places([x for x in (choice.subject, choice.condition) if x is not None], names)
    if choice.condition is not None and len(parts) < 2:
        raise LinkbenchError("--condition needs --subject, with another column.")
    others = [at for at in range(len(names)) if at not in parts]
    marks = [at for kind in ("date", "time", "label") for at in others if kinds[at] == kind]
    for at in parts:
        _check_filled(cells, at)
    for at in (*parts, *marks[:1]):
        labels.check_no_totals(cells, at)
    clock = marks[0] if marks and kinds[marks[0]] != "label" else None
    said = {str(x).casefold() for x in (*choice.exclude, *choice.control, *(choice.columns or ()))}
    unsaid = [at for at in others if not said & {names[at].casefold(), str(at + 1)}]
    return _Roles(kinds, parts, marks, clock, unsaid)


def _from_wide(cells: Cells, choice: Choice, roles: _Roles) -> tuple[pd.DataFrame, int, list[str]]:
    """Read a table that has a column for each variable."""
    names, notes = cells.names, list(cells.notes)
    chosen, controls = choice.variables(names, [*roles.marks, *roles.parts])
    block = cells.numbers(cells.frame.iloc[:, chosen])
    coded = [chosen[at] for at in labels.coded_divisions(block) if chosen[at] in roles.unsaid]
    _check_undivided(cells, coded, None, choice)
    if aside := [names[at] or "the first column" for at in sorted({*roles.marks} - {*chosen})]:
        notes.append(f"not variables but labels: {some(aside)}")

    order = None
    if roles.clock is not None:
        times, order = _wide_times(cells, roles, roles.clock, notes)
    elif 0 in roles.marks and not _is_numeric(cells.frame.iloc[:, 0]):
        times = cells.frame.iloc[:, 0]
    else:
        times = pd.RangeIndex(1, len(block) + 1) if cells.from_file else cells.frame.index
    frame = pd.DataFrame(
        block, _index(cells, roles, times), cells.frame.columns[chosen], copy=False
    )
    return frame if order is None else frame.iloc[order], controls, notes


def _wide_times(
    cells: Cells, roles: _Roles, clock: int, notes: list[str]
) -> tuple[pd.Series, np.ndarray | None]:
    """Return the rows' times, and their order if it is clear and they are not in it already."""
    name, dated = cells.names[clock], roles.kinds[clock] == "date"
    all_times = [at for at in roles.marks if roles.kinds[at] != "label"]
    if dated and clock in roles.unsaid and _repeats(cells, [*roles.parts, *all_times]) >= 0.5:
        raise LinkbenchError(
            "most dates repeat, and no column tells their rows apart. Add one or, if the rows are "
            f"in order and all of one series, use --exclude {name or clock + 1}."
        )
    times, moments = labels.row_times(cells, clock)
    if isinstance(moments, LinkbenchError):
        if dated:
            notes.append("rows left in their order, as the dates are unclear")
        return times, None
    restarts = not dated and _repeats(cells, [*roles.parts, clock])  # as months do
    in_order = restarts or (np.diff(moments) >= 0).all()
    return times, None if in_order else np.argsort(moments, kind="stable")


def _key_column(cells: Cells, roles: _Roles, suspects: list[int]) -> int | None:
    """If times repeat, return the column that tells one time's rows apart, as a ticker does."""
    if roles.clock is None or _repeats(cells, keys := [*roles.parts, roles.clock]) <= 0.25:
        return None
    names, most = cells.names, len(cells.frame) / labels.FEWEST_ROWS

    def unlikely(at: int) -> tuple[bool, bool]:
        return not _VARIABLE_NAME.fullmatch(names[at]), roles.kinds[at] == "number"

    for at in sorted(suspects, key=unlikely):
        if cells.frame.iloc[:, at].nunique() <= most and _repeats(cells, [*keys, at]) <= 0.05:
            return at
    return None


def _value_column(cells: Cells, roles: _Roles, key: int, choice: Choice) -> int | None:
    """Return the column with a long table's values, or None if each column may be a variable."""
    names = cells.names
    if choice.value:
        return column_place(choice.value, names, len(names))
    numeric = [at for at in roles.unsaid if roles.kinds[at] == "number" and at != key]
    if labels.SUBJECT_NAME.fullmatch(names[key]) and roles.kinds.count("number") > 2:
        return None
    usual = 0 if len(numeric) == 1 else usual_field([names[at] for at in numeric])
    return None if usual is None else numeric[usual]


def _from_long(
    cells: Cells, choice: Choice, roles: _Roles, key: int, value: int
) -> tuple[pd.DataFrame, int, list[str]]:
    """Read a table that has a row for each time and variable."""
    _check_filled(cells, key)
    times, moments = labels.row_times(cells, roles.marks[0])
    if isinstance(moments, LinkbenchError):
        raise moments
    numbers = cells.numbers(cells.frame.iloc[:, [value]])[:, 0]
    parts = [cells.frame.iloc[:, at].to_numpy() for at in roles.parts]
    row = times.groupby([moments, *parts]).ngroup().to_numpy()
    column, variables = pd.factorize(cells.frame.iloc[:, key])
    first = np.unique(row, return_index=True)[1]
    require_memory(40 * len(first) * len(variables), "this long table", "Take a part of it.")
    block, present = np.full((len(first), len(variables)), np.nan), ~np.isnan(numbers)
    block[row[present], column[present]] = numbers[present]
    if (clashes := present & (block[row, column] != numbers)).any():
        at = int(clashes.argmax())
        raise LinkbenchError(
            f"{cells.place(at)}: {variables[column[at]]} has another value for {times.iloc[at]} "
            "further down. Keep one."
        )
    names, headings = [str(x) for x in variables], {name.casefold() for name in cells.names}
    exclude = [x for x in choice.exclude if str(x).casefold() not in headings or x in names]
    chosen, controls = replace(choice, exclude=exclude).variables(names)
    frame = pd.DataFrame(block[:, chosen], _index(cells, roles, times)[first], variables[chosen])
    note = f"a variable for each {cells.names[key]}, from '{cells.names[value]}'"
    return frame, controls, [*cells.notes, note]


def _index(cells: Cells, roles: _Roles, times: pd.Series | pd.Index) -> pd.Index:
    levels = [cells.frame.iloc[:, at] for at in roles.parts]
    return pd.MultiIndex.from_arrays([*levels, times]) if levels else pd.Index(times)


def _places(chosen: Sequence[str], names: Sequence[str]) -> list[int]:
    return list(dict.fromkeys(column_place(name, names, len(names)) for name in chosen))


def _repeats(cells: Cells, places: list[int]) -> float:
    """Return the share of the rows that repeat an earlier row in these columns."""
    keys = cells.frame.iloc[:, places].set_axis(places, axis=1)
    return keys.duplicated().sum() / max(len(keys), 1)


def _is_numeric(column: pd.Series) -> bool:
    return values.all_numbers(map(str, column.iloc[:TOP_ROWS]))


def _check_filled(cells: Cells, at: int) -> None:
    column = cells.frame.iloc[:, at]
    if len(empty := np.flatnonzero(column.isna() | column.isin([""]))):
        raise LinkbenchError(f"{cells.place(empty[0])}: {column.name} is empty. Fill it in.")


def _check_undivided(cells: Cells, places: list[int], key: int | None, choice: Choice) -> None:
    """Stop and ask about columns that seem to say whose each row is. Pooling would mislead."""
    found = [cells.names[at] for at in sorted({*places} if key is None else {*places, key})]
    if not found:
        return
    message = f"these columns seem to divide the rows into subjects or conditions: {some(found)}."
    if choice.condition is None:
        flags = "--condition" if choice.subject else "--subject and --condition"
        message += f" Say which is which with {flags}."
    if key is not None:
        message += f" If each {cells.names[key]} is a variable, name its values with --value."
    raise LinkbenchError(
        f"{message} To pool the rows, use --exclude {','.join(found[:5])}. "
        "To keep a column of numbers as a variable, list it in --columns."
    )
