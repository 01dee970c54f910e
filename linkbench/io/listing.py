"""What every reader returns: the links as their source lists them."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from linkbench.support.errors import LinkbenchError

MAX_DECLARED_NODES = 10**7


@dataclass
class Listing:
    """Links in the source's order, with their loops and repeats."""

    nodes: np.ndarray  # the distinct names, as objects, in any order
    ends: np.ndarray  # k × 2 indices in `nodes`
    weights: np.ndarray | None = None  # NaN where one is missing
    times: np.ndarray | None = None
    directed: bool | None = None  # None if the source does not say
    mutual: np.ndarray | bool = False  # which links the source declares to run both ways
    lines: np.ndarray | None = None  # the line of each link, for messages
    declared: bool = True  # whether the source lists its nodes, and not only its links
    typed: bool = False  # whether each mention of a node may have been typed by hand
    left: np.ndarray | None = None  # a mask of one side's nodes, if the source has two sides
    unobserved: np.ndarray | None = None  # pairs that a matrix marks NA, like `ends`
    notes: list[str] = field(default_factory=list)
    other_columns: dict[str, Any] = field(default_factory=dict)  # a table's, by their headings


def listing_of(nodes: Iterable[Hashable], ends: Any, **fields: Any) -> Listing:
    """A Listing from plain lists. `ends` holds pairs of indices, or the indices in a row."""
    return Listing(objects(nodes), np.array(ends, int).reshape(-1, 2), **fields)


def objects(names: Iterable[Hashable]) -> np.ndarray:
    """Names as an array that keeps their types, tuples included."""
    return np.fromiter(names, object)


def two_sides(
    left: Sequence[Hashable] | np.ndarray,
    right: Sequence[Hashable] | np.ndarray,
    always: bool = False,
) -> tuple[np.ndarray, np.ndarray]:
    """The nodes of two sides in one array, and a mask of the left's.

    If the sides share numbers, or if `always`, all nodes become 'left 1', 'right 1' and so on.
    Of other names, only those on both sides are marked so.
    """
    shared = set(map(str, left)) & set(map(str, right))
    if always or (shared and all(map(str.isdecimal, shared))):
        shared = {*map(str, left), *map(str, right)}
    sides = (("left", left), ("right", right))
    names = (f"{side} {x}" if str(x) in shared else x for side, names in sides for x in names)
    return objects(names), np.arange(len(left) + len(right)) < len(left)


def check_declared(nodes: int) -> None:
    """Refuse a small file that declares a vast number of nodes."""
    if nodes > MAX_DECLARED_NODES:
        raise LinkbenchError(f"it declares {nodes:,} nodes; the limit is {MAX_DECLARED_NODES:,}.")
