"""PSI-MITAB, the table of molecular interactions that IntAct, BioGRID and MINT publish."""

import io
import re

import numpy as np

from linkbench.io.listing import Listing, listing_of
from linkbench.support.errors import LinkbenchError, counted

_CONFIDENCE, _NEGATIVE = 14, 35  # columns, from 0
_ROW = re.compile(r"(?m)^(?:(?:[^\t\n:]+:[^\t\n]+|-)\t){2}(?:[^\t\n]*\t){12}")
_SCORE = r":(\d*\.?\d+(?:[eE][-+]?\d+)?)(?:[|(]|$)"
_SCORES = re.compile("miscore" + _SCORE), re.compile(_SCORE)


def is_mitab(start: str) -> bool:
    """Whether a row has 15 columns or more, led by two ids such as 'uniprotkb:P04637'."""
    return "MI:" in start and bool(_ROW.search(start))


def read_mitab(text: str) -> Listing:
    """List the interactions. A row is one piece of evidence, so a pair gets its best confidence."""
    place: dict[str, int] = {}
    best: dict[tuple[int, ...], tuple[float, int]] = {}
    skipped = {"with one interactor": 0, "marked negative": 0, "for a pair listed before": 0}
    for number, line in enumerate(io.StringIO(text), 1):
        if not line.strip() or line[0] == "#" or (number == 1 and not _ROW.match(line)):
            continue
        row = [cell.strip() for cell in line.split("\t")]
        if len(row) <= _CONFIDENCE:
            raise LinkbenchError(f"line {number} has {len(row)} columns, and MITAB has 15 or more.")
        pair = tuple(place.setdefault(x, len(place)) for x in row[:2] if x not in ("-", ""))
        if len(pair) < 2:
            skipped["with one interactor"] += 1
        elif row[_NEGATIVE:] and row[_NEGATIVE].lower() == "true":
            skipped["marked negative"] += 1
        else:
            pair = pair[::-1] if pair[::-1] in best else pair
            skipped["for a pair listed before"] += pair in best
            found = (x.search(row[_CONFIDENCE]) for x in _SCORES)
            score = next((float(match[1]) for match in found if match), -1.0)
            best[pair] = max(best.get(pair, (-1.0, 0)), (score, number))
    scores, lines = np.array(list(best.values())).reshape(-1, 2).T
    notes = [f"skipped {counted(count, 'row')} {why}" for why, count in skipped.items() if count]
    listing = listing_of(place, list(best), lines=lines.astype(int), notes=["PSI-MITAB", *notes])
    listing.weights = np.where(scores < 0, np.nan, scores) if (scores >= 0).any() else None
    listing.declared = False
    return listing
