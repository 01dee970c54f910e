"""Pick one field, such as the closing price, from a table that has several for each variable."""

import re
from collections.abc import Sequence
from dataclasses import replace

from linkbench.io.series_cells import Cells
from linkbench.io.table import column_place
from linkbench.support.errors import LinkbenchError, some

# In order of preference. Adjusted prices come first, as splits and dividends leave no jump in them.
_USUAL_FIELDS = [
    *("adjclose", "adjustedclose", "closeadj", "closeadjusted", "adjusted", "close", "closelast"),
    *("closeprice", "closingprice", "pxlast", "last", "price", "value", "return", "returns", "ret"),
]
_FIELD = r"(?P<field>adj(?:usted)?[ _.]?close|adjusted|close|open|high|low|volume)"
_JOINED_NAMES = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (rf"(?P<name>.+?)[ _.:-]+{_FIELD}", rf"{_FIELD}[ _.:-]+(?P<name>.+)")
]


def usual_field(fields: Sequence[str]) -> int | None:
    """Return the place of the field that users would most likely mean, if there is one.

    >>> usual_field(["Open", "Close", "Adj Close", "Volume"])
    2
    """
    plain = [re.sub(r"[\W_]", "", field).casefold() for field in fields]
    return next((plain.index(field) for field in _USUAL_FIELDS if field in plain), None)


def with_one_field(cells: Cells, value: str | None) -> Cells:
    """Keep one column for each variable, where columns are named by a field and a variable.

    The two may be on separate header rows, in either order, or joined, as in 'AAPL.Close'.
    Other tables are returned as they are.
    """
    names = list(cells.frame.columns)
    pairs = {at: x for at, x in enumerate(names) if isinstance(x, tuple) and len(x) == 2}
    pairs = pairs or _split_names(cells.names)
    if not pairs:
        return cells
    levels = [list(dict.fromkeys(str(pair[level]) for pair in pairs.values())) for level in (0, 1)]
    headings = [*levels[0], *levels[1]]
    chosen = column_place(value, headings, 0) if value else _shared_field(headings, pairs)
    if chosen is None:
        if not cells.from_file:
            return cells  # the pairs are distinct, and serve as names
        raise LinkbenchError(
            "more than one column has the same name. Rename them or, if the table has two header "
            f"rows, pick one heading with --value: {some(sorted(levels, key=len)[0])}."
        )
    field, level = headings[chosen], int(chosen >= len(levels[0]))
    kept = {}
    for at, name in enumerate(names):
        if at not in pairs:
            kept[at] = name
        elif not _is_variable(at, pairs):
            kept[at] = name[1] or name[0]
        elif str(pairs[at][level]) == field:
            kept[at] = pairs[at][1 - level]
    frame = cells.frame.iloc[:, list(kept)].set_axis(list(kept.values()), axis=1)
    return replace(cells, frame=frame, notes=[*cells.notes, f"took '{field}' of each variable"])


def _shared_field(headings: list[str], pairs: dict[int, tuple]) -> int | None:
    """The usual field among the headings of variables: yfinance calls its corner cell 'Price'."""
    used = {str(x) for at, pair in pairs.items() if _is_variable(at, pairs) for x in pair}
    return usual_field([heading if heading in used else "" for heading in headings])


def _is_variable(at: int, pairs: dict[int, tuple]) -> bool:
    """Whether a column is no label: it has both headings and, if it is first, shares one."""
    others = (pair for place, pair in pairs.items() if place != at)
    shares = (a == b for pair in others for a, b in zip(pair, pairs[at], strict=True))
    return "" not in pairs[at] and (at > 0 or any(shares))


def _split_names(names: list[str]) -> dict[int, tuple]:
    """Split names such as 'AAPL.Close', if most are such and a variable has several fields."""
    for pattern in _JOINED_NAMES:
        found = enumerate(map(pattern.fullmatch, names))
        pairs = {at: (x["field"], x["name"]) for at, x in found if x}
        fields, variables = ({pair[level] for pair in pairs.values()} for level in (0, 1))
        several = len(pairs) > max(len(names) / 2, len(variables)) and len(variables) > 1
        if several and usual_field(list(fields)) is not None:
            return dict(pairs)
    return {}
