import datetime
import io
import re
import struct
import subprocess
import sys
import zipfile
import zlib
from pathlib import Path

import openpyxl
import pytest

from linkbench import LinkbenchError, load
from tests.io.reading import read, spelled

SHEET = "xl/worksheets/sheet1.xml"


def xlsx(*rows, **cells):
    book, data = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    for address, value in cells.items():
        book.active[address] = value
    book.save(data)
    return data.getvalue()


def rewritten(data, change):
    """A workbook whose sheet is the pieces that `change` makes of its XML."""
    result = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(result, "w", 8, True, 1) as new:
        for name in old.namelist():
            with new.open(name, "w") as part:
                part.writelines(change(old.read(name)) if name == SHEET else [old.read(name)])
    return result.getvalue()


def ods(rows):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", f'<x><table:table table:name="S">{rows}</table:table></x>')
    return data.getvalue()


def ods_row(*cells, across=1, down=1):
    cell = f'<table:table-cell office:value-type="string" table:number-columns-repeated="{across}">'
    row = "".join(f"{cell}<text:p>{text}</text:p></table:table-cell>" for text in cells)
    return f'<table:table-row table:number-rows-repeated="{down}">{row}</table:table-row>'


def test_opendocument():
    assert spelled(read(ods(ods_row("a", "b") + ods_row("b", "c")))) == "a-b b-c"


def test_a_workbook_with_several_sheets_asks_which():
    book = openpyxl.Workbook()
    book.active.append(["a", "b"])
    book.create_sheet("Spring").append([7, 8.0])
    book.create_sheet("Notes").append(["Counted by hand"])
    book.save("two.xlsx")
    with pytest.raises(LinkbenchError, match=r"Sheet, Spring\. Pick one with --sheet"):
        load("two.xlsx")
    assert load("two.xlsx", sheet="spring").nodes == ("7", "8")


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([["", "x", "y"], ["a", 1, "#N/A"], ["b", 0, 1]], "cell C2 holds the error #N/A"),
        ([["", "x", "y"], ["a", 1, "#DIV/0!"], ["b", 0, 1]], "cell C2 holds the error #DIV/0!"),
        (
            [["", "x", datetime.date(2024, 3, 1)], ["a", 1, 0], ["b", 0, 1]],
            "cell C1 holds the date",
        ),
        ([["a", "b", 1], ["b", "c", "=C1*2"]], "cell C2 has a formula with no stored value"),
    ],
)
def test_spoiled_cells_are_named(rows, message):
    with pytest.raises(LinkbenchError, match=message):
        read(xlsx(*rows), weighted=True)


def test_spoiled_cells_that_are_not_used_do_no_harm():
    day = datetime.date(2024, 3, 1)
    data = xlsx(["from", "to", "x", "date"], ["a", "b", "=1+1", day], ["b", "c", "#REF!", day])
    assert spelled(read(data, time="date")) == "a-b b-c"


def test_a_formulas_stored_value_is_used_unless_all_are_a_writers_zeros():
    data = xlsx(["a", "b", 1], ["b", "c", "=C1*2"])

    def storing(value):
        return rewritten(data, lambda x: [x.replace(b"<v />", value).replace(b"<v/>", value)])

    assert read(storing(b"<v>2</v>"), weighted=True).weights.tolist() == [1, 2]
    with pytest.raises(LinkbenchError, match="no stored value"):
        read(storing(b"<v>0</v>"), weighted=True)


def inflating_mat():
    # After a full flush, a deflate stream's blocks stand alone and can be repeated.
    stream = zlib.compressobj()
    first, block = (stream.compress(bytes(2**24)) + stream.flush(zlib.Z_FULL_FLUSH) for _ in "12")
    packed = first + block * 400
    return b"MATLAB 5.0".ljust(124) + b"\0\1IM" + struct.pack("<II", 15, len(packed)) + packed


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces a cap on address space")
@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: xlsx(["a", "b"], XFD1048576=1), "far from its table"),
        (lambda: ods(ods_row("a", across=16384, down=1048576)), "too large"),
        (lambda: rewritten(xlsx(["a", "b"]), lambda x: [x, *[b" " * 2**24] * 65]), "1 GiB"),
        (inflating_mat, "1 GiB"),
    ],
    ids=["far cell", "repeated cells", "xlsx", "mat"],
)
def test_a_small_file_that_would_fill_the_memory_is_refused(make, message):
    import resource

    Path("bomb").write_bytes(make())
    done = subprocess.run(
        [sys.executable, "-m", "linkbench", "describe", "bomb"],
        capture_output=True,
        text=True,
        timeout=120,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (4 * 10**9, 4 * 10**9)),
    )
    assert done.returncode == 1 and re.search(message, done.stderr), done.stderr
