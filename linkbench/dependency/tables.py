"""From a user's table to clean observations, or to a checked correlation matrix."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd

from linkbench.dependency import correlations, table_checks
from linkbench.io.catalog import DATASETS
from linkbench.io.series import Choice, read_matrix, read_series
from linkbench.io.series_cells import file_cells, frame_cells
from linkbench.io.series_labels import FEWEST_ROWS
from linkbench.io.source import open_source, reading_from
from linkbench.io.table import Table, read_table
from linkbench.support.errors import LinkbenchError, counted, some

log = logging.getLogger(__name__)
FEWEST_COLUMNS = 3
JUMP = 0.4  # a daily log return beyond this is more likely a stock split than a move
EXAMPLES = {
    name: DATASETS / f"{name}.csv"
    for name in (
        *("fmri", "fmri-groups"),
        *("simulated-prices", "simulated-sectors", "simulated-patients"),
    )
}


@dataclass(frozen=True)
class Sample:
    """Clean observations, or their correlations. The last `controls` columns are held fixed."""

    frame: pd.DataFrame
    controls: int = 0
    correlation: bool = False

    @property
    def nodes(self) -> list[Any]:
        return list(self.frame.columns[: self.frame.shape[1] - self.controls])

    def residuals(self) -> pd.DataFrame:
        """Return the nodes' observations or correlations with the controls partialled out."""
        if not self.controls:
            return self.frame
        nodes = self.frame.columns[: -self.controls]
        partial = correlations.partialled if self.correlation else correlations.residuals
        left = partial(self.frame.to_numpy(), self.frame.columns, self.controls)
        return pd.DataFrame(left, nodes if self.correlation else self.frame.index, nodes)

    def subjects(self) -> Iterator[tuple[dict[str, Any], Self]]:
        """Yield each subject and condition with its own rows, or once {} with all the rows."""
        if not (levels := self.frame.index.nlevels - 1):
            yield {}, self
            return
        keys = [self.frame.index.get_level_values(at) for at in range(levels)]
        for key, rows in self.frame.groupby(keys, sort=False, observed=True):
            whose = dict(zip(("subject", "condition"), key, strict=False))
            yield whose, replace(self, frame=rows)


def observations(table: Any, **options: Any) -> pd.DataFrame:
    """Read a table into finite floats, with a column for each variable and rows in order of time.

    Args:
        table: A file, a bundled example's name, a DataFrame or an array. It has a column for each
            variable, or a row for each time and variable. Rows with a gap are dropped.
        prices: Take log returns.
        levels: Use series that wander, as prices do, as they are. Otherwise they are refused.
        correlation: The table is a correlation matrix.
        columns, exclude: The variables to keep, or to leave out.
        control: Variables to regress out of all the others. They are not returned.
        value: The field to take where each variable has several, by default the closing price.
        subject, condition: Columns that say whose each row is. They become levels of the index.
        header, sheet, decimal: How to read a file, as for `linkbench.load`.

    Returns:
        The observations, indexed by their dates or numbers, or the checked correlation matrix.

    >>> observations("simulated-prices", prices=True, control="INDEX").shape
    (500, 18)
    """
    parts = []
    for whose, sample in read_sample(table, **options).subjects():
        with about(whose):
            parts.append(sample.residuals())
    return parts[0] if len(parts) == 1 else pd.concat(parts)


def read_sample(
    table: Any,
    *,
    prices: bool = False,
    levels: bool = False,
    correlation: bool = False,
    columns: Sequence[str] | None = None,
    exclude: str | Sequence[str] = (),
    control: str | Sequence[str] = (),
    value: str | None = None,
    subject: str | None = None,
    condition: str | None = None,
    header: bool | None = None,
    sheet: str | None = None,
    decimal: str | None = None,
) -> Sample:
    """Read a table as `observations` does, but leave its controls in it."""
    if prices + levels + correlation > 1:
        raise LinkbenchError("give only one of --prices, --levels and --correlation.")
    if correlation and (value, subject, condition) != (None, None, None):
        raise LinkbenchError("a correlation matrix has no --value, --subject or --condition.")
    choice = Choice(columns, _listed(exclude), _listed(control), value, subject, condition)
    is_file = isinstance(table, str | PathLike)
    with reading_from(table if is_file else "the table"):
        if is_file:
            cells = file_cells(table_at(table, sheet), header, decimal)
        else:
            cells = frame_cells(pd.DataFrame(table))
        if correlation:
            frame, notes = read_matrix(cells)
            frame = table_checks.correlation_matrix(frame)
            chosen, controls = choice.variables([str(name) for name in frame])
            sample = Sample(frame.iloc[chosen, chosen], controls, correlation=True)
        else:
            frame, controls, notes = read_series(cells, choice)
            sample = Sample(frame, controls)
        del cells  # a large file's text takes several times the memory of its numbers
        if (n := len(sample.nodes)) < FEWEST_COLUMNS:
            raise LinkbenchError(
                f"a partial correlation needs {FEWEST_COLUMNS} variables, and there are {n}."
            )
        if correlation:
            table_checks.check_possible(sample.frame)
        else:
            sample = _cleaned(sample, prices, levels, notes)
    if controls:
        notes.append(f"held fixed: {some(sample.frame.columns[n:])}")
    size = counted(n, "variable") + ("" if correlation else f", {len(sample.frame):,} rows")
    log.info(f"Read {'; '.join([size, *notes])}.")
    return sample


def table_at(path: str | PathLike[str], sheet: str | None = None) -> Table:
    """Return a file's cells, or a bundled example's."""
    file = Path(path) if Path(path).is_file() else EXAMPLES.get(str(path), Path(path))
    return read_table(open_source(file), sheet)


def about(whose: dict[str, Any]) -> AbstractContextManager[None]:
    """Put the subject, if there is one, in front of any complaint."""
    words = ", ".join(f"{role} {name}" for role, name in whose.items())
    return reading_from(words) if whose else nullcontext()


def _listed(names: Any) -> list[Any]:
    return [] if names is None else list(names) if pd.api.types.is_list_like(names) else [names]


def _cleaned(sample: Sample, prices: bool, levels: bool, notes: list[str]) -> Sample:
    """Drop the rows with gaps, take returns if asked, and check what is left."""
    frame = sample.frame
    table_checks.check_not_a_matrix(frame.to_numpy())
    table_checks.check_cells(frame, np.isinf(frame.to_numpy()), "is not a finite number")
    if prices:
        table_checks.check_cells(
            frame, frame <= 0, "is not a positive price, so it has no logarithm"
        )
    _check_rows(len(frame), sample.controls)
    _check_gaps(frame, notes)
    parts = []
    for whose, part in sample.subjects():
        # Gaps go first, so that a return spans the same two days in every column.
        rows = part.frame.dropna()
        parts.append(np.log(rows).diff().iloc[1:] if prices else rows)
        with about(whose):
            _check_rows(len(parts[-1]), sample.controls)
    frame = parts[0] if len(parts) == 1 else pd.concat(parts)
    if prices:
        notes.append("prices taken to log returns")
        if jumps := int((frame.abs() > JUMP).to_numpy().sum()):
            cure = "check that the prices are adjusted for stock splits"
            notes.append(f"{counted(jumps, 'return')} beyond ±{JUMP}: {cure}")
    elif not levels:
        table_checks.check_not_wandering([part.to_numpy() for part in parts])
    return replace(sample, frame=frame)


def _check_gaps(frame: pd.DataFrame, notes: list[str]) -> None:
    """Refuse a table in which most rows have a gap, and otherwise note how many have."""
    gaps = frame.isna()
    if lost := int(gaps.any(axis=1).sum()):
        counts = gaps.sum().sort_values(ascending=False, kind="stable")
        worst = some(f"{name} ({count:,})" for name, count in counts.items() if count)
        if lost > len(frame) / 2:
            raise LinkbenchError(
                f"{lost:,} of {len(frame):,} rows have a gap. Fill the gaps, or use --exclude on "
                f"the columns with most: {worst}."
            )
        notes.append(f"dropped {counted(lost, 'row')} with a gap, in {worst}")


def _check_rows(rows: int, controls: int) -> None:
    if rows < (fewest := FEWEST_ROWS + controls):
        raise LinkbenchError(
            f"too few rows: {fewest} complete ones are needed, and there are {rows}."
        )
