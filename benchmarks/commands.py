"""Every command and Python call on a small input, a usual one and one ten times that.

Each runs in a process of its own, with 4 GB of address space. The target is that ten times the
input costs no more than the job's own order of growth allows.

With BASELINE set to a Python that has another release installed, each job is also timed in that,
and must not be over 10% slower on any input.
"""

import json
import os
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

import networkx as nx
import numpy as np
import pandas as pd

from benchmarks.dependency import market
from benchmarks.measuring import Row, call, command, python

CAP = 4 * 10**9


def links(n: int) -> None:
    """Five links for each node, with degrees that have a heavy tail."""
    ends = (n * np.random.default_rng(n).random((5 * n, 2)) ** 2).astype(int)
    names = pd.DataFrame(ends, columns=["source", "target"]).map("node {}".format)
    names.to_csv("links.csv", index=False)
    Path("c.yaml").write_text("{networks: [links.csv], methods: [cn, aa, ra], splits: {count: 2}}")


def workbook(n: int) -> None:
    links(n)
    pd.read_csv("links.csv").to_excel("links.xlsx", index=False)


def clustered(n: int) -> None:
    nx.write_edgelist(nx.powerlaw_cluster_graph(n, 5, 0.5, seed=n), "links.csv", data=False)


def table(n: int) -> None:
    market(n).to_csv("table.csv", index=False, float_format="%.4f")


def many_networks(n: int) -> None:
    networks = [{"id": "karate", "name": f"copy {at}"} for at in range(n)]
    settings = {"networks": networks, "methods": ["cn", "ra", "lo"], "tuning": "probe"}
    Path("c.yaml").write_text(json.dumps(settings | {"splits": {"count": 10}, "output": "out"}))


def finished(n: int) -> None:
    many_networks(n)
    command("run", "c.yaml")


SPARSE, DENSE, WIDE, RUNS = (34, 20_000, 200_000), (34, 200, 2_000), (28, 200, 2_000), (1, 12, 120)
FRAME, TABLE = "x = pd.read_csv('links.csv')", "x = pd.read_csv('table.csv')"
GRAPH = f"{FRAME}; x = nx.from_pandas_edgelist(x)"
D = f"{TABLE}; d = dep.activity(x); arcs = dep.arcs(d, 'mst'); nodes = dep.influence(d)"

# The input's maker and sizes, the power of the size that time may grow as, and the job: a command,
# or what Python prepares and the call.
JOBS: list[tuple[Callable[[int], None], tuple[int, ...], float, str, str]] = [
    (links, SPARSE, 1.5, "", "describe links.csv"),
    (links, SPARSE, 1.5, "", "predict links.csv --method ra"),
    (links, (4_000, *SPARSE[1:]), 1.5, "", "predict links.csv"),
    (workbook, (34, 2_000, 20_000), 1.5, "", "predict links.xlsx --method ra --out out.xlsx"),
    (clustered, DENSE, 2, "", "predict links.csv --method ra --top all"),
    (clustered, DENSE, 3, "", "predict links.csv"),
    (clustered, (34, 100, 1_000), 3, "", "predict links.csv --method mpd"),
    (links, SPARSE, 1.5, "", "run c.yaml"),
    (links, SPARSE, 1.5, "", "splits c.yaml"),
    (many_networks, RUNS, 1, "", "run c.yaml"),
    (finished, RUNS, 1, "", "report out"),
    (finished, RUNS, 1, "", "verify out --against out"),
    (table, WIDE, 3, "", "depend activity table.csv --plot plot.png"),
    (table, (28, 500, 5_000), 3, "", "depend activity table.csv --filter mst"),
    (clustered, DENSE, 3, "", "depend structure links.csv --filter mst"),
    (links, SPARSE, 1.2, FRAME, "load(x)"),
    (links, SPARSE, 1.2, GRAPH, "load(x)"),
    (links, SPARSE, 1.5, FRAME, "evaluate(x, ['ra'], splits=1)"),
    (table, (28, 500, 5_000), 3, TABLE, "dependency.activity(x)"),
    (table, (28, 500, 5_000), 2.2, D, "dependency.arcs(d, 'mst')"),
    (table, (28, 500, 5_000), 2, D, "dependency.graphml(arcs, dep.influence(d), 'g.graphml')"),
    (table, WIDE, 3, D, "dependency.reliability(x, arcs, 10, 'mst')"),
]


def growth() -> Iterator[Row]:
    for words in ("--help", "methods", "datasets"):
        seconds = min(command(words)[0] for _ in range(3))
        yield Row(words, seconds, 0.3 if words == "--help" else 1, " s", at_most=True)
    for job in JOBS:
        yield from grown(*job)


def grown(
    make: Callable[[int], None], sizes: tuple[int, ...], power: float, setup: str, job: str
) -> Iterator[Row]:
    costs, baseline = [], os.environ.get("BASELINE")
    slowdowns = []
    for size in sizes:
        with TemporaryDirectory() as folder, chdir(folder):
            turns = {}
            for _ in range(3):
                for which in filter(None, (sys.executable, baseline)):
                    turns.setdefault(which, []).append(_cost(which, make, size, setup, job))
                if turns[sys.executable][0][0] > 5:
                    break
            costs.append(min(turns[sys.executable]))
            slowdowns += [costs[-1][0] / min(turns[baseline])[0]] if baseline else []
    shown = [f"{size:,}: {seconds:.3g} s" for size, (seconds, _) in zip(sizes, costs, strict=True)]
    (usual, _), (tenfold, gigabytes) = costs[1:]
    detail = f"{make.__name__} {', '.join(shown)}, {gigabytes:.2g} GB"
    yield Row(job, tenfold / usual, round(10**power), at_most=True, detail=detail)
    if baseline:
        detail = ", ".join(f"{slowdown:.2f}" for slowdown in slowdowns)
        yield Row("  over the baseline's time", max(slowdowns), 1.1, at_most=True, detail=detail)


def _cost(
    which: str, make: Callable[[int], None], size: int, setup: str, job: str
) -> tuple[float, float]:
    token = python.set(which)
    for output in ("out", "results", "splits"):
        shutil.rmtree(output, ignore_errors=True)
    if make is finished or not any(Path().iterdir()):
        make(size)
    cost = call(setup, job, CAP) if setup else command(*job.split(), cap=CAP)
    python.reset(token)
    return cost
