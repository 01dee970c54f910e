"""UCINET's DL: a header of settings and labels, then matrices, edge lists or node lists."""

import re
from dataclasses import dataclass

import numpy as np

from linkbench.io import values
from linkbench.io.formats.matrix import from_matrix
from linkbench.io.listing import Listing, check_declared, listing_of, objects, two_sides
from linkbench.io.options import Reading
from linkbench.support.errors import LinkbenchError, some

_SECTION = re.compile(r"(?i)\b((?:(?:row|col(?:umn)?|level|matrix)\s+)?labels|data)\s*:")
_WORD = re.compile(r'"([^"\n]*)"|\'([^\'\n]*)\'(?![^\s,])|([^\s,]+)')
_FORMATS = {
    "fm": "fullmatrix",
    "uh": "upperhalf",
    "lh": "lowerhalf",
    "el1": "edgelist1",
    "el2": "edgelist2",
    "nl1": "nodelist1",
    "nl2": "nodelist2",
}


@dataclass(frozen=True)
class _Header:
    form: str
    shape: tuple[int, int]
    two_mode: bool
    labels: tuple[list[str], list[str]]  # of the rows and of the columns, [] if not given
    embedded: tuple[bool, bool]  # whether those are in the data instead
    diagonal: bool
    levels: list[str]  # the names of the file's matrices


def is_dl(start: str) -> bool:
    """Whether a file that starts so is DL."""
    return bool(re.match(r"(?i)dl[\s,]+(n[rcm]?\s*[=\s]\s*\d|format\s*=)", start)) and bool(
        re.search(r"(?i)\b(data|labels)\s*:", start)
    )


def read_dl(text: str, reading: Reading) -> Listing:
    """List the links of the file's first matrix, or of the one that `reading.sheet` names."""
    if not (data := re.search(r"(?i)\bdata\s*:", text)):
        raise LinkbenchError("this UCINET DL file has no 'data:'.")
    header = _header(text[: data.start()])
    if reading.sheet and reading.sheet not in header.levels:
        raise LinkbenchError(f"its matrices are: {some(header.levels)}. Pick one with --sheet.")
    level = header.levels.index(reading.sheet) if reading.sheet else 0
    if "list" in header.form:
        listing = _from_lists(text, data.end(), header, level)
    else:
        listing = _from_matrices(_words(text[data.end() :]), header, level, reading)
    if len(header.levels) > 1:
        listing.notes.append(
            f"only '{header.levels[level]}' was read, of the matrices {some(header.levels)} "
            "(--sheet picks another)"
        )
    return listing


def _words(text: str) -> list[str]:
    return ["".join(parts) for parts in _WORD.findall(text)]


def _header(text: str) -> _Header:
    embedded = [x.lower()[:3] for x in re.findall(r"(?i)(row|col\w*)?\s*labels\s+embedded", text)]
    settings, *parts = _SECTION.split(re.sub(r"(?i)(row|col\w*)?\s*labels\s+embedded:?", " ", text))
    lists = {x.lower()[:3]: _words(y) for x, y in zip(parts[::2], parts[1::2], strict=True)}
    settings = settings.lower()
    sizes = {x: int(y) for x, y in re.findall(r"\b(n[rcm]?)\s*[=\s]\s*(\d{1,18})", settings)}
    form = stated[1] if (stated := re.search(r"format\s*[=\s]\s*(\w+)", settings)) else "fm"
    form = _FORMATS.get(form, form)
    if form not in _FORMATS.values():
        raise LinkbenchError(
            f"of UCINET DL's formats, linkbench reads {some(_FORMATS.values(), 9)}."
        )
    shape = sizes.get("nr", sizes.get("n", 0)), sizes.get("nc", sizes.get("n", 0))
    check_declared(max(*shape, sizes.get("nm", 1)))
    labels = lists.get("row", lists.get("lab", [])), lists.get("col", lists.get("lab", []))
    for names, size in zip(labels, shape, strict=True):
        if not size or len(set(names)) != len(names) or len(names) not in (0, size):
            raise LinkbenchError(
                f"the DL header declares {size} nodes, and has {len(set(names))} labels."
            )
    levels = (
        lists.get("lev") or lists.get("mat") or [str(x + 1) for x in range(sizes.get("nm") or 1)]
    )
    return _Header(
        form,
        shape,
        "n" not in sizes or form.endswith("2"),
        labels,
        (bool({"", "row"} & set(embedded)), bool({"", "col"} & set(embedded))),
        not re.search(r"diagonal\s*=?\s*absent", settings),
        levels,
    )


def _from_matrices(words: list[str], header: _Header, level: int, reading: Reading) -> Listing:
    (height, width), (rows, columns) = header.shape, header.labels
    wrong = LinkbenchError(f"the data do not fill {len(header.levels)} × {height} × {width} cells.")
    if height * (width - 1) > 2 * len(words):
        raise wrong
    i, j = np.ogrid[:height, :width]
    given = {"upperhalf": i <= j, "lowerhalf": i >= j}.get(
        header.form, np.ones((height, width), bool)
    )
    given = given & ((i != j) | header.diagonal)
    slots = np.c_[np.full(height, header.embedded[0]), given]  # each row's label, then its cells
    size = slots.sum() + width * header.embedded[1]
    if len(words) != size * len(header.levels):
        raise wrong
    words = words[level * size : (level + 1) * size]
    if header.embedded[1]:
        columns, words = words[:width], words[width:]
    cells = np.full(slots.shape, "", object)
    cells[slots] = words
    rows = list(cells[:, 0]) if header.embedded[0] else rows
    entries = values.numbers(cells[:, 1:], np.arange(height) + 1, "", ".")
    if header.two_mode and reading.two_sided is None and not set(rows) & set(columns):
        reading = Reading(two_sided=True)
    return from_matrix(entries, reading, rows or None, columns or None, first=1, blank=~given)


def _from_lists(text: str, start: int, header: _Header, level: int) -> Listing:
    places = [{name: at for at, name in enumerate(names)} for names in header.labels]
    if not header.two_mode:
        places = [places[0] or places[1]] * 2

    def index(word: str, axis: int) -> int:
        if header.embedded[axis] or not (word.isdecimal() and len(word) < 20):
            at = places[axis].setdefault(word, len(places[axis]))
        else:
            at = int(word) - 1
        if not 0 <= at < header.shape[axis]:
            raise LinkbenchError(f"'{word}' is not one of the {header.shape[axis]} nodes declared.")
        return at

    ends, weights, lines, matrix = [], [], [], 0
    for number, line in enumerate(text[start:].split("\n"), text.count("\n", 0, start) + 1):
        row = _words(line)
        matrix += row == ["!"]  # which ends a matrix
        if not row or row == ["!"] or matrix != level:
            continue
        edge = header.form.startswith("edge")
        source = index(row[0], 0)
        for target in row[1 : 2 if edge else None]:
            ends.append((source, index(target, 1)))
            weights.append(row[2] if edge and row[2:] else "")
            lines.append(number)
    axes = [
        [*place, *map(str, range(len(place) + 1, size + 1))]
        for place, size in zip(places, header.shape, strict=True)
    ]
    listing = listing_of(axes[0], ends, lines=np.array(lines), directed=not header.two_mode)
    if header.two_mode:
        listing.nodes, listing.left = two_sides(axes[0], axes[1])
        listing.ends[:, 1] += header.shape[0]
    if any(weights):
        listing.weights = values.numbers(
            objects(x or "1" for x in weights), np.array(lines), "", "."
        )
    return listing
