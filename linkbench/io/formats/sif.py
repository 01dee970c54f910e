"""Cytoscape's SIF: a node, a relation and one or more targets on each row, or a node alone."""

from collections.abc import Iterator

import numpy as np

from linkbench.io.columns import names_both_ends
from linkbench.io.listing import Listing, listing_of
from linkbench.support.errors import LinkbenchError

_RELATIONS = {"pp", "pd", "pr", "rc", "cr", "gl", "pm", "mp"}  # those in Cytoscape's manual


def is_sif(start: str, suffix: str) -> bool:
    """Whether a file that starts so is SIF: by its name, or by having only the usual relations."""
    rows = [row for _, row in _rows(start.rpartition("\n")[0] or start) if len(row) > 1]
    if not rows or any(len(row) == 2 for row in rows[:100]):
        return False
    named = any(not row[2].replace(".", "").isdecimal() or row[0].isdecimal() for row in rows[:100])
    return suffix == ".sif" or (named and all(row[1] in _RELATIONS for row in rows))


def read_sif(text: str) -> Listing:
    """List the links of every relation."""
    place: dict[str, int] = {}
    ends: list[int] = []
    lines, notes = [], ["Cytoscape's SIF"]
    for line, row in _rows(text):
        if line == 1 and row[2:] and row[1] not in _RELATIONS and names_both_ends(row):
            notes.append("line 1 is a header")
            continue
        if len(row) == 2:
            raise LinkbenchError(f"line {line}: '{' '.join(row)}' needs a relation and a target.")
        source = place.setdefault(row[0], len(place))
        for target in row[2:]:
            ends += source, place.setdefault(target, len(place))
            lines.append(line)
    return listing_of(place, ends, lines=np.array(lines), typed=True, notes=notes)


def _rows(text: str) -> Iterator[tuple[int, list[str]]]:
    """If there is a tab anywhere, names may hold spaces."""
    separator = "\t" if "\t" in text else None
    for number, line in enumerate(text.split("\n"), 1):
        row = [cell.strip().strip('"') for cell in line.split(separator) if cell.strip()]
        if row and not line.startswith("# "):
            yield number, row
