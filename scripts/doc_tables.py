"""Rewrite the tables that the docs derive from results/. A test holds the pages to them.

python scripts/doc_tables.py
"""

import re
from pathlib import Path

import numpy as np
import pandas as pd

from linkbench.reporting.comparisons import Comparison
from linkbench.reporting.published import comparison_grid, verify
from linkbench.reporting.results import Results, method_title, metric_title
from linkbench.reporting.significance import verdict
from linkbench.support.markup import Bold, Grid

RESULTS = Path(__file__).parents[1] / "results"
METRICS = ["precision", "auc"]
_TABLE = re.compile(r"(<!-- table: (\S+) -->\n)(?:\|.*\n)*")
SIX = ["cn", "aa", "ra", "spm", "lr", "mpd"]
# The graphs that played no part in choosing the settings of `stack`.
UNSEEN = ["macaca", "fwf", "baywet", "contact", "usair", "metabolic", "pb", "cattle", "collegemsg"]


def values(*folders: str) -> pd.DataFrame:
    """Every split's value: a column for each method."""
    rows = [
        (metric, "directed" if x.statistics["directed"] else "undirected", x.network, *rest)
        for folder in folders
        for x in Results.read(RESULTS / folder).records
        for method, column in x.methods.items()
        for metric, cell in column.cells.items()
        for rest in ((split, method, value) for split, value in enumerate(cell.values))
    ]
    keys = ["metric", "kind", "network", "split"]
    frame = pd.DataFrame(rows, columns=[*keys, "method", "value"])
    return frame.pivot(index=keys, columns="method", values="value")


def means(frame: pd.DataFrame) -> pd.DataFrame:
    return frame.groupby("network").mean()


def groups(frame: pd.DataFrame) -> list[tuple[list[str], pd.DataFrame]]:
    """The frame by kind of network and by metric, each part with the labels of its row."""
    return [
        ([f"{len(means(part))} {kind}", metric_title(metric)], part)
        for kind in ("undirected", "directed")
        if kind in frame.index.unique("kind")
        for metric in METRICS
        for part in [frame.loc[metric].loc[kind]]
    ]


def mpd_against(frame: pd.DataFrame, parts: list[str]) -> Grid:
    """MPD against whichever of the parts has the better mean on each network."""
    rows = []
    for labels, part in groups(frame):
        gaps = [x["mpd"] - x[x[parts].mean().idxmax()] for _, x in part.groupby("network")]
        leads = np.array([gap.mean() for gap in gaps])
        verdicts = [verdict(gap.to_numpy(), 0.1) for gap in gaps]
        counts = (leads > 0).sum(), verdicts.count(1), verdicts.count(-1)
        best = (means(part).idxmax(axis=1) == "mpd").sum()
        rows.append([*labels, *map(str, counts), f"{leads.mean():.3f}", str(best)])
    header = ["MPD ahead", "Clearly ahead", "Clearly behind", "Mean lead", "MPD best of all"]
    return Grid(["Networks", "Metric", *header], rows, names=2)


def by_method(frame: pd.DataFrame, methods: list[str], digits: str) -> Grid:
    """The mean over networks."""
    rows = [[*x, *map(digits.format, means(part)[methods].mean())] for x, part in groups(frame)]
    return Grid(["Networks", "Metric", *map(method_title, methods)], rows, names=2)


def gain(better: pd.DataFrame, other: pd.DataFrame) -> Grid:
    """How much higher the one is, on the networks, methods and split numbers of the other."""
    methods = [name for name in SIX if name in other]
    return by_method(better.loc[other.index] - other, methods, "{:+z.3f}")


def stack_against_rivals() -> Grid:
    """Each rival on the distinct graphs that it can take, the strongest first."""
    results = Results.read(RESULTS / "beyond")
    comparisons, rows = [Comparison(results, metric) for metric in METRICS], []
    for name in set(results.methods) - {"stack"}:
        cells, gaps = [], []
        for comparison in comparisons:
            both = comparison.means[["stack", name]].assign(graph=results.graphs).dropna()
            by_graph = both.groupby("graph").mean()
            ours, theirs = by_graph.mean()
            outcomes = comparison.wins.loc["stack", name].iloc[:3]
            cells += [f"{ours:.3f} / {theirs:.3f}", " / ".join(map(str, outcomes))]
            gaps.append(ours - theirs)
        rows.append((gaps[0], [method_title(name), str(len(by_graph)), *cells]))
    header = [
        x for m in METRICS for x in (f"{metric_title(m)}, stack / rival", "Wins / ties / losses")
    ]
    return Grid(["Rival", "Graphs", *header], [row for _, row in sorted(rows)])


def stack_against_best() -> Grid:
    """Against whichever rival has the best mean on each network, which favours the rivals."""
    results, rows = Results.read(RESULTS / "beyond"), []
    for metric in METRICS:
        comparison = Comparison(results, metric)
        rivals, ours = comparison.means.drop(columns="stack"), results.methods.index("stack")
        best = [results.methods.index(name) for name in rivals.idxmax(axis=1)]
        table = pd.DataFrame({"ours": comparison.means["stack"], "theirs": rivals.max(axis=1)})
        table["verdict"] = comparison.verdicts[np.arange(len(best)), ours, best]
        graphs = table.groupby(np.array(results.graphs)).mean()
        for title, part in (("All {}", graphs), ("{} not used in development", graphs.loc[UNSEEN])):
            gap, verdicts = part["ours"] - part["theirs"], part["verdict"]
            outcomes = verdicts == 1, verdicts.abs() < 1, verdicts == -1
            rows.append(
                [
                    metric_title(metric),
                    title.format(len(part)),
                    f"{part['ours'].mean():.3f} / {part['theirs'].mean():.3f}",
                    f"{gap.mean():+.3f} ± {gap.sem():.3f}",
                    str((gap > 0).sum()),
                    " / ".join(str(x.sum()) for x in outcomes),
                ]
            )
    header = ["Metric", "Graphs", "stack / best rival", "Lead", "Ahead on", "Wins / ties / losses"]
    return Grid(header, rows, names=2)


def collection(metric: str) -> Grid:
    """Each domain's means, and on how many of its networks each method is best."""
    results, rows = Results.read(RESULTS / "icon550"), []
    table = results.means(metric).round(9)
    for group, members in [*results.groups.items(), ("All", range(len(table)))]:
        part = table.iloc[list(members)]
        best, top = part.eq(part.max(axis=1), axis=0).sum(), part.mean().max()
        cells = [
            (Bold if x.mean() == top else str)(f"{x.mean():.3f} ± {x.sem():.3f} ({best[name]})")
            for name, x in part.items()
        ]
        rows.append([group, str(len(part)), *cells])
    return Grid(["Domain", "Networks", *map(method_title, table.columns)], rows)


def seal(folder: str) -> Grid:
    """RA and `stack` on SEAL's eight networks, beside the published rivals."""
    cells = verify(RESULTS / folder, rivals=True)
    rivals = cells[cells["ours"].isna()].pivot(index="network", columns="method", values="theirs")
    ours = pd.read_csv(RESULTS / folder / "summary.csv", index_col=["network", "method"])
    rows = []
    for record in Results.read(RESULTS / folder).records:
        own = ours.loc[record.network].loc[["ra", "stack"]]
        means = [*own["mean"], *rivals.loc[record.network]]
        errors = [*map(" ± {:.3f}".format, own["stderr"]), *[""] * rivals.shape[1]]
        shown = [
            (Bold if mean == max(means) else str)(f"{mean:.3f}{error}")
            for mean, error in zip(means, errors, strict=True)
        ]
        rows.append([record.title, *shown])
    return Grid(["Network", "RA", "stack", *rivals.columns.str.upper()], rows)


def benchmarks(*suites: str) -> Grid:
    """What `make bench` recorded for `stack`."""
    rows = pd.concat(pd.read_csv(RESULTS / "stack" / f"{suite}.csv") for suite in suites)
    return Grid(
        ["Measure", "stack", "Beside it"],
        [
            [x.job, f"{x.value:.{digits}f} ± {x.error:.{digits}f}", x.detail]
            for x in rows.itertuples()
            for digits in [3 if x.value < 1 else 0]
        ],
    )


def tables() -> dict[str, Grid]:
    """By the name in the comment above each."""
    paper, directed = values("undirected", "directed"), values("directed", "checks/direction")
    published = verify(RESULTS / "directed")
    return {
        "table-4": comparison_grid(published[published["binding"]]),
        "parts": mpd_against(paper, ["spm", "lr"]),
        "direction": by_method(directed, ["spm", "spm-directed", "lr", "mpd"], "{:.3f}"),
        "parts-with-direction": mpd_against(directed, ["spm-directed", "lr"]),
        "reachable": gain(values("beyond"), values("checks/uniform")),
        "probe-tuning": gain(paper, values("checks/validation")),
        "rivals": stack_against_rivals(),
        "seal-auc": seal("beyond-uniform"),
        "seal-hits": seal("seal-hits"),
        "large": benchmarks("large"),
        "public": benchmarks("citations", "food-webs", "fixed-splits", "forecast"),
        "best-rival": stack_against_best(),
        **{f"icon550-{metric}": collection(metric) for metric in METRICS},
    }


def updated_pages() -> dict[Path, str]:
    grids = tables()
    return {
        page: _TABLE.sub(lambda found: found[1] + grids[found[2]].markdown(), text)
        for page in sorted((RESULTS.parent / "docs").glob("*.md"))
        if _TABLE.search(text := page.read_text(encoding="utf-8"))
    }


if __name__ == "__main__":
    for page, text in updated_pages().items():
        page.write_text(text, encoding="utf-8")
