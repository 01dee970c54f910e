"""Records with chosen values, so that reports can be tested without running any method."""

from pathlib import Path

import numpy as np

from linkbench.reporting.records import Cell, Column, Record, Settings, write_record
from linkbench.reporting.results import Results


def column(values, metrics=("auc",), identity="plug-in 0", parameters=None, **cell):
    cells = {x: Cell(**{"values": list(values), "setting": ""} | cell) for x in metrics}
    return Column(
        identity=identity, parameters=parameters or {}, swept=len(values), device="cpu", cells=cells
    )


def record(name, methods, directed=False, settings=None, **keys):
    """`methods` has each one's values on the splits, or its Column."""
    columns = {
        method: x if isinstance(x, Column) else column(x, identity=method)
        for method, x in methods.items()
    }
    splits = len(next(iter(next(iter(columns.values())).cells.values())).values)
    usual = {
        "network": name,
        "title": name,
        "catalogue": None,
        "checksum": name,
        "weighted": False,
        "given_probe": False,
        "splits": splits,
        "settings": Settings(**settings or {}),
        "statistics": {"directed": directed, "nodes": 100, "links": 1000},
        "methods": columns,
    }
    return Record(**usual | keys)


def around(mean, splits=10, seed=0):
    """Values with exactly this mean, and a standard deviation of about 0.001."""
    noise = np.random.default_rng(seed).normal(0, 0.001, splits)
    return mean + noise - noise.mean()


def saved(records, folder="out"):
    for one in records:
        write_record(Path(folder), one)
    return Results.read(Path(folder))
