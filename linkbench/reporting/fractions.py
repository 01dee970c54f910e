"""Finding the results of a run that had several probe fractions, and so a folder for each."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import pandas as pd

from linkbench.reporting.outputs import FRACTIONS
from linkbench.reporting.records import FOLDER
from linkbench.reporting.results import Results
from linkbench.support.errors import LinkbenchError


def read_fractions(folder: Path) -> dict[Path, Results]:
    """The results of each probe fraction by their folder, from the smallest fraction up.

    A run with one fraction has them in `folder` itself.
    """
    parts = {path: Results.read(path) for path in _folders(folder)}
    common = {path: replace(x.settings, probe_fraction=1e-9) for path, x in parts.items()}
    first, *others = parts
    for other in others:
        if common[other] != common[first]:
            raise LinkbenchError(
                f"{first} and {other} differ in more than the probe fraction. Run the config "
                "again, or name one of these folders."
            )
    return dict(sorted(parts.items(), key=lambda part: part[1].settings.probe_fraction))


def has_records(folder: Path) -> bool:
    return any((folder / FOLDER).glob("*.json"))


def _folders(folder: Path) -> list[Path]:
    """Those of the last run, which summary.csv describes. Earlier runs may have left others."""
    found = [path for path in sorted(folder.glob(FRACTIONS)) if has_records(path)]
    if found:
        with suppress(OSError, ValueError, KeyError):
            fractions = pd.read_csv(folder / "summary.csv")["probe_fraction"].unique()
            listed = [x for x in found if float(x.name.partition("-")[2]) in fractions]
            if len(listed) > 1:
                return [_last_used(path, _summary_lines(folder)) for path in listed]
    return found if found and not has_records(folder) else [folder]


def _last_used(folder: Path, summary: set[bytes]) -> Path:
    """The folder, or the trial inside it that the summary's rows came from."""
    candidates = (
        x for x in [folder, *sorted(folder.glob("trial-*"))] if (x / "summary.csv").exists()
    )
    return next((x for x in candidates if _summary_lines(x) <= summary), folder)


def _summary_lines(folder: Path) -> set[bytes]:
    return set((folder / "summary.csv").read_bytes().splitlines())
