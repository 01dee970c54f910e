"""Finding names among a network's nodes."""

from collections.abc import Hashable, Sequence
from typing import Literal

import numpy as np
import pandas as pd

from linkbench.graph.network import Network
from linkbench.io.options import Reading
from linkbench.io.spellings import plain_spellings


def node_indices(
    network: Network,
    names: Sequence[Hashable] | np.ndarray,
    reading: Reading,
    *,
    column: Literal["source", "target"] | None = None,
) -> np.ndarray:
    """Look names up among a network's nodes. The number 7 matches the text '7'.

    Args:
        network: The network.
        names: The names, in any order and with any repeats.
        reading: The network's options. With `spellings="merge"`, 'Fox' finds 'fox'.
        column: The column that the names come from. If the network's two sides are numbered
            separately, '1' is then 'left 1' as a source and 'right 1' as a target.

    Returns:
        Each name's index in `network.nodes`, or -1 if it is not there.

    >>> from linkbench import load
    >>> node_indices(load([(7, 8), (8, 9)]), ["9", 7, "fox"], Reading()).tolist()
    [2, 0, -1]
    """
    codes, distinct = pd.factorize(np.fromiter(names, object, len(names)))
    index = {name_text(node): at for at, node in enumerate(network.nodes)}
    texts = [name_text(name) for name in distinct]
    if column:
        side = "left " if column == "source" else "right "
        texts = [side + x if x not in index and side + x in index else x for x in texts]
    found = [index.get(text, -1) for text in texts]
    if reading.spellings == "merge" and -1 in found:
        plain = dict(zip(plain_spellings(index), index.values(), strict=False))
        alike = zip(found, plain_spellings(texts), strict=False)
        found = [at if at >= 0 else plain.get(text, -1) for at, text in alike]
    return np.array([*found, -1])[codes]  # a gap has the code -1


def has_numbered_sides(network: Network) -> bool:
    """Whether all nodes were renamed 'left 1', 'right 1', ... to keep the two sides apart."""
    return all(str(node).startswith(("left ", "right ")) for node in network.nodes)


def name_text(name: Hashable) -> str:
    """A name as a file would spell it. A column with a gap turns pandas' 7 into 7.0."""
    whole = isinstance(name, float | np.floating) and float(name).is_integer()
    return str(int(name) if whole else name)  # type: ignore[call-overload]
