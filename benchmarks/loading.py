"""Reading a million links, against pandas and networkx, and five million, against a million."""

from collections.abc import Iterator
from contextlib import chdir
from tempfile import TemporaryDirectory

import networkx as nx
import numpy as np
import pandas as pd

import linkbench
from benchmarks.measuring import Row, call, ratio, timed

MILLION = 10**6


def links(count: int, named: bool) -> pd.DataFrame:
    """Five links for each node, with degrees that have a heavy tail. Named ones have weights."""
    rng, n = np.random.default_rng(count), count // 5
    ends = (n * rng.random((count, 2)) ** 2).astype(int)
    if not named:
        return pd.DataFrame(ends, columns=["source", "target"])
    names = np.array([f"node {at}" for at in range(n)], object)
    frame = pd.DataFrame(names[ends], columns=["source", "target"])
    return frame.assign(weight=(1 + rng.random(count)).round(6))


def against_networkx() -> Iterator[Row]:
    with TemporaryDirectory() as folder, chdir(folder):
        for named, kind in ((False, "numbers"), (True, "names and weights")):
            frame = links(MILLION, named)
            frame.to_csv("links.csv", index=False)
            parsing, _ = timed(pd.read_csv, "links.csv")
            building = timed(nx.from_pandas_edgelist, frame, edge_attr=named or None)[0]
            for source, form, baseline in (
                ("links.csv", "text", parsing + building),
                (frame, "a DataFrame", building),
            ):
                ours, _ = timed(linkbench.load, source, weighted=named, repeats=2)
                yield ratio(f"load {kind} from {form}", baseline, ours, 1.5)

        job, cap = "load('links.csv', weighted=True)", 4 * 10**9
        usual, _ = call("pass", job, cap)
        links(5 * MILLION, True).to_csv("links.csv", index=False)
        seconds, gigabytes = call("pass", job, cap)
        detail = f"{seconds:.3g} s against {usual:.3g} s"
        yield Row("load five times the links", seconds / usual, 8, at_most=True, detail=detail)
        yield Row("memory for five million links", gigabytes, 1.5, " GB", at_most=True)
