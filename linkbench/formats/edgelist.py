"""Edge lists: a link on each row, with or without a header. SNAP and KONECT files are such."""

import re
from dataclasses import replace

import numpy as np

from linkbench.errors import LinkbenchError
from linkbench.formats import values
from linkbench.formats.columns import named_columns, names_both_ends
from linkbench.formats.table import WHITESPACE, Table, column_place
from linkbench.listing import Listing, Reading

TITLE_ROWS = 20  # how far down a header is looked for
_SAMPLE = 1000
_KONECT = re.compile(r"%\s*(sym|asym|bip)\b")
_UNIX_TIMES = 1e8, 5e9  # 1973 to 2128


def read_edge_list(table: Table, reading: Reading) -> Listing:
    """Find the header and the columns, and list the links."""
    header, body, about_header = _header_and_body(_without_hashed_comments(table), reading)
    listing = links_of(header, body, reading, about_header)
    listing.typed = True
    _apply_declarations(listing, table)
    return listing


def links_of(header: list[str], body: Table, reading: Reading, about_header: str) -> Listing:
    """The links in the rows under a header, which is empty if there is none."""
    if not len(body.cells):
        return Listing([], [])
    columns = _columns(header, body, reading)
    sources, targets = (body.cells[:, columns[end]] for end in ("source", "target"))
    _check_rows(body, header, (sources == "") | (targets == ""))
    used = [f"{role} '{header[at]}'" for role, at in columns.items() if header and header[at]]
    listing = Listing(sources, targets, lines=body.lines)
    listing.notes = [*body.notes, about_header + (f" ({', '.join(used)})" if used else "")]

    if "weight" in columns:
        cells = body.cells[:, columns["weight"]]
        try:
            listing.weights = values.numbers(cells, body.lines, body.separator, reading.decimal)
        except LinkbenchError:
            if reading.uses_weights:
                raise
            listing.weights = np.where(cells == "0", 0, np.nan)
    if reading.timed:
        if "time" not in columns:
            raise LinkbenchError("no column of times was found. Name it with `time`.")
        listing.times = values.moments(body.cells[:, columns["time"]], body.lines)
    if "type" in columns:
        kinds = np.array([cell.casefold() for cell in body.cells[:, columns["type"]]])
        listing.directed = True if (kinds == "directed").any() else None
        listing.mutual = kinds == "undirected"
    return listing


def konect_kind(table: Table) -> str | None:
    """'sym', 'asym' or 'bip' if the file has a KONECT header."""
    return next((m[1] for _, text in table.comments[:1] if (m := _KONECT.match(text))), None)


def _apply_declarations(listing: Listing, table: Table) -> None:
    """Take the direction from a KONECT or SNAP header."""
    kind = konect_kind(table)
    if kind == "asym" or any(re.match(r"#\s*Directed graph", x) for _, x in table.comments[:3]):
        listing.directed = True
    elif kind:
        listing.mutual = True
    if kind == "bip":  # the two sides are numbered separately
        listing.sources = [f"left {name}" for name in listing.sources]
        listing.targets = [f"right {name}" for name in listing.targets]


def _without_hashed_comments(table: Table) -> Table:
    """Settle the rows such as '#fox', which are comments unless names begin with # elsewhere."""
    marked = np.array([cell[:1] in ("#", "%") for cell in table.cells[:, 0]], dtype=bool)
    if not marked.any() or any(cell[:1] == "#" for cell in table.cells[:, 1:2].ravel()):
        return table
    filled = (table.cells != "").sum(axis=1)
    for row in np.flatnonzero(marked):
        if row < TITLE_ROWS and names_both_ends(table.cells[row]):
            marked[row] = False
        elif filled[row] == filled[-1] and table.separator != WHITESPACE:
            raise LinkbenchError(
                f"line {table.lines[row]}: '{table.cells[row, 0]}' could be a name or a comment. "
                "Put a space after the mark for a comment, or rename the node."
            )
    hashed = [(table.lines[row], " ".join(table.cells[row])) for row in np.flatnonzero(marked)]
    return replace(table.rows(~marked), comments=sorted(table.comments + hashed))


def _header_and_body(table: Table, reading: Reading) -> tuple[list[str], Table, str]:
    """The header ([] if there is none), the rows of links, and a note that says which."""
    start = None if reading.header is False else _named_header(table, reading)
    table = table.from_row(title_rows(table) if start is None else start)
    if not len(table.cells):
        return [], table, ""
    is_header = reading.header
    if is_header is None:
        is_header = start is not None or _text_above_numbers(table)
    if not is_header:
        first = ", ".join(table.cells[0, :2])
        return _commented_header(table), table, f"no header: the first row ({first}) is a link"
    if table.separator == WHITESPACE:
        table = table.with_corner()
    header = table.cells[0]
    links = np.arange(len(table.cells)) > 0
    if names_both_ends(header):
        links &= (table.cells != header).any(axis=1)  # joined files repeat their header
    body = replace(table, cells=table.cells[links], lines=table.lines[links])
    return list(header), body, f"line {table.lines[0]} is a header"


def _named_header(table: Table, reading: Reading) -> int | None:
    """The first row that has usual column names, or one that the user asked for."""
    asked = (reading.source, reading.target, reading.weight, reading.time)
    wanted = {str(name).casefold() for name in asked if name and not str(name).isdecimal()}
    filled = (table.cells[:_SAMPLE] != "").sum(axis=1)
    for at, row in enumerate(table.cells[:TITLE_ROWS]):
        if wanted and wanted <= {cell.casefold() for cell in row}:
            return at
        if table.separator == WHITESPACE and filled[at] > filled[at + 1 :].max(initial=filled[-1]):
            continue  # a sentence
        if names_both_ends(row) and not any(_recurs(table, above) for above in range(at)):
            # Nodes can be called 'node1' or 'plant' too, but then they turn up in other rows.
            others = table.cells[at + 1 : _SAMPLE]
            plain = {"source", "target", "from", "to"} & {cell.casefold() for cell in row}
            numbered = any(re.search(r"\d", cell) for cell in row[:2])
            stems = {re.sub(r"\d+", "", cell) for cell in others[:, :2].ravel()}
            if plain or not (
                _recurs(table, at) or (numbered and re.sub(r"\d+", "", row[0]) in stems)
            ):
                return at
    return None


def title_rows(table: Table) -> int:
    """How many rows at the top are not part of the table: lone cells, or a block set apart."""
    filled = (table.cells[:_SAMPLE] != "").sum(axis=1)
    start = 0
    for at in range(1, min(TITLE_ROWS, len(filled))):
        apart = table.lines[at] > table.lines[at - 1] + 1 and len(filled) - at > at
        unlike = not np.isin(filled[start:at], filled[at:]).any()
        lone = at == start + 1 and filled[start] == 1 < filled[at:].max()
        if lone and (values.is_number(table.cells[start, 0]) or _recurs(table, start)):
            break  # a link with one end, to be reported as such
        if lone or (apart and unlike and table.cells[start, 0] != ""):
            start = at
    return start


def _recurs(table: Table, row: int) -> bool:
    """Whether a row names something that is a node further down."""
    below = table.cells[row + 1 :, :2]
    below = below[(below != table.cells[row, :2]).any(axis=1)]
    return bool((set(table.cells[row, :2]) - {""}) & set(below.ravel()))


def _text_above_numbers(table: Table) -> bool:
    if table.width > 2 and not table.cells[0, 0] and all(table.cells[0, 1:]):
        return True  # the empty name of a column of row numbers
    for at, name in enumerate(table.cells[0]):
        text = not values.is_number(name) and not values.is_missing(name)
        if text and values.all_numbers(table.cells[1:_SAMPLE, at]) and len(table.cells) > 2:
            return not _recurs(table, 0)
    return False


def _commented_header(table: Table) -> list[str]:
    """Column names from the comment just above the links: '# FromNodeId ToNodeId'."""
    above = [text for line, text in table.comments if line < table.lines[0]]
    between = None if table.separator in " \t" else table.separator
    names = [name.strip() for name in above[-1].lstrip("#% ").split(between)] if above else []
    return names if len(names) == table.width and names_both_ends(names) else []


def _columns(header: list[str], body: Table, reading: Reading) -> dict[str, int]:
    """The column of each role: the user's choice, else by its name, else by its place."""
    chosen = {
        role: column_place(choice, header, body.width)
        for role in ("source", "target", "weight", "time")
        if (choice := getattr(reading, role)) is not None
    }
    named = {role: at for role, at in named_columns(header).items() if at not in chosen.values()}
    columns = named | chosen
    free = [at for at in range(body.width) if at not in columns.values()]
    if header and len(free) > 2 and header[0].casefold() in ("", "id", "#", "no", "index", "row"):
        free = [at for at in free if at != 0]
    if not header and _is_interaction_format(body) and not chosen:
        free.remove(1)
    for end in ("source", "target"):
        if end not in columns:
            if not free:
                raise LinkbenchError(
                    f"line {body.lines[0]}: a link needs two nodes, parted by a comma, "
                    "a semicolon, a tab or a space."
                )
            columns[end] = free.pop(0)
    if columns["source"] == columns["target"]:
        raise LinkbenchError("the source and the target are the same column.")
    extra = [at for at in free if at > max(columns["source"], columns["target"])]
    if header:
        numeric = [at for at in extra if values.all_numbers(body.cells[:_SAMPLE, at])]
        if len(numeric) == 1 and reading.uses_weights:
            columns.setdefault("weight", numeric[0])
    else:
        for at, role in zip(extra, ("weight", "time"), strict=False):
            sample = body.cells[:_SAMPLE, at]
            if _are_times(sample):
                columns.setdefault("time", at)
            elif reading.uses_weights or any(map(values.is_number, sample)):
                columns.setdefault(role, at)
    return columns


def _is_interaction_format(body: Table) -> bool:
    """Whether the rows read 'source relation target', as in Cytoscape's SIF."""
    if body.width != 3 or len(body.cells) < 3:
        return False
    first, middle, last = (set(column) for column in body.cells.T)
    return bool(first & last) and not middle & (first | last) and not values.all_numbers(last)


def _are_times(cells: np.ndarray) -> bool:
    low, high = _UNIX_TIMES
    return all(
        values.is_date(cell) or (cell.isdecimal() and low < float(cell) < high) for cell in cells
    )


def _check_rows(body: Table, header: list[str], incomplete: np.ndarray) -> None:
    """Refuse a link with one end, and a row whose names were cut at a separator."""
    for row in np.flatnonzero(incomplete)[:1]:
        raise LinkbenchError(
            f"line {body.lines[row]}: '{' '.join(body.cells[row]).strip()}' has only one end of "
            "a link. Complete the row or remove it."
        )
    filled = body.cells != ""
    lengths = body.width - filled[:, ::-1].argmax(axis=1)
    if not body.separator or (lengths.min() == lengths.max() and all(header[1:])):
        return
    usual = max(at + 1 for at, name in enumerate(header) if name) if header else lengths.min()
    for row in np.flatnonzero(lengths > usual):
        rest = body.cells[row, usual : lengths[row]]
        if rest[0].startswith("#") or (not header and usual == 2 and values.all_numbers(rest)):
            continue  # a remark, or a weight that other rows lack
        if not header and usual > 2 and values.all_numbers(body.cells[row, 2:]):
            continue
        raise LinkbenchError(
            f"line {body.lines[row]}: this row has {lengths[row]} cells where {usual} are "
            "expected. If a name or a number holds the separator, put it in double quotes."
        )
