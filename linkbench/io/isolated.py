"""The libraries that end their whole process on some files, and a process to call them in.

Calamine aborts if a sheet does not fit in memory, and SciPy crashes on a damaged MATLAB file.
This file is also the script that the process runs, so it imports little.
"""

import datetime
import io
import os
import pickle
import subprocess
import sys
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

MAX_CELLS = 30_000_000  # of a sheet, from A1 to its last filled cell
MAX_MEMORY = 3 * 2**30


def in_own_process(function: Callable[..., Any], *arguments: Any) -> Any:
    """Call one of this file's functions in a new process. A failure is a RuntimeError."""
    done = subprocess.run(
        [sys.executable, "-P", __file__, function.__name__],
        input=pickle.dumps(arguments),
        capture_output=True,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "OPENBLAS_NUM_THREADS": "1"},
    )
    if not done.returncode:
        return pickle.loads(done.stdout)
    reason = done.stderr.decode(errors="replace").strip().rpartition("\n")[2].split(": ", 1)[-1]
    vague = done.returncode != 1 or reason in ("MemoryError", "Cannot detect file format")
    raise RuntimeError("it is damaged, or too large." if vague else reason)


def matrices(data: bytes) -> dict[str, Any]:
    """A MATLAB file's matrices by name, with those that are fields of a struct."""
    from scipy.io import loadmat

    return dict(_matrices(loadmat(io.BytesIO(data))))


def _matrices(variables: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    for name, value in variables.items():
        if getattr(value, "ndim", 0) != 2:
            continue
        if value.dtype.names and value.size == 1:
            yield from _matrices({f"{name}.{x}": value[0, 0][x] for x in value.dtype.names})
        elif value.dtype.kind in "biuf" and min(value.shape) > 1:
            if hasattr(value, "tocsc"):
                value.tocsc().check_format()
            yield name, value


def sheets(data: bytes, wanted: str | None) -> tuple[list[str], dict[str, tuple]]:
    """The names of all sheets, and the content of the wanted one or else of the visible ones."""
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    chosen = [
        sheet.name
        for sheet in book.sheets_metadata
        if (wanted is None and sheet.visible == SheetVisibleEnum.Visible)
        or (wanted is not None and sheet.name.casefold() == wanted.casefold())
    ]
    return book.sheet_names, {name: _content(book, name) for name in chosen}


def _content(book: Any, name: str) -> tuple[dict[int, list[str]], dict[str, str]]:
    """The filled rows by their numbers, and the address of each error and date."""
    from python_calamine import CalamineError, CellError

    too_large = ValueError(
        f"the sheet '{name}' is too large, or has a filled cell far from its table. Delete the "
        "rows and columns beyond the table, or save it as CSV."
    )
    try:
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
    except CalamineError as error:
        raise too_large if "limit" in str(error) else error from None
    if sheet.end and (sheet.end[0] + 1) * (sheet.end[1] + 1) > MAX_CELLS:
        raise too_large
    rows, addresses = {}, dict[str, str]()
    for line, row in enumerate(sheet.to_python(skip_empty_area=False, preserve_errors=True), 1):
        if row.count("") == len(row):
            continue
        while row[-1] == "":
            row.pop()
        for column, value in enumerate(row):
            if isinstance(value, str):
                row[column] = unicodedata.normalize("NFC", value)
            elif isinstance(value, CellError | datetime.date):
                row[column] = value.value if isinstance(value, CellError) else _date_text(value)
                addresses.setdefault(row[column], f"{_letters(column)}{line}")
            else:
                whole = isinstance(value, float) and value.is_integer()
                row[column] = str(int(value) if whole else value)
        rows[line] = row
    return rows, addresses


def _date_text(date: datetime.date) -> str:
    return str(date) if isinstance(date, datetime.datetime) else f"{date} 00:00:00"


def _letters(column: int) -> str:
    return (_letters(column // 26 - 1) if column >= 26 else "") + chr(65 + column % 26)


if __name__ == "__main__":
    with suppress(ImportError, ValueError):  # not on Windows, nor above a limit that is set already
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (MAX_MEMORY, MAX_MEMORY))
    pickle.dump(globals()[sys.argv[1]](*pickle.load(sys.stdin.buffer)), sys.stdout.buffer)
