"""Names typed by hand or altered by a spreadsheet, which may not be one name for each node."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping

import numpy as np

from linkbench.io import values
from linkbench.support.errors import LinkbenchError, some

_MONTH = "(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)"
_MADE_DATE = re.compile(rf"\d\d?-{_MONTH}(-\d\d)?|{_MONTH}-\d\d")  # Excel's SEPT2 and MARCH1


def merged_spellings(names: np.ndarray, uses: np.ndarray, merge: bool) -> tuple[np.ndarray, str]:
    """For each name the index of its most used spelling, and the names that were merged, if any.

    Names that look alike are merged only when asked: dl and Dl are different genes of the fly.
    """
    _check_single(names)
    chosen, plain = np.arange(len(names)), plain_spellings(names)
    if len(set(plain)) == len(plain):
        return chosen, ""
    spellings = defaultdict(list)
    for at, spelling in enumerate(plain):
        spellings[spelling].append(at)
    groups = [group for group in spellings.values() if len(group) > 1]
    alike = some(" and ".join(f"'{names[at]}'" for at in group) for group in groups)
    if not merge:
        raise LinkbenchError(
            f"these may be one node spelled in two ways: {alike}. Correct them, or say what they "
            "are: --spellings merge (one node) or --spellings keep (two)."
        )
    for group in groups:
        chosen[group] = max(group, key=lambda at: (uses[at], names[at]))
    return chosen, alike


def plain_spellings(names: Iterable[str]) -> list[str]:
    """Names without what hands vary: letter case, spacing and a final point."""
    text = unicodedata.normalize("NFKC", "\0".join(names)).casefold().replace("_", " ")
    text = re.sub(r"\s\s+|[^\S ]", " ", text)
    return [name.removesuffix(".0").rstrip(". ") for name in text.split("\0")]


def heading_key(name: str) -> str:
    """What is left of a name when R makes it a column's: 'Sea grass' and 'sea.grass' agree."""
    name = name[1:] if name[:1] == "X" and name[1:2].isdigit() else name
    return "".join(filter(str.isalnum, name.casefold()))


def check_unspoiled(names: np.ndarray, addresses: Mapping[str, str], keep: bool = False) -> None:
    """Refuse a spreadsheet's errors, and its dates among other names, unless told to keep them."""
    suspects = [x for x in names if x in addresses or x[:1] == "#" or "-" in x[:4]]
    dates = {x for x in suspects if x in addresses or _MADE_DATE.fullmatch(x)}
    for name in suspects:
        place = f"cell {addresses[name]}" if name in addresses else "a cell"
        if name == "#UNCALCULATED!":
            raise LinkbenchError(
                f"{place} has a formula with no stored value. Open the workbook in a spreadsheet "
                "program, and save it again."
            )
        if values.is_error(name) and (name in addresses or not keep):
            raise LinkbenchError(f"{place} holds the error {name}. Correct it, or remove its row.")
        if name in dates and not keep and not all(map(_is_date, names)):
            raise LinkbenchError(
                f"{place} holds the date '{name.removesuffix(' 00:00:00')}' among names. "
                "Spreadsheets turn names such as SEPT2 into dates: format the column as text and "
                "enter it again or, if it is the name, say --spellings keep."
            )


def _is_date(name: str) -> bool:
    return values.is_date(name) or bool(_MADE_DATE.fullmatch(name))


def _check_single(names: np.ndarray) -> None:
    """Refuse a cell such as 'hare, vole', which lists other nodes."""
    listed = [name for name in names if "," in name or ";" in name]
    known = set(names) if listed else set()
    for name in listed:
        parts = {part.strip() for part in re.split("[,;]", name)}
        if len(parts & known) > 1:
            raise LinkbenchError(
                f"'{name}' lists several nodes in one cell. Say --layout neighbours or, "
                "if that is one node's name, --spellings keep."
            )
