"""Matrix Market, with the liberties that Network Repository takes with it."""

import io
import re

import numpy as np
from scipy import sparse

from linkbench.io.formats.matrix import from_matrix
from linkbench.io.listing import Listing, check_declared, listing_of
from linkbench.io.options import Reading
from linkbench.io.source import parsing
from linkbench.support.errors import LinkbenchError

_BANNER = re.compile(r"(?i)\s*%+ ?MatrixMarket\b(.*)")
_SIZES = re.compile(r"\s*(?:%.*\s+)*+(\d{1,12})[ \t]+(\d{1,12})(?:[ \t]+(\d{1,12}))?[ \t]*\n\s*")


def is_matrix_market(text: str, suffix: str) -> bool:
    """Whether the text has the banner or, in an .mtx file, a first row that counts the others."""
    if _BANNER.match(text):
        return True
    sizes = _SIZES.match(text) if suffix == ".mtx" else None
    return bool(sizes and int(sizes[3] or 0) == text[sizes.end() :].strip().count("\n") + 1)


def read_matrix_market(text: str, reading: Reading) -> Listing:
    """List the matrix's links. Its nodes count from 1."""
    banner = _BANNER.match(text)
    words = set(banner[1].lower().split()) if banner else set()
    if not (sizes := _SIZES.match(text, banner.end() if banner else 0)) or "complex" in words:
        raise LinkbenchError("a Matrix Market file needs a row of sizes, and then real numbers.")
    shape = int(sizes[1]), int(sizes[2])
    check_declared(max(shape))
    if not (body := text[sizes.end() :]) or body.startswith("%"):
        return listing_of([], [])
    half = not words.isdisjoint({"symmetric", "skew-symmetric", "hermitian"})
    skew = "skew-symmetric" in words
    with parsing("Matrix Market"):
        entries = np.loadtxt(io.BytesIO(body.encode()), comments="%", ndmin=2, encoding="utf-8")
        if "array" in words:  # column by column
            _check_count(
                entries.size,
                shape[0] * (shape[0] + 1 - 2 * skew) // 2 if half else shape[0] * shape[1],
            )
            j, i = (
                np.triu_indices(shape[0], skew)
                if half
                else np.divmod(np.arange(entries.size), shape[0])
            )
            weights = entries.ravel()
        else:
            _check_count(len(entries), int(sizes[3] or len(entries)))
            ends = entries[:, :2]
            if not ((ends >= 1) & (ends <= shape) & (ends == ends.round())).all():
                raise LinkbenchError(f"an entry is outside its {shape[0]:,} × {shape[1]:,} cells.")
            i, j = ends.T.astype(int) - 1
            weights = (
                entries[:, 2]
                if entries.shape[1] > 2 and "pattern" not in words
                else np.ones(len(i))
            )
        matrix = sparse.coo_array((weights, (i, j)), shape=shape)
        if half:
            matrix = matrix + (-1 if skew else 1) * matrix.T
    return from_matrix(matrix, reading, first=1)


def _check_count(found: int, declared: int) -> None:
    if found != declared:
        raise LinkbenchError(f"it declares {declared:,} entries, and has {found:,}.")
