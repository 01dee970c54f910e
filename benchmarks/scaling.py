"""More workers, a cluster, and peak memory."""

import json
import resource
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import networkx as nx
import numpy as np

import linkbench
from benchmarks.dependency import market
from benchmarks.measuring import Row, command, ratio, timed


def workers() -> Iterator[Row]:
    """Medians of three turns. Each pool is first warmed by a short run, as its start-up is nothing
    to a real one."""
    import dask.config
    from distributed import LocalCluster

    def seconds(**where: object) -> float:
        for splits in (2, 40):
            with TemporaryDirectory() as out:
                took, _ = timed(
                    linkbench.run,
                    "quick",
                    networks=["bup"],
                    splits=splits,
                    fast=False,
                    out=out,
                    **where,
                )
        return took

    def on_cluster() -> float:
        on_loopback = {"host": "127.0.0.1", "dashboard_address": None}
        with LocalCluster(n_workers=2, threads_per_worker=1, **on_loopback) as cluster:
            return seconds(scheduler=cluster.scheduler_address)

    dask.config.set({"distributed.worker.profile.enabled": False})  # as docs/backends.md advises
    turns = [(seconds(jobs=1), seconds(jobs=2), on_cluster()) for _ in range(3)]
    one, two, remote = np.median(turns, axis=0)
    yield ratio("Two workers against one", one, two, 1.8)
    detail = f"{remote:.3g} s against {two:.3g} s"
    yield Row(
        "Dask's overhead over two local workers", 100 * (remote / two - 1), 10, "%", True, detail
    )


def many_networks() -> Iterator[Row]:
    """The share of two cores that a run of many small networks keeps busy, start-up included."""
    with TemporaryDirectory() as folder:
        for seed in range(200):
            graph = nx.powerlaw_cluster_graph(50, 3, 0.5, seed=seed)
            nx.write_edgelist(graph, f"{folder}/{seed}.txt", data=False)
        settings = {"networks": ["*.txt"], "methods": ["cn", "ra", "spm"], "splits": {"count": 10}}
        Path(folder, "c.yaml").write_text(json.dumps(settings | {"output": f"{folder}/out"}))
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        seconds, _ = command("run", f"{folder}/c.yaml", "--jobs", 2)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
    busy = (sum(after[:2]) - sum(before[:2])) / (2 * seconds)
    yield Row(
        "200 networks of 50 nodes: two cores busy", 100 * busy, 90, "%", detail=f"{seconds:.3g} s"
    )


def memory() -> Iterator[Row]:
    def peak(job: str, most: float, *words: object) -> Row:
        seconds, gigabytes = command(*words)
        return Row(job, gigabytes, most, " GB", True, f"{seconds:.3g} s")

    rng = np.random.default_rng(0)
    with TemporaryDirectory() as name:
        folder = Path(name)
        # Degrees with a heavy tail: the largest is in the thousands.
        np.savetxt(folder / "big.txt", 200_000 * rng.random((10**6, 2)) ** 2, "%d")
        words = ["predict", folder / "big.txt", "--method", "ra", "--top", 50]
        yield peak("predict by RA, 200,000 nodes, a million links", 2, *words)

        market(5000).to_csv(folder / "wide.csv", index=False, float_format="%.4f")
        words = ["depend", "activity", folder / "wide.csv", "--filter", "mst"]
        yield peak("depend activity, N = 5,000, from a file", 2, *words)

        # Yeast's size, without the equal rows that shrink Yeast's own matrix.
        np.savetxt(folder / "yeast.txt", 2375 * rng.random((11_693, 2)) ** 1.5, "%d")
        methods = [{"mpd": {"lambda": [0.2, 0.3, 0.39]}}, {"lr": {"lambda": 0.2}}]
        settings = {"networks": ["yeast.txt"], "methods": methods, "tuning": "probe"}
        (folder / "c.yaml").write_text(json.dumps(settings | {"output": name}))
        words = ["run", folder / "c.yaml", "--splits", 1, "--jobs", 1]
        yield peak("A worker on a network of Yeast's size", 1, *words)
