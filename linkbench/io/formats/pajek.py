"""Pajek networks (.net) and projects (.paj)."""

import re
from collections.abc import Iterator

import numpy as np

from linkbench.io.formats.graphs import distinct_names
from linkbench.io.listing import Listing, check_declared, listing_of
from linkbench.support.errors import LinkbenchError

_LINKS = ("arcs", "edges", "arcslist", "edgeslist", "matrix")
# In a project these have a *Vertices line of their own, which declares no nodes.
_OTHER_OBJECTS = ("partition", "vector", "permutation", "cluster", "hierarchy")
_VERTEX = re.compile(r'(\S+)\s*(?:"([^"]*)"|([^\s\[]\S*)?)')


def read_pajek(text: str) -> Listing:
    """The file's first network. Its arcs make it directed; its edges run both ways."""
    labels: dict[int, str] = {}
    links: list[tuple[int, int, float | None, bool, int]] = []
    notes, n, matrix_row, first_side = [], 0, 0, 0
    for number, section, line in _network_lines(text):
        words = line.split()
        try:
            if section == "another":
                notes.append(f"only the first network was read; another begins on line {number}")
            elif section == "size":
                check_declared(n := int(words[1]))
                first_side = int(words[2]) if words[2:] and words[2].isdecimal() else 0
                first_side *= first_side < n
            elif section == "vertices":
                vertex = _VERTEX.match(line)
                assert vertex  # the line is not empty
                labels[_vertex(vertex[1], n)] = (vertex[2] or vertex[3] or "").strip()
            elif section == "matrix":
                if len(words) != n - first_side:
                    raise LinkbenchError(f"a row of the matrix needs {n - first_side} numbers.")
                matrix_row = matrix_row % (first_side or n) + 1
                cells = enumerate(map(float, words), first_side + 1)
                links += [(matrix_row, v, w, bool(first_side), number) for v, w in cells if w]
            else:
                words = words[words[0].endswith(":") :]  # the number of a relation
                u, mutual = _vertex(words[0], n), section.startswith("edges")
                if section.endswith("list"):
                    links += [(u, _vertex(v, n), None, mutual, number) for v in words[1:]]
                else:
                    # After the ends come a weight, drawing options or times such as [1-4].
                    weighted = words[2:] and not words[2][0].isalpha() and words[2][0] != "["
                    weight = float(words[2]) if weighted else None
                    links.append((u, _vertex(words[1], n), weight, mutual, number))
        except (ValueError, IndexError):
            raise LinkbenchError(f"line {number}: '{line[:60]}' is not valid Pajek.") from None
        except LinkbenchError as error:
            raise LinkbenchError(f"line {number}: {error}") from None
    if not links:
        return listing_of([], [])
    names = distinct_names(range(1, n + 1), [labels.get(v, "") for v in range(1, n + 1)])
    sources, targets, weights, both_ways, lines = zip(*links, strict=True)
    listing = listing_of(
        names, np.column_stack([sources, targets]) - 1, lines=np.array(lines), notes=notes
    )
    if any(weight is not None for weight in weights):
        listing.weights = np.array([1 if weight is None else weight for weight in weights], float)
    listing.left = np.arange(n) < first_side if first_side else None
    listing.directed, listing.mutual = not all(both_ways), np.array(both_ways)
    return listing


def _network_lines(text: str) -> Iterator[tuple[int, str, str]]:
    """The lines of the first network, each with its number and the section that it is in."""
    section, inside, begun = "", True, False
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        if not line or line.startswith("%"):
            continue
        if not line.startswith("*"):
            if inside and section:
                yield number, section, line
            continue
        keyword = re.split(r"[\s:]", line[1:].lower())[0]
        section = ""
        if keyword == "network" or (keyword == "vertices" and inside):
            if begun:
                yield number, "another", line
                return
            inside = True
            if keyword == "vertices":
                section, begun = keyword, True
                yield number, "size", line
        elif keyword in _OTHER_OBJECTS:
            inside = False
        elif keyword in _LINKS:
            section = keyword
        elif inside and keyword not in ("description", "title"):
            raise LinkbenchError(f"line {number}: '*{keyword}' is not a Pajek section.")


def _vertex(word: str, n: int) -> int:
    if not 1 <= int(word) <= n:
        raise LinkbenchError(f"there is no vertex {word}; *Vertices declares {n}.")
    return int(word)
