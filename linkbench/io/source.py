"""Getting at a file's content: standard input, compressed files and archives."""

import bz2
import gzip
import io
import lzma
import re
import sys
import tarfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import Any

from linkbench.support.errors import LinkbenchError, some
from linkbench.support.files import declare_input

MAX_BYTES = 2**30
_MAX_LAYERS = 3  # a .tar.gz in a zip
_ZIP, _EXCEL_97 = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_COMPRESSORS: dict[bytes, Any] = {rb"\x1f\x8b": gzip, rb"BZh\d1AY&SY": bz2, rb"\xfd7zXZ": lzma}
_NETWORK_FILE = re.compile(r"out\..*|.*\.(gml|graphml|gexf|net|paj|mtx|mat|sif|dl|edges)")
# How files begin that would otherwise get a complaint about their encoding.
_UNREAD: dict[str, bytes | tuple[bytes, ...]] = {
    "a PDF": b"%PDF-",
    "a Parquet file": b"PAR1",
    "a Feather file": b"ARROW1",
    "an HDF5 file": b"\x89HDF",
    "a NumPy file": b"\x93NUMPY",
    "a Python pickle": (b"\x80\x02", b"\x80\x03", b"\x80\x04", b"\x80\x05"),
    "an R data file": (b"RDX2\n", b"RDX3\n", b"X\n\0\0"),
    "an SQLite database": b"SQLite format 3",
    "a 7z, RAR or Zstandard archive": (b"7z\xbc\xaf", b"Rar!\x1a", b"\x28\xb5\x2f\xfd"),
}


@dataclass(frozen=True)
class Source:
    """A file's bytes, unpacked."""

    data: bytes
    suffix: str  # of the innermost name, in lower case

    @property
    def is_workbook(self) -> bool:
        return self.data.startswith((_ZIP, _EXCEL_97))  # any other zip has been unpacked

    def text(self) -> str:
        """The bytes as UTF-8 text, with every kind of line ending made a newline."""
        try:
            text = self.data.decode("utf-8-sig")
        except UnicodeDecodeError as error:
            line = self.data.count(b"\n", 0, error.start) + 1
            raise LinkbenchError(
                f"line {line}: this is not UTF-8 text. Save it as 'CSV UTF-8' or as .xlsx."
            ) from None
        if "\0" in text:
            raise LinkbenchError("this is not UTF-8 text. Save it as 'CSV UTF-8' or as .xlsx.")
        return text.replace("\r\n", "\n").replace("\r", "\n")


def open_source(path: Path) -> Source:
    """Read a file, or standard input for '-', and unpack it if it is compressed or archived."""
    if str(path) == "-":
        declare_input(0)
        data = _limited(sys.stdin.buffer)
    else:
        declare_input(path)
        with path.open("rb") as file:
            data = _limited(file)
    name = PurePath(path.name)
    for _ in range(_MAX_LAYERS):
        with parsing("an archive"):
            if not (inner := _unpacked(data, name)):
                break
        data, name = inner
    for kind, start in _UNREAD.items():
        if data.startswith(start):
            raise unread_format(kind)
    return Source(data, name.suffix.lower())


def unread_format(kind: str) -> LinkbenchError:
    """The refusal of a format that is known by its name and is not read."""
    return LinkbenchError(f"this is {kind}, which linkbench does not read. Save its data as CSV.")


def check_size(size: int) -> None:
    """Refuse content that unpacks to more bytes than the limit."""
    if size > MAX_BYTES:
        raise LinkbenchError("it unpacks to over 1 GiB, the most that linkbench reads.")


@contextmanager
def parsing(kind: str) -> Iterator[None]:
    """Turn whatever another library's parser raises on a damaged file into a message."""
    try:
        yield
    except (LinkbenchError, MemoryError):
        raise
    except Exception as error:
        raise LinkbenchError(f"this cannot be read as {kind}: {error}") from None


@contextmanager
def reading_from(name: object) -> Iterator[None]:
    """Put a file's name in front of any complaint about it that does not begin with it."""
    try:
        yield
    except LinkbenchError as error:
        if str(error).startswith(f"{name} "):
            raise
        raise LinkbenchError(f"{name}: {error}") from None
    except OSError as error:
        raise LinkbenchError(f"{name}: {error.strerror}.") from None


def _unpacked(data: bytes, name: PurePath) -> tuple[bytes, PurePath] | None:
    """The content and the name of the file inside, or None if this is no container."""
    for start, module in _COMPRESSORS.items():
        if re.match(start, data):
            return _limited(module.open(io.BytesIO(data))), PurePath(name.stem)
    if data[257:263] in (b"ustar\0", b"ustar ") and b"\0" in data[:257]:
        with tarfile.open(fileobj=io.BytesIO(data)) as tar:
            member = _data_file([item.name for item in tar if item.isfile()])
            return _limited(tar.extractfile(member)), PurePath(member)
    if not data.startswith(_ZIP):
        return None
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if "word/document.xml" in archive.namelist():
            raise unread_format("a Word document")
        if {"[Content_Types].xml", "content.xml"} & set(archive.namelist()):  # a workbook
            check_size(sum(item.file_size for item in archive.infolist()))
            if damaged := archive.testzip():  # which also shows that the sizes are true
                raise LinkbenchError(f"the workbook is damaged in its part {damaged}.")
            return None
        member = _data_file([x for x in archive.namelist() if not x.endswith("/")])
        return _limited(archive.open(member)), PurePath(member)


def _limited(file: Any) -> bytes:
    data = io.BytesIO()
    while chunk := file.read(2**20):
        check_size(data.tell() + len(chunk))
        data.write(chunk)
    return data.getvalue()


def _data_file(members: list[str]) -> str:
    """The archive's one data file. Beside a file in a network format, a .txt is its description."""
    names = {member: PurePath(member).name.lower() for member in members}
    extras = (".", "readme", "meta.", "ent.", "licen")
    found = [member for member in members if not names[member].startswith(extras)]
    if any(_NETWORK_FILE.fullmatch(names[member]) for member in found):
        found = [x for x in found if names[x].startswith("out.") or not names[x].endswith(".txt")]
    if len(found) != 1:
        raise LinkbenchError(
            f"the archive must hold one data file, and it holds {some(found) or 'none'}. "
            "Unpack it and name the file."
        )
    return found[0]
