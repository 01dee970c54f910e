"""A table as CSV, Markdown, LaTeX or HTML. In each of them, users' text stays text."""

import html
import io
import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from linkbench.support.errors import LinkbenchError

if TYPE_CHECKING:
    import pandas as pd

ABSENT = "–"
_SHEET_ROWS = 1_048_575
# A spreadsheet would run a cell that starts like this, unless it is a plain number.
_FORMULA = re.compile(r"(?![-+]?[\d.]+(e[-+]?\d+)?$)'*[=+\-@\t\r].", re.DOTALL)
_GREEK = {
    letter: unicodedata.name(letter).split()[-1].lower().replace("lamda", "lambda")
    for letter in "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΥΦΨΩ"
}
_LATEX = str.maketrans(
    {char: "\\" + char for char in "&%$#_{}"}
    | {x: f"$\\{name.title() if x.isupper() else name}$" for x, name in _GREEK.items()}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "[": "{[}",
        "]": "{]}",
        "*": "{*}",
        "±": r"$\pm$",
        "−": "$-$",
        "†": r"$\dagger$",
        "²": r"\textsuperscript{2}",
        "⟨": r"$\langle$",
        "⟩": r"$\rangle$",
        ABSENT: r"\textendash{}",
    }
)


class Bold(str):
    """A cell to stress."""


@dataclass(frozen=True)
class Value:
    """A number with its small print: an error or a rate after it, and a raised mark."""

    number: str
    detail: str = ""
    mark: str = ""
    bold: bool = False


@dataclass(frozen=True)
class _Format:
    """How a language escapes text, and its templates for the parts of a cell."""

    escape: Callable[[str], str]
    bold: str
    detail: str
    mark: str

    def cell(self, cell: str | Value) -> str:
        value = cell if isinstance(cell, Value) else Value(cell, bold=isinstance(cell, Bold))
        parts = (
            (self.bold if value.bold else "{}", value.number),
            (self.detail, value.detail),
            (self.mark, value.mark),
        )
        return "".join(template.format(self.escape(text)) for template, text in parts if text)


@dataclass(frozen=True)
class Grid:
    """Text in rows.

    The first `names` columns are set left and the rest, numbers, right. The last `totals` rows
    sum up the others, and are set under a rule.
    """

    header: Sequence[str]
    rows: Sequence[Sequence[str | Value]]
    names: int = 1
    totals: int = 0

    def markdown(self) -> str:
        rows = self._written(_Format(markdown_text, "**{}**", " {}", "{}"))
        widths = [max(3, *map(len, column)) for column in zip(*rows, strict=True)]
        rule = ["-" * (w - 1) + ("-" if at < self.names else ":") for at, w in enumerate(widths)]
        padded = (
            [
                x.ljust(w) if at < self.names else x.rjust(w)
                for at, (x, w) in enumerate(zip(row, widths, strict=True))
            ]
            for row in [rows[0], rule, *rows[1:]]
        )
        return "".join(f"| {' | '.join(row)} |\n" for row in padded)

    def latex(self) -> str:
        """A tabular for booktabs."""
        style = _Format(
            latex_text,
            r"\textbf{{{}}}",
            r"\,{{\scriptsize {}}}",
            r"\textsuperscript{{{}}}",
        )
        head, *body = (" & ".join(row) + r" \\" for row in self._written(style))
        if 0 < self.totals < len(body):
            body.insert(-self.totals, r"\midrule")
        columns = "".join("l" if x else "r" for x in self._sides())
        lines = [rf"\begin{{tabular}}{{{columns}}}", r"\toprule", head, r"\midrule", *body]
        return "\n".join([*lines, r"\bottomrule", r"\end{tabular}"])

    def html(self) -> str:
        style = _Format(html.escape, "<strong>{}</strong>", " <small>{}</small>", "<sup>{}</sup>")
        classes = [f' class="{side}"' if side else "" for side in self._sides()]
        lines = []
        for at, row in enumerate(self._written(style)):
            tag = "td" if at else "th"
            cells = (f"<{tag}{kind}>{x}</{tag}>" for kind, x in zip(classes, row, strict=True))
            start = '<tr class="totals">' if at == len(self.rows) - self.totals + 1 else "<tr>"
            lines.append(f"{start}{''.join(cells)}</tr>")
        return "\n".join(["<table>", *lines, "</table>"])

    def _sides(self) -> list[str]:
        """For each column, why it is set left, or ''. Before small print, numbers line up so."""
        return [
            "name" if at < self.names else "detailed" * any(getattr(x, "detail", "") for x in cells)
            for at, cells in enumerate(zip(self.header, *self.rows, strict=True))
        ]

    def _written(self, style: _Format) -> list[list[str]]:
        return [list(map(style.cell, row)) for row in [self.header, *self.rows]]


def markdown_text(text: str) -> str:
    return re.sub(r"[\\`*_|<>&\[\]~$]", r"\\\g<0>", " ".join(text.split()))


def latex_text(text: str) -> str:
    """Text that pdfLaTeX prints as it is. Scripts other than Latin and Greek need XeLaTeX."""
    escaped = " ".join(text.split()).translate(_LATEX)
    # A hyphen that starts a number is a minus sign, and two hyphens must not become a dash.
    return re.sub(r"-(?=-)", "-{}", re.sub(r"^-(?=[\d.]+$)", "$-$", escaped))


def csv_text(frame: "pd.DataFrame", digits: str = "%.12g", separator: str = ",") -> str:
    """CSV in which a name such as '=A1' is led by an apostrophe, as spreadsheets mark text."""
    safe = frame.rename(columns=_as_text)
    for at, dtype in enumerate(frame.dtypes):
        if dtype.kind not in "biuf":
            column = frame.iloc[:, at]
            if changed := {x: _as_text(x) for x in column.dropna().unique() if _as_text(x) != x}:
                safe.isetitem(at, column.astype(object).replace(changed))
    return safe.to_csv(sep=separator, index=False, float_format=digits, lineterminator="\n")


def workbook(frame: "pd.DataFrame") -> bytes:
    """An .xlsx file in which every name is a text cell, whatever it looks like."""
    from openpyxl import Workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, WriteOnlyCell

    if len(frame) > _SHEET_ROWS:
        raise LinkbenchError(f"{len(frame):,} rows do not fit in a worksheet. Write a .csv file.")
    book, data = Workbook(write_only=True), io.BytesIO()
    sheet = book.create_sheet("linkbench")

    def text(value: str) -> object:
        cell = WriteOnlyCell(sheet, ILLEGAL_CHARACTERS_RE.sub("", value))
        cell.data_type = "s"
        return cell

    for row in [frame.columns, *frame.itertuples(index=False)]:
        sheet.append([text(value) if isinstance(value, str) else value for value in row])
    book.save(data)
    return data.getvalue()


def unmarked(cell: str) -> str:
    """A cell as it was before `csv_text` marked it as text."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def _as_text(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell
