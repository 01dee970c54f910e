"""Whether a row that begins with # or % is a comment, or has a name such as #fox or '% cover'."""

from typing import TYPE_CHECKING

import numpy as np

from linkbench.io import values
from linkbench.io.columns import names_both_ends
from linkbench.io.delimited import REMARK, WHITESPACE
from linkbench.support.errors import LinkbenchError

if TYPE_CHECKING:
    from linkbench.io.table import Table


def comment_rows(table: "Table", marked: np.ndarray) -> np.ndarray:
    """A mask of the comments, among the marked rows. They are judged by the other rows."""
    rows = table.part(marked)
    first = rows.part(columns=slice(1))
    remark = first.apply(lambda x: bool(REMARK.match(x)))[:, 0]
    plain = ~marked
    if not plain.any():
        plain[marked] = ~remark
    known = set(table.cells[plain, :2].ravel())
    known |= set(table.cells[:1, 1:].ravel() if plain[0] else ())  # a matrix's columns
    known |= {x for x in table.compact(slice(1, None))[1] if x[:1] in "#%" and x.strip("#%=- ")}
    known.discard("")
    sizes = np.count_nonzero(table.codes, axis=1)

    # A row fits if it has as many cells as some other, and numbers where the others have them.
    others = table.part(plain).sample()
    numeric = [values.all_numbers(column[len(column) > 1 :]) for column in others.cells.T]
    text = rows.part(columns=np.array(numeric)).apply(values.is_text).any(axis=1)
    fits = np.isin(sizes[marked], sizes[plain]) | (sizes[marked] == table.width)
    fits &= ~text & (sizes[marked] > 1)
    recurs = rows.part(columns=slice(2)).apply(lambda x: x in known)
    at_top = np.flatnonzero(marked) < plain.argmax()
    data = recurs[:, 0] | fits & (recurs[:, -1] | ~at_top | (any(numeric) & ~remark))

    # '#fox,hare' may be a link that was switched off, if there is a node 'fox'.
    switched_off = first.apply(lambda x: x.lstrip("#%/ ") in known)[:, 0] & ~recurs[:, 0]
    data &= ~(switched_off & first.apply(lambda x: x.lstrip("#%/")[:1] == " ")[:, 0])
    ours = list(table.cells[0, :2]) == ["source", "target"]  # linkbench writes no comments
    if (doubt := data & switched_off).any() and not ours:
        raise LinkbenchError(
            f"line {rows.lines[doubt][0]}: '{rows.cells[doubt][0, 0]}' could be a name or a "
            "comment. Put a name in double quotes, or a space after a comment's mark."
        )
    if at_top.any() and not remark[last := at_top.sum() - 1] | data[last]:
        names = rows.cells[last]
        header = table.separator != WHITESPACE and all(names) and any(numeric)
        data[last] = header or names_both_ends(names)
    gone = marked.copy()
    gone[marked] = ~data
    return gone
