"""times.csv: each method's mean CPU time a split. Times vary, so records do not hold them."""

from contextlib import suppress
from pathlib import Path

import pandas as pd

from linkbench.reporting.results import Results
from linkbench.support.markup import csv_text, unmarked

Times = dict[tuple[str, str], float]  # seconds, by network and method
_COLUMNS = ["network", "method", "seconds"]


def read_times(folder: Path) -> Times:
    """The folder's times; none if the file is missing or damaged."""
    with suppress(OSError, ValueError, KeyError):
        rows = pd.read_csv(folder / "times.csv", dtype=str, keep_default_na=False)[_COLUMNS]
        return {(unmarked(a), unmarked(b)): float(seconds) for a, b, seconds in rows.to_numpy()}
    return {}


def times_text(times: Times, results: Results) -> str:
    """The times that are known, of the methods that have results."""
    keys = [
        (x.network, name) for x in results.records for name in results.methods if name in x.methods
    ]
    rows = [(*key, times[key]) for key in keys if pd.notna(times.get(key))]
    return csv_text(pd.DataFrame(rows, columns=_COLUMNS), "%.3g")


def seconds_table(times: Times, results: Results) -> pd.DataFrame:
    """A row for each network and a column for each method, with NaN where no time is known."""
    rows = [{name: times.get((x.network, name)) for name in x.methods} for x in results.records]
    return pd.DataFrame(rows, columns=results.methods, dtype=float)
