"""Which columns of an edge list hold the source, the target, the weight and the time."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from linkbench.io import values
from linkbench.io.columns import is_index_heading, named_columns
from linkbench.io.options import Reading
from linkbench.io.table import Table, column_place, distinct
from linkbench.support.errors import LinkbenchError

_UNIX_TIMES = 1e8, 5e9  # 1973 to 2128


def choose_columns(header: list[str], body: Table, reading: Reading) -> dict[str, int]:
    """The column of each role: the user's choice, else by its name, else by what it holds."""
    chosen = {
        role: column_place(choice, header, body.width)
        for role in ("source", "target", "weight", "time")
        if (choice := getattr(reading, role)) is not None
    }
    named = {role: at for role, at in named_columns(header).items() if at not in chosen.values()}
    columns = named | chosen
    free = [at for at in range(body.width) if at not in columns.values()]
    missing = [end for end in ("source", "target") if end not in columns]
    if header and len(free) > len(missing) and 0 in free and is_index_heading(header[0]):
        free.remove(0)
    if len(free) < len(missing):
        raise LinkbenchError(
            f"line {body.lines[0]}: a link needs two nodes, parted by a comma, "
            "a semicolon, a tab or a space."
        )
    ends = _find_ends(header, body, free, reading) if len(missing) == 2 else free
    columns |= dict(zip(missing, ends, strict=False))
    if columns["source"] == columns["target"]:
        raise LinkbenchError("the source and the target are the same column.")

    extra = [at for at in free if at > max(columns["source"], columns["target"])]
    sample = body.cells[:1000]
    if header:
        numeric = [at for at in extra if values.all_numbers(sample[:, at])]
        if len(numeric) == 1 and reading.needs_weights:
            columns.setdefault("weight", numeric[0])
        return columns
    for at, role in zip(extra, ("weight", "time"), strict=False):
        if _are_times(sample[:, at]):
            columns.setdefault("time", at)
        elif reading.needs_weights or any(map(values.is_number, sample[:, at])):
            columns.setdefault(role, at)
    return columns


def other_columns(
    header: list[str], columns: dict[str, int], width: int
) -> Iterator[tuple[str, int]]:
    """The name and the place of each column but the ends and a nameless first, of row numbers."""
    for at, name in enumerate(header or [""] * width):
        if at not in (columns["source"], columns["target"]) and (at or name):
            yield f"'{name}'" if name else f"column {at + 1}", at


def _find_ends(header: list[str], body: Table, free: list[int], reading: Reading) -> list[int]:
    """The first two columns, unless they share no node and a third column of names fits better.

    So a triple is read from its first column to its third, and ids before a link are passed over.
    """
    codes, sample = body.codes, body.sample()
    if len(free) < 3 or len(codes) < 3 or _share_nodes(codes, *free[:2]):
        return free[:2]
    is_name = sample.part(columns=free[:10]).apply(
        lambda x: values.is_text(x) and not values.is_date(x)
    )
    names = [at for at, share in zip(free, is_name.mean(axis=0), strict=False) if share > 0.9]
    first, second, third = free[:3]
    sharing = [list(pair) for pair in combinations(names, 2) if _share_nodes(codes, *pair)]
    if sharing and sharing[0] in ([first, third], [second, third]):
        return sharing[0]
    counts = {at: distinct(codes[:, at]) for at in {first, second, *names}}
    if (
        second in names
        and counts[second] == 1
        and (third in names or _share_nodes(codes, first, third))
    ):
        return [first, third]  # 'fox eats hare'
    if names[:2] == [second, third] and counts[first] == len(codes):
        return [second, third]
    later = max((counts[at] for at in names if at > second), default=0)
    if (sharing or later >= 3 * min(counts[first], counts[second])) and reading.layout is None:
        shown = [f"{at + 1} ('{header[at] if header else body.cells[0, at]}')" for at in free[:6]]
        raise LinkbenchError(
            f"any two of the columns {', '.join(shown)} could hold a link's ends. "
            "Say which: --source COLUMN --target COLUMN."
        )
    return free[:2]


def _share_nodes(codes: np.ndarray, one: int, other: int) -> bool:
    """Whether two columns have a text in common, and one is not just a copy of the other."""
    a, b = codes[:, one], codes[:, other]
    return bool(np.isin(a[a > 0], b).any() and (a == b).mean() < 0.5)


def _are_times(cells: np.ndarray) -> bool:
    low, high = _UNIX_TIMES
    return all(
        values.is_date(cell) or (cell.isdecimal() and low < float(cell) < high) for cell in cells
    )
