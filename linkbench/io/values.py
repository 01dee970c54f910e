"""Numbers and dates as people write them."""

import re
import warnings
from collections.abc import Iterable

import numpy as np
import pandas as pd

from linkbench.support.errors import LinkbenchError

MISSING = {"", "na", "n/a", "#n/a", "nan", "null", "none", "-", "–", "—", ".", "?"}
_DECORATION = re.compile(r"[\s'’$€£¥]")
_NUMBER = re.compile(r"[-+]?(\d[\d.,]*|[.,]\d+)(e[-+]?\d+)?%?|[-+]?inf(inity)?")
_GROUPED = {
    mark: re.compile(rf"[-+]?[1-9]\d{{0,2}}(\{group}\d{{2,3}})*\{group}\d{{3}}(\{mark}\d*)?%?")
    for mark, group in (".,", ",.")
}
_ERROR = re.compile(r"#(N/A|NAME\?|(DIV/0|REF|VALUE|NUM|NULL|SPILL|CALC|UNCALCULATED)!)|Err:5\d\d")
_SHORT_YEAR = re.compile(r"^(\d\d?([-/.])\d\d?\2)(\d\d)\b")
_DATE = re.compile(
    r"(\d{1,4}([-/.])\d{1,2}\2\d{1,4}|\d{4}[-/]\d\d|\d{1,2}[- ][a-z]{3,9}\.?[- ,]+\d{2,4}"
    r"|[a-z]{3,9}\.? \d{1,2},? \d{4})([ T].*)?|\d{1,2}:\d\d(:\d\d)?",
    re.IGNORECASE,
)


def is_number(cell: str) -> bool:
    return cell.isdecimal() or (bool(_NUMBER.fullmatch(_bare(cell))) and not is_date(cell))


def is_missing(cell: str) -> bool:
    return cell.casefold() in MISSING


def is_error(cell: str) -> bool:
    """Whether a cell holds a spreadsheet's error, such as #N/A or #REF!."""
    return bool(_ERROR.fullmatch(cell))


def is_text(cell: str) -> bool:
    """Whether a cell is neither a number nor a gap among numbers."""
    return not (is_number(cell) or is_missing(cell) or is_error(cell))


def is_total(cell: str) -> bool:
    """Whether a label heads a row of sums or means that a spreadsheet's author added."""
    return cell.casefold() in ("total", "totals", "grand total", "sum", "mean", "average")


def is_date(cell: str) -> bool:
    return bool(_DATE.fullmatch(cell))


def all_numbers(cells: Iterable[str]) -> bool:
    """Whether there is a number among the cells, and nothing else but gaps."""
    present = [cell for cell in set(cells) if not is_missing(cell)]
    return bool(present) and all(map(is_number, present))


def numbers(
    cells: np.ndarray, lines: np.ndarray, separator: str, decimal: str | None
) -> np.ndarray:
    """A block of cells as floats, NaN where missing. `lines` has the line of each row."""
    if decimal != ",":
        try:
            return np.where(cells == "", "nan", cells).astype(float)
        except ValueError:
            pass
    codes, spellings = pd.factorize(cells.ravel())
    bare = [_bare(cell) for cell in spellings]

    def place(code: int) -> str:
        row = np.argmax(codes == code) // (cells.size // len(cells))
        return f"line {lines[row]}: '{spellings[code]}'"

    mark = decimal or _decimal_mark(bare) or ("," if separator == ";" else None)
    values = np.full(len(bare), np.nan)
    for code, text in enumerate(bare):
        if is_missing(text):
            continue
        if mark is None and "," in text and _NUMBER.fullmatch(text):
            raise LinkbenchError(
                f"{place(code)} could have a decimal comma or a thousands separator. "
                "Say which mark is the decimal one: --decimal , or --decimal ."
            )
        try:
            values[code] = _parsed(text, mark or ".")
        except ValueError:
            unlike = " written like the others" if is_number(text) else ""
            raise LinkbenchError(f"{place(code)} is not a number{unlike}. Correct it.") from None
    return values[codes].reshape(cells.shape)


def coded_numbers(
    codes: np.ndarray, words: np.ndarray, lines: np.ndarray, separator: str, decimal: str | None
) -> np.ndarray:
    """`numbers` for cells given as indices in their distinct texts, each of which is read once."""
    try:
        return numbers(words, np.zeros(len(words)), separator, decimal)[codes]
    except LinkbenchError:  # again on the cells, to name the first line with a fault
        return numbers(words[codes], lines, separator, decimal)


def moments(cells: np.ndarray, lines: np.ndarray) -> np.ndarray:
    """A column of numbers or dates as floats in the order of time."""
    readings = [numbers(cells, lines, "", None)] if all_numbers(cells) else _date_readings(cells)
    whole = [times for times in readings if np.isfinite(times).all()]
    if not whole:
        row = max(int(np.argmin(np.isfinite(times))) for times in readings)
        raise LinkbenchError(
            f"line {lines[row]}: '{cells[row]}' is not a time like the others. "
            "Write numbers, or dates as 2024-01-31."
        )
    for other in whole[1:]:
        if not np.array_equal(whole[0].argsort(kind="stable"), other.argsort(kind="stable")):
            row = int(np.argmax(whole[0] != other))
            raise LinkbenchError(
                f"line {lines[row]}: '{cells[row]}' could have the day, the month or the year "
                "first. Write dates as 2024-01-31."
            )
    return whole[0]


def _bare(cell: str) -> str:
    text = _DECORATION.sub("", cell).replace("−", "-").lower()
    return {"true": "1", "false": "0"}.get(text, text)


def _decimal_mark(cells: list[str]) -> str | None:
    """The mark that some cell shows to be decimal, as it cannot be grouping thousands."""
    for mark, other in (",.", ".,"):
        for cell in cells:
            if mark in cell and _NUMBER.fullmatch(cell) and not _GROUPED[other].fullmatch(cell):
                if cell.count(mark) == 1 and cell.rfind(mark) > cell.rfind(other):
                    return mark
            elif cell.count(other) > 1 and _GROUPED[mark].fullmatch(cell):
                return mark
    return None


def _parsed(text: str, mark: str) -> float:
    group = "." if mark == "," else ","
    if not _NUMBER.fullmatch(text) or (group in text and not _GROUPED[mark].fullmatch(text)):
        raise ValueError(text)
    value = float(text.replace(group, "").replace(mark, ".").removesuffix("%"))
    return value / 100 if text.endswith("%") else value


def _date_readings(cells: np.ndarray) -> list[np.ndarray]:
    """The dates by each layout that they might have, NaN where one does not fit it."""
    if not np.isnan(standard := _dates(cells, format="ISO8601")).any():
        return [standard]
    # pandas holds a column to one layout only if its years have four digits.
    full = [_SHORT_YEAR.sub(lambda x: x[1] + _full_year(x[3]), cell) for cell in cells]
    readings = [_dates(full, dayfirst=first) for first in (False, True)]
    if re.match(r"\d\d-\d\d-\d\d\b", cells[0]):
        readings.append(_dates([_full_year(x[:2]) + x[2:] for x in cells], format="ISO8601"))
    return readings


def _full_year(digits: str) -> str:
    return ("19" if digits >= "69" else "20") + digits


def _dates(cells: np.ndarray | list[str], **how: object) -> np.ndarray:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # pandas remarks on the layout that it infers
        dates = pd.to_datetime(pd.Series(cells), errors="coerce", utc=True, **how)
    instants = dates.dt.tz_localize(None).to_numpy("datetime64[us]")
    return (instants - np.datetime64(0, "us")) / np.timedelta64(1, "s")
