"""Remake datasets/*.csv from the public-domain collection in Debian's python3-graph-tool.

apt-get download python3-graph-tool && dpkg -x python3-graph-tool_*.deb unpacked
python scripts/bundle_networks.py unpacked/usr/lib/python3/dist-packages/graph_tool/collection
"""

import csv
import gzip
import struct
import sys
from pathlib import Path

NAMES = ["karate", "dolphins", "polbooks", "adjnoun", "celegansneural", "polblogs", "football"]
SCALARS = {0: "B", 1: "h", 2: "i", 3: "q", 4: "d"}
STRING, PYTHON_OBJECT, FIRST_VECTOR = 6, 14, 7
VERTEX, EDGE = 1, 2


def read_gt(path: Path) -> tuple[list[str], list[tuple[int, int]], list | None]:
    """The node names, the edges as listed, and their values, from graph-tool's binary format."""
    with gzip.open(path) as file:

        def one(code: str) -> int:
            return struct.unpack(f"<{code}", file.read(struct.calcsize(code)))[0]

        def value(kind: int) -> object:
            if kind in SCALARS:
                return one(SCALARS[kind])
            if kind in (STRING, PYTHON_OBJECT):
                return file.read(one("Q")).decode()
            return [value(kind - FIRST_VECTOR) for _ in range(one("Q"))]

        file.read(8)  # magic, version, byte order
        value(STRING)  # a comment
        one("B")  # direction
        n = one("Q")
        edges = [(u, one("B" if n < 256 else "H")) for u in range(n) for _ in range(one("Q"))]
        properties = {}
        for _ in range(one("Q")):
            owner, name, kind = one("B"), value(STRING), one("B")
            properties[owner, name] = [value(kind) for _ in range((1, n, len(edges))[owner])]
    labels = properties.get((VERTEX, "label"), [str(v + 1) for v in range(n)])
    return labels, edges, properties.get((EDGE, "value"))


for name in NAMES:
    labels, edges, weights = read_gt(Path(sys.argv[1], f"{name}.gt.gz"))
    labels = [label.strip() for label in labels]
    rows = [["source", "target"], *([labels[u], labels[v]] for u, v in edges)]
    if weights:
        rows = [[*row, w] for row, w in zip(rows, ["weight", *map(int, weights)], strict=True)]
    with Path(__file__).parents[1].joinpath("datasets", f"{name}.csv").open("w", newline="") as out:
        csv.writer(out, lineterminator="\n").writerows(rows)
