"""MATLAB files up to version 7, those of the SuiteSparse collection among them."""

import struct
import zlib

import numpy as np
import pandas as pd
from scipy import sparse

from linkbench.io.formats.frames import from_frame
from linkbench.io.formats.matrix import from_matrix
from linkbench.io.isolated import in_own_process, matrices
from linkbench.io.listing import Listing
from linkbench.io.options import Reading
from linkbench.io.source import check_size, parsing
from linkbench.support.errors import LinkbenchError, some

_HEADER_BYTES, _COMPRESSED = 128, 15


def read_matlab(data: bytes, reading: Reading) -> Listing:
    """The file's matrix, or its edge list of two or three columns. Nodes count from 1."""
    with parsing("a MATLAB file (save it with -v7)"):
        intact = _is_intact(data)  # then it is safe to spare the time that a process takes
        found = matrices(data) if intact else in_own_process(matrices, data)
    square = [name for name, value in found.items() if value.shape[0] == value.shape[1]]
    names = ["Problem.A"] if "Problem.A" in found else square or list(found)
    if reading.sheet:
        names = [name for name in found if reading.sheet in (name, name.partition(".")[2])]
    if len(names) != 1:
        raise LinkbenchError(f"its matrices are: {some(found) or 'none'}. Pick one with --sheet.")
    matrix = found[names[0]]
    if sparse.issparse(matrix) or (reading.layout != "edges" and not _lists_links(matrix, reading)):
        return from_matrix(matrix, reading, first=1)
    if not np.isfinite(matrix[:, :2]).all() or (matrix[:, :2] % 1).any():
        raise LinkbenchError(f"'{names[0]}' does not list node numbers. Is it --layout matrix?")
    frame = pd.DataFrame(matrix[:, :3], columns=["source", "target", "weight"][: matrix.shape[1]])
    return from_frame(frame.astype({"source": int, "target": int}), reading)


def _lists_links(matrix: np.ndarray, reading: Reading) -> bool:
    rows, columns = matrix.shape
    return reading.layout is None and rows != columns <= 3 and matrix[:, :2].max() > 1


def _is_intact(data: bytes) -> bool:
    """Whether every variable is compressed and has the right checksum. Refuses too much data."""
    order = {b"IM": "<", b"MI": ">"}.get(data[_HEADER_BYTES - 2 : _HEADER_BYTES])
    if not order or data.startswith(b"MATLAB 7.3"):
        return False
    at, size, intact = _HEADER_BYTES, 0, True
    while at + 8 <= len(data):
        kind, length = struct.unpack_from(f"{order}II", data, at)
        stream, packed = zlib.decompressobj(), data[at + 8 : at + 8 + length]
        for start in range(0, len(packed) if kind == _COMPRESSED else 0, 2**10):
            size += len(stream.decompress(packed[start : start + 2**10]))
            check_size(size)
        at, intact = at + 8 + length, intact and stream.eof
    return intact
