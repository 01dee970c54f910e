"""The cells of rows, with one copy of each distinct text, so that a cell costs a few bytes."""

import re
from array import array
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, count

import numpy as np
import pandas as pd

from linkbench.io.delimited import WHITESPACE, Rows

_LONGEST = 200  # bytes in a cell, for `split_quickly`
_FIRST_BYTES = np.array([2 ** (8 * size) - 1 for size in range(9)], np.uint64)
_SIMPLY_QUOTED = re.compile(r' *"([^"]*)"\s*')


@dataclass(frozen=True)
class Cells:
    """Rows of any lengths, one after another."""

    codes: np.ndarray  # each cell's index in `words`
    words: list[str]  # as written, with '' first
    sizes: np.ndarray  # how many cells each row has
    lines: np.ndarray


def gather(rows: Rows) -> Cells:
    """The cells of rows that come one at a time."""
    lines, sizes = array("i"), array("i")

    def measured() -> Iterator[list[str]]:
        for line, row in rows:
            lines.append(line)
            sizes.append(len(row))
            yield row

    index: dict[str, int] = defaultdict(count(1).__next__, {"": 0})
    codes = np.fromiter(map(index.__getitem__, chain.from_iterable(measured())), np.int32)
    return Cells(codes, list(index), np.array(sizes, int), np.array(lines, int))


def split_quickly(text: str, separator: str) -> Cells | None:
    """What `gather` gives, several times faster, by making no Python object for a repeated cell.

    Returns None for the text that needs a real CSV parser: a separator in quotes, or long cells.
    """
    if not separator.isascii() or separator in "".join(text[: 2**14].split('"')[1::2]):
        return None
    data = text.encode() + b"\n" + bytes(8)
    is_end = np.zeros(256, bool)
    is_end[list(b" \t\n" if separator == WHITESPACE else f"{separator}\n".encode())] = True
    raw = np.frombuffer(data, np.uint8)
    ends = np.flatnonzero(is_end[raw]).astype(np.int32)
    lengths = np.diff(ends, prepend=np.int32(-1)) - 1
    if lengths.max() > _LONGEST:
        return None
    row_ends = np.flatnonzero(raw[ends] == ord("\n")) + 1
    if separator == WHITESPACE and not (filled := lengths > 0).all():  # many spaces part as one
        row_ends[:] = np.cumsum(filled, dtype=np.int32)[row_ends - 1]
        ends, lengths = ends[filled], lengths[filled]

    codes, examples = _factorized(data, ends - lengths, lengths)
    spans = zip((ends - lengths)[examples].tolist(), ends[examples].tolist(), strict=True)
    words = ["", *(data[start:end].decode() for start, end in spans)]
    if separator == WHITESPACE and re.search(r"\s", "".join(words)):
        return None
    for at, word in enumerate(words if '"' in text else ()):
        if '"' in word:
            if not (quoted := _SIMPLY_QUOTED.fullmatch(word)):
                return None
            words[at] = quoted[1]
    return Cells(codes, words, np.diff(row_ends, prepend=0), np.arange(len(row_ends)) + 1)


def _factorized(
    data: bytes, starts: np.ndarray, lengths: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """A number from 1 for each distinct cell, or 0 if it is empty, and one cell for each number.

    Cells are compared as integers, eight bytes at a time. Text has no zero bytes to confuse that.
    """
    eights = np.ndarray(len(data) - 7, "<u8", data, strides=1)
    codes = np.zeros(len(starts), np.int32)
    cells, total = np.flatnonzero(lengths).astype(np.int32), 1
    for offset in range(0, lengths.max(initial=0), 8):
        left = lengths[cells] - offset
        keys = eights[starts[cells] + offset]
        keys &= _FIRST_BYTES[np.minimum(left, 8)]
        if offset:  # with the number of the bytes before
            keys = pd.factorize(keys)[0]
            keys *= total
            keys += codes[cells]
        keys, found = pd.factorize(keys)
        codes[cells] = keys + total
        cells, total = cells[left > 8], total + len(found)
    example = np.full(total, -1, np.int32)
    example[codes] = np.arange(len(codes), dtype=np.int32)
    example[0] = -1
    return np.cumsum(example >= 0, dtype=np.int32)[codes], example[example >= 0]
