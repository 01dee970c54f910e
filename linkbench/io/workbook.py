"""The rows of one sheet of an Excel or OpenDocument workbook."""

import io
import re
import zipfile
from xml.etree import ElementTree

from linkbench.io import isolated
from linkbench.io.delimited import Rows
from linkbench.io.source import parsing
from linkbench.support.errors import LinkbenchError, some, suggestion

_FORMULA = re.compile(
    rb"<(?:\w+:)?c ([^>]*)>\s*<(?:\w+:)?f\b[^>]*?(?:/>|>[^<]*</[\w:]+>)\s*"
    rb"(?:<(?:\w+:)?v\b[^>/]*>([^<]*))?"
)


def read_sheet(data: bytes, wanted: str | None) -> tuple[str, Rows, dict[str, str]]:
    """A sheet's name, its rows, and the address of the first cell with each error or date.

    With no name given, the sheet is the only visible one that holds a table.
    """
    with parsing("a workbook"):
        names, sheets = isolated.in_own_process(isolated.sheets, data, wanted)
    if not sheets:
        raise LinkbenchError(f"there is no sheet '{wanted}'. {suggestion(wanted or '', names)}")
    filled = [name for name, (rows, _) in sheets.items() if _holds_table(rows)] or [*sheets][:1]
    if len(filled) > 1:
        raise LinkbenchError(f"it has the sheets {some(filled, 20)}. Pick one with --sheet.")
    rows, addresses = sheets[filled[0]]
    with parsing("a workbook"):
        for letters, line in _uncalculated(data, filled[0]):
            column = sum((ord(x) - 64) * 26**at for at, x in enumerate(reversed(letters))) - 1
            row = rows.setdefault(int(line), [])
            row += [""] * (column + 1 - len(row))
            row[column] = "#UNCALCULATED!"
            addresses.setdefault(row[column], letters + line)
    return filled[0], iter(sorted(rows.items())), addresses


def _holds_table(rows: dict[int, list[str]]) -> bool:
    """Whether more than one column is filled. A row's last cell always is."""
    return len(set(map(len, rows.values()))) > 1 or any(any(x[:-1]) for x in rows.values())


def _uncalculated(data: bytes, sheet: str) -> list[tuple[str, str]]:
    """The column and row of each formula in an .xlsx sheet that was saved without its value."""
    if not data.startswith(b"PK"):
        return []
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            return []
        book = archive.read("xl/workbook.xml")
        tag = next(x for x in ElementTree.fromstring(book).iter() if x.get("name") == sheet)
        key = next(value for name, value in tag.items() if name.endswith("}id"))
        parts = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
        target = next(part.attrib["Target"] for part in parts if part.get("Id") == key)
        xml = archive.read(target[1:] if target.startswith("/") else f"xl/{target}")
    formulas = _FORMULA.findall(xml) if b"f>" in xml else []
    # XlsxWriter stores 0 for every formula, and asks Excel to calculate them on opening.
    zeros = b'fullCalcOnLoad="1"' in book and all(value == b"0" for _, value in formulas)
    cells = [x for x, value in formulas if zeros or not (value or b't="str"' in x)]
    return re.findall(r'\br="([A-Z]{1,3})(\d+)"', b" ".join(cells).decode())
