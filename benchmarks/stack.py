"""`stack` on public benchmarks, which lie in folders beside LINKBENCH_MIRROR, and its speed.

Each suite also writes its rows to results/stack/. BASELINE names a Python that has
release 0.2.1, to compare times with.
"""

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import chdir
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

import linkbench
from benchmarks.measuring import Row, command, python
from linkbench.graph.pairs import distinct, pair_keys, pairs_of

RESULTS = Path(__file__).parents[1] / "results" / "stack"
LARGE = {  # the least precision that is wanted
    "drug-target": 0.29,
    "huri": 0.132,
    "string": 0.762,
    "astroph": 0.722,
    "enron": 0.373,
    "github": 0.1,
}
NCNC = {"cora": 0.8965, "citeseer": 0.9347}  # its published Hits@100


@dataclass(frozen=True)
class Mean(Row):
    error: float = np.nan  # the standard error


def mean(job: str, values: Sequence[float], target: float, unit: str = "", **rest) -> Mean:
    values = pd.Series(values)
    return Mean(job, values.mean(), target, unit, error=values.sem(), **rest)


def data(path: str) -> Path:
    found = Path(os.environ.get("LINKBENCH_MIRROR", "."), "..", path).resolve()
    if not found.exists():
        sys.exit(f"This suite needs {path} in the folder above LINKBENCH_MIRROR.")
    return found


def measured(network, method: str, metric: str, runs: int, **options) -> list[float]:
    """One split for each seed. Where the split is given, the seed still moves what is learned."""
    each = partial(linkbench.evaluate, network, [method], splits=1, metrics=[metric], jobs=None)
    return [each(seed=seed, **options)["mean"].item() for seed in range(runs)]


def large() -> Iterator[Row]:
    for name, target in LARGE.items():
        network = linkbench.load(data(f"benchmarks/large/{name}.csv.gz"))
        rivals = {x: np.mean(measured(network, x, "precision", 3)) for x in ("cn", "ra", "l3")}
        best = max(rivals, key=rivals.get)
        values = measured(network, "stack", "precision", 3)
        yield mean(
            f"Precision, {name}", values, target, detail=f"{best.upper()} {rivals[best]:.3f}"
        )


def citations() -> Iterator[Row]:
    for name, target in NCNC.items():
        folder = data(f"benchmarks/{name}")
        network = linkbench.load(folder / "links.csv.gz", attributes=folder / "words.csv.gz")
        for unused in (0, 0.1):
            split = {"probe_fraction": 0.2, "unused_fraction": unused, "negatives": "sampled"}
            values = measured(network, "stack", "hits@100", 10, **split)
            rival = np.mean(measured(network, "ra", "hits@100", 10, **split))
            job = f"Hits@100, {name.title()}, training on {0.8 - unused:.0%}"
            yield mean(job, values, target, detail=f"NCNC {target:.3f} (published); RA {rival:.3f}")


def food_webs() -> Iterator[Row]:
    """Errors are over the webs. Those whose number ends in 0 were used in development."""
    folder = data("benchmarks/food-webs")
    webs = pd.read_csv(folder / "published.csv", index_col="web")
    for web in webs.index:
        links, traits = (folder / part / f"{web:03}.csv" for part in ("links", "traits"))
        network = linkbench.load(links, directed=True, attributes=traits)
        webs.loc[web, "ours"] = np.mean(measured(network, "stack", "ap", 3, probe_fraction=0.2))
    for part in (webs, webs[webs.index % 10 > 0]):
        theirs, ahead = part["ap_both"].mean(), (part["ours"] > part["ap_both"]).sum()
        detail = f"The published model {theirs:.3f}; stack is ahead on {ahead}"
        job = f"Average precision, {len(part)} food webs"
        yield mean(job, part["ours"], round(theirs + 0.05, 3), detail=detail)


def fixed_splits() -> Iterator[Row]:
    folder = data("benchmarks/gowalla")
    network = linkbench.load(folder / "train.csv.gz", two_sided=True)
    values = measured(network, "stack", "node-recall@20", 3, probe=folder / "probe.csv.gz")
    yield mean(
        "Recall@20 of each user, Gowalla", values, 0.1824, detail="LightGCN 0.182 (published)"
    )

    folder = data("benchmarks/ogbl-ddi")
    given = {x: folder / f"{x}.csv.gz" for x in ("probe", "negatives", "validation")}
    network = linkbench.load(folder / "train.csv.gz")
    (rival,) = measured(network, "aa", "hits@20", 1, **given)
    values = measured(network, "stack", "hits@20", 3, **given)
    yield mean(
        "Hits@20, ogbl-ddi", values, 0.72, detail=f"A tuned GAE 0.944 (published); AA {rival:.3f}"
    )


def forecast() -> Iterator[Row]:
    """How many of the top 500 pairs from one release of the human interactome are in the next."""
    first, later = (linkbench.load(data(f"real-files/other/hi-{x}.txt")) for x in ("ii-14", "iii"))
    found = set(map(frozenset, later.names[later.links]))

    def hits(method: str, seed: int = 0) -> int:
        table = linkbench.predict(first, method, 500, seed=seed, estimate=False)
        return sum(frozenset(pair) in found for pair in table[["source", "target"]].to_numpy())

    values = [hits("stack", seed) for seed in range(5)]
    yield mean(
        "The next interactome's links in the top 500", values, 125, detail=f"L3 {hits('l3')}"
    )


def speed() -> Iterator[Row]:
    """Whole commands on one core, in turns with release 0.2.1."""
    if not (baseline := os.environ.get("BASELINE")):
        sys.exit("This suite needs BASELINE, a Python that has linkbench 0.2.1.")
    huri = data("benchmarks/large/huri.csv.gz")
    command("predict", "email")  # which compiles
    for job, network, method, target in (
        ("predict yeast, against 0.2.1's stack", "yeast", "stack", 30),
        ("predict on HuRI, against 0.2.1's L3", huri, "l3", 1),
    ):
        turns = []
        for _ in range(3):
            token = python.set(baseline)
            with TemporaryDirectory() as elsewhere, chdir(elsewhere):
                before, _ = command("predict", network, "--method", method, "--jobs", 1)
            python.reset(token)
            turns.append((before, command("predict", network, "--jobs", 1)[0]))
        before, now = np.transpose(turns)
        detail = f"{now.mean():.3g} s against {before.mean():.3g} s"
        yield mean(job, before / now, target, "×", detail=detail)


def power_law(n: int) -> np.ndarray:
    """Five links for each node. The degrees have the exponent 2.3."""
    rng, appeal = np.random.default_rng(0), np.arange(1, n + 1) ** (-1 / 1.3)
    ends = np.sort(rng.choice(n, (int(4.2 * n), 2), p=appeal / appeal.sum()), axis=1)
    own = np.column_stack([rng.choice(n, n, p=appeal / appeal.sum()), np.arange(n)])
    links = pairs_of(distinct(pair_keys(np.sort(np.r_[ends, own], axis=1), n)), n)
    return rng.permutation(n)[rng.permutation(links[links[:, 0] != links[:, 1]])[: 5 * n]]


def hub(leaves: int) -> np.ndarray:
    """A hub, and one more link for every fifth leaf."""
    others = np.random.default_rng(0).integers(1, leaves + 1, size=(leaves // 5, 2))
    return np.r_[np.column_stack([np.zeros(leaves, int), np.arange(1, leaves + 1)]), others]


def scale() -> Iterator[Row]:
    """Whole commands on two cores."""

    def cost(links: np.ndarray) -> tuple[float, float]:
        with TemporaryDirectory() as folder:
            pd.DataFrame(links, columns=["source", "target"]).to_csv(f"{folder}/a.csv", index=False)
            return command("predict", f"{folder}/a.csv", "--jobs", 2)

    command("predict", "email")  # which compiles
    for title, links, size in (("a hub's leaves", hub, 50_000), ("nodes", power_law, 200_000)):
        small, big = (cost(links(x))[0] for x in (size // 4, size))
        detail = f"{small:.3g} s, then {big:.3g} s"
        yield Mean(
            f"Time, from {size // 4:,} to {size:,} {title}", big / small, 5, "×", True, detail
        )
    seconds, gigabytes = cost(power_law(10**6))
    yield Mean("Time, a million nodes and five million links", seconds, 600, " s", True)
    yield Mean("Memory, a million nodes and five million links", gigabytes, 6, " GB", True)


def recorded(name: str, suite: Callable[[], Iterator[Row]]) -> Iterator[Row]:
    rows = []
    for row in suite():
        rows.append(asdict(row))
        yield row
    RESULTS.mkdir(exist_ok=True)
    table = pd.DataFrame(rows)[["job", "value", "error", "target", "unit", "detail"]]
    table.to_csv(RESULTS / f"{name}.csv", index=False, float_format="%.4g")


SUITES = {
    f"stack-{name}": partial(recorded, name, suite)
    for suite in (speed, scale, large, citations, food_webs, fixed_splits, forecast)
    for name in [suite.__name__.replace("_", "-")]
}
