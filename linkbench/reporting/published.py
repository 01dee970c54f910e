"""Results beside published figures, and beside an earlier run's."""

import logging
from collections.abc import Iterator
from os import PathLike
from pathlib import Path

import pandas as pd

from linkbench.io.catalog import DATASETS
from linkbench.methods import BUILT_IN
from linkbench.reporting.fractions import read_fractions
from linkbench.reporting.results import Results, method_title
from linkbench.support.errors import LinkbenchError, counted, some
from linkbench.support.markup import Bold, Grid, Value

log = logging.getLogger(__name__)
PAPER = "Xu et al. 2017"
# A cell agrees within this. The paper's own noise is about 0.01, and part of LR's AUC is residue.
TOLERANCE, LR_TOLERANCE = 0.02, 0.04
# Between runs of the same splits only rounding differs. It can tip the choice of λ, and it moves
# the residue that LR's AUC feeds on.
RERUN_TOLERANCE, LR_RERUN_TOLERANCE = 0.005, 0.015
MISS_RATE = 0.05  # the share of the paper's cells that may disagree: 5 of 102
RIVALS_NOTE = "Published figures come from other splits, and their ± is a standard deviation."
_KEYS = ["network", "method", "metric"]
_PROTOCOL = ["catalogue", "metric", "basis"]
_COLUMNS = [*_KEYS, "ours", "theirs", "source", "difference", "agrees", "binding"]


def verify(
    folder: str | PathLike[str], against: str | PathLike[str] | None = None, *, rivals: bool = False
) -> pd.DataFrame:
    """Set each cell of a run beside its published value, or beside the same cell of another run.

    Args:
        folder: A folder that `run` wrote.
        against: Another such folder, to compare with in place of the published figures.
        rivals: Whether to add the published methods that linkbench lacks, such as SEAL, whose
            `ours` is NaN, and beside them your plug-ins and the best method, whose `theirs` is.

    Returns:
        A row for each cell that was measured in the same way on both sides: `network`, `method`,
        `metric`, `ours`, `theirs`, `source`, `difference`, `agrees`, `binding`, the published
        standard `deviation` and `probe_fraction`. The binding cells are those that ought to agree:
        the paper's Table 4, or the other run's.

    >>> from tempfile import TemporaryDirectory
    >>> from linkbench import run
    >>> with TemporaryDirectory() as out:
    ...     _ = run("directed", networks=["polbooks"], methods=["ra"], splits=20, jobs=1, out=out)
    ...     verify(out)[["network", "method", "metric", "theirs", "agrees"]]
        network method metric  theirs  agrees
    0  polbooks     ra    auc   0.903    True
    """
    ours = list(read_fractions(Path(folder)).values())
    if against is None:
        cells = pd.concat(map(beside_published, ours), ignore_index=True)
        return cells if rivals else compared(cells).reset_index(drop=True)
    theirs = {x.settings: x for x in read_fractions(Path(against)).values()}
    pairs = [(x, theirs[x.settings]) for x in ours if x.settings in theirs]
    if not pairs:
        raise LinkbenchError(f"{against} was made under other settings than {folder}.")
    return pd.concat([_beside_run(*pair, str(against)) for pair in pairs], ignore_index=True)


def beside_published(results: Results) -> pd.DataFrame:
    """The figures published for the same networks and protocol, as `verify` gives with `rivals`."""
    published = _published(results).rename(columns={"network": "catalogue", "value": "theirs"})
    published = published.assign(basis=published["negatives"].str.split(" or ")).explode("basis")
    ours = _cells(results).dropna(subset="catalogue")
    # A million sampled non-links give the AUC of all. AUC does not depend on how many are sampled,
    # but the other metrics do, and the papers sample one for each link.
    ours["basis"] = ours["basis"].replace("estimated", "all")
    one_each = results.settings.negatives_per_link == 1
    ours = ours[(ours["basis"] != "sampled") | (ours["metric"] == "auc") | one_each]
    parts = [
        part
        for _, theirs in published.groupby(["source", "metric"], sort=False)
        for part in _beside_source(results, ours, theirs)
    ]
    cells = pd.concat(parts) if parts else ours.iloc[:0].merge(published)
    cells["binding"] = (
        cells["source"].str.startswith(PAPER) & (cells["ours"] + cells["theirs"]).notna()
    )
    return _judged(cells, results, TOLERANCE, LR_TOLERANCE)


def published_win_rates(results: Results, metric: str) -> pd.DataFrame:
    """The win rates published for the 550 networks, if the groups are that corpus's domains."""
    rows, groups = pd.read_csv(DATASETS / "published.csv"), results.groups.keys()
    by_domain = results.by_group and len(groups) > 1 and groups <= set(rows["group"])
    return rows[rows["group"].isin(groups) & (rows["metric"] == f"{metric} win rate") & by_domain]


def compared(cells: pd.DataFrame) -> pd.DataFrame:
    """The cells that have a value on both sides."""
    return cells.dropna(subset=["ours", "theirs"])


def allowed_misses(cells: pd.DataFrame) -> int:
    return round(MISS_RATE * cells["binding"].sum())


def comparison_grid(cells: pd.DataFrame) -> Grid:
    """One source's cells for one metric as 'ours / theirs', in bold where they disagree."""
    shown: dict[str, dict[str, str | Value]] = {}
    for x in cells.itertuples():
        title, text = method_title(x.method), f"{x.ours:.3f} / {x.theirs:.3f}"
        cell: str | Value = text if x.agrees else Bold(text)
        if pd.isna(x.theirs):
            title, cell = f"{title} (ours)", f"{x.ours:.3f}"
        elif pd.isna(x.ours):
            title = f"{x.method.upper()} (published)"
            cell = Value(f"{x.theirs:.3f}", f"±{x.deviation:.3f}" if x.deviation > 0 else "")
        shown.setdefault(title, {})[x.network] = cell
    networks = dict.fromkeys(cells["network"])
    rows = [[name, *(column.get(name, "") for column in shown.values())] for name in networks]
    return Grid(["Network", *shown], rows)


def _published(results: Results) -> pd.DataFrame:
    """The rows of published.csv whose splits were made as those of the results."""
    settings, rows = results.settings, pd.read_csv(DATASETS / "published.csv")
    alike = (
        rows["split"].isin([settings.rule, "unknown"])
        & (rows["probe_fraction"] == settings.probe_fraction)
        & (rows["unused_fraction"] == settings.unused_fraction)
    )
    return rows[alike]


def _cells(results: Results) -> pd.DataFrame:
    """Each mean with what it was measured on. `catalogue` is None unless it is as papers use it."""
    rows = [
        (x.network, name, metric, cell.mean, cell.basis, f"{x.checksum} {x.splits}", catalogue)
        for x in results.records
        for catalogue in [None if x.weighted or x.given_probe else x.catalogue]
        for metric in results.metrics
        for name, cell in results.row(x, metric).items()
    ]
    frame = pd.DataFrame(rows, columns=[*_KEYS, "ours", "basis", "data", "catalogue"])
    return frame.astype({"catalogue": object, "ours": float})


def _beside_source(
    results: Results, ours: pd.DataFrame, theirs: pd.DataFrame
) -> Iterator[pd.DataFrame]:
    """One source's cells for a metric: those on both sides, then ours alone, then the rivals'."""
    ours = ours.merge(theirs[[*_PROTOCOL, "source"]].drop_duplicates())
    if ours.empty:
        return
    theirs = theirs.drop(columns="source")
    yield ours.merge(theirs, on=[*_PROTOCOL, "method"])
    rivals = theirs[~theirs["method"].isin([*BUILT_IN, *results.methods])]
    if not rivals.empty:
        means = ours.pivot(index="network", columns="method", values="ours").dropna(axis=1).mean()
        shown = {*results.own, *means.nlargest(1).index}.difference(theirs["method"])
        yield ours[ours["method"].isin(shown)]
        yield ours[["network", *_PROTOCOL, "source"]].drop_duplicates().merge(rivals, on=_PROTOCOL)


def _beside_run(results: Results, other: Results, source: str) -> pd.DataFrame:
    theirs = _cells(other).rename(columns={"ours": "theirs"})
    cells = _cells(results).merge(theirs, on=_KEYS, suffixes=("", "_theirs"))
    for key, what in (("data", "the data or the splits"), ("basis", "the non-links")):
        unlike = cells[key] != cells[f"{key}_theirs"]
        if unlike.any():
            networks = some(cells.loc[unlike, "network"].unique())
            log.warning(
                f"Not compared, as {what} differ: {counted(unlike.sum(), 'cell')} of {networks}."
            )
        cells = cells[~unlike]
    cells = cells.assign(source=source, binding=True)
    return _judged(cells, results, RERUN_TOLERANCE, LR_RERUN_TOLERANCE)


def _judged(cells: pd.DataFrame, results: Results, usual: float, lr: float) -> pd.DataFrame:
    """The cells in `verify`'s columns, with whether each agrees within its tolerance."""
    difference = cells["ours"] - cells["theirs"]
    agrees = difference.abs().round(9) <= [lr if x == "lr" else usual for x in cells["method"]]
    cells = cells.assign(difference=difference, agrees=agrees).reindex(
        columns=[*_COLUMNS, "deviation"]
    )
    return cells.assign(probe_fraction=results.settings.probe_fraction)
