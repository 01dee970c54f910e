"""`predict`'s questions about chosen nodes and pairs, against a plain `predict` and a load."""

import os
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import networkx as nx
import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score

import linkbench
from benchmarks.measuring import Row, command, script
from linkbench.graph.splits import Split
from linkbench.io import catalog


def costs() -> Iterator[Row]:
    """On STRING if it lies beside LINKBENCH_MIRROR, else on a generated network of its size."""
    with TemporaryDirectory() as name:
        folder = Path(name)
        path = Path(os.environ.get("LINKBENCH_MIRROR", name), "../benchmarks/large/string.csv.gz")
        if not path.exists():
            graph = nx.powerlaw_cluster_graph(15_000, 24, 0.5, seed=0)
            nx.write_edgelist(graph, path := folder / "links.txt", data=False)
        names, rng = linkbench.load(path).names, np.random.default_rng(0)
        pd.Series(rng.choice(names, 30, replace=False), name="node").to_csv(
            folder / "nodes.csv", index=False
        )
        pairs = pd.DataFrame(rng.choice(names, (500, 2)), columns=["source", "target"])
        pairs.to_csv(folder / "pairs.csv", index=False)
        load = min(script(f"import linkbench; linkbench.load({str(path)!r})") for _ in range(3))
        plain = min(command("predict", path)[0] for _ in range(2))
        for kind in ("nodes", "pairs"):
            words = ["predict", path, f"--{kind}", folder / f"{kind}.csv"]
            took = command(*words)[0]
            yield Row(
                f"--{kind}, over a plain predict",
                took / plain,
                1.2,
                "×",
                True,
                f"{took:.3g} s against {plain:.3g} s",
            )
            took = min(command(*words, "--method", "ra")[0] for _ in range(3))
            yield Row(
                f"--{kind} by RA, over loading",
                took / load,
                2,
                "×",
                True,
                f"{took:.3g} s against {load:.3g} s",
            )


def spurious() -> Iterator[Row]:
    """5% false links are planted at random in each of the catalogue's networks."""
    aucs = {}
    for entry in catalog.entries().values():
        if entry.in_paper:
            aucs[entry.id] = {
                x: planted_auc(linkbench.load(entry.id), x) for x in ("stack", "ra", "l3")
            }
            print(" ", entry.id, *(f"{k} {x:.3f}" for k, x in aucs[entry.id].items()), flush=True)
    table = pd.DataFrame(aucs).T
    for rival in ("ra", "l3"):
        gaps = table["stack"] - table[rival]
        detail = f"{table['stack'].mean():.3f} against {table[rival].mean():.3f}"
        detail += f" (± {gaps.sem():.3f}); ahead on {(gaps > 0).sum()} of {len(gaps)}"
        yield Row(f"--spurious: lead in AUC over {rival}", gaps.mean(), 0, "", detail=detail)


def planted_auc(network: linkbench.Network, method: str) -> float:
    false = Split(network, network.links[:0]).sample_non_links(
        -(-network.m // 20), np.random.default_rng(0)
    )
    noisy = linkbench.load(
        pd.DataFrame(np.r_[network.links, false], columns=["source", "target"]),
        directed=network.directed,
    )
    ranked = linkbench.predict(noisy, method, "all", spurious=True)
    return roc_auc_score(network.is_link(ranked[["source", "target"]].to_numpy()), ranked["score"])
