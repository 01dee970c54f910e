"""What the tests of the readers share."""

from pathlib import Path

import numpy as np

from linkbench import load

CASES = Path(__file__).parent / "input_cases"
WEB = {("fox", "hare"): 1.5, ("fox", "vole"): 2, ("owl", "vole"): 1250}


def read(content, name="file.csv", **options):
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return load(name, **options)


def links(network):
    weights = np.ones(network.m) if network.weights is None else network.weights
    return dict(zip(named(network, network.links), weights, strict=True))


def named(network, pairs):
    return [(network.nodes[u], network.nodes[v]) for u, v in pairs]


def spelled(network):
    """The links as one string: 'a-b b-c', or 'a>b b>c' if they are directed."""
    return " ".join(f"{u}{'>' if network.directed else '-'}{v}" for u, v in links(network))
