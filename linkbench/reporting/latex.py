"""A report's tables as LaTeX floats, laid out to be read in a two-column article.

A table takes one column if it fits, and otherwise both. One that is wider still is turned on its
side or cut into parts, and not shrunk.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

from linkbench.reporting.document import Block, Picture, Table
from linkbench.support.markup import Grid, Value, latex_text

FIRST_LINE = r"% Needs \usepackage{booktabs,graphicx}"
# The standard two-column article, in points.
COLUMN, PAGE = 229, 469
LINES = 57  # of a table, on a page
_PADDING, _RULES = 7, 3  # the points between columns, and the lines that a header and rules take


def latex_files(blocks: Sequence[Block], suffix: str = "") -> dict[str, str]:
    """A file for each named table, and report.tex: an article with every table and figure.

    The labels end with `suffix`, so that one paper can hold the tables of several folders.
    """
    files, body = {}, []
    for block in blocks:
        if isinstance(block, Table) and block.name:
            files[f"{block.name}.tex"] = _lines(FIRST_LINE, *_floats(block, block.name + suffix))
            body.append(rf"\input{{{block.name}.tex}}")
        elif isinstance(block, Picture):
            body += _figure(block, block.name + suffix)

    start = [r"\documentclass[twocolumn]{article}", r"\usepackage{booktabs,graphicx}"]
    start += [r"\extrafloats{500}", r"\begin{document}"]
    return files | {"report.tex": _lines(FIRST_LINE, *start, *body, r"\end{document}")}


def _floats(table: Table, label: str) -> Iterator[str]:
    caption = f"{table.caption} {table.protocol}"
    # The lines left under the caption, whose type is about a quarter larger than the table's.
    narrow, wide = (LINES - 1.25 * (2 + 1.2 * _points(caption) // x) for x in (COLUMN, PAGE))
    parts, kind = _parts(table.grid, max(wide, LINES / 2)), "table*"
    if len(parts) == 1 and _width(parts[0]) <= COLUMN and _height(parts) <= narrow:
        kind = "table"
    pages: list[list[Grid]] = [[]]
    for part in parts:
        if pages[-1] and _height([*pages[-1], part]) > wide:
            pages.append([])
        pages[-1].append(part)
    for at, grids in enumerate(pages):
        yield rf"\begin{{{kind}}}[tp]\centering"
        if at:
            yield r"\addtocounter{table}{-1}\caption{(continued)}"
        else:
            yield rf"\caption{{{latex_text(caption)}}}\label{{tab:{label}}}"
        yield rf"\footnotesize\setlength{{\tabcolsep}}{{{_PADDING / 2}pt}}"
        for grid in grids:
            # This shrinks it only in a class whose text is narrower than the article's.
            yield r"\par\medskip\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%"
            yield grid.latex() + "}"
        yield rf"\end{{{kind}}}"


def _parts(grid: Grid, lines: float) -> list[Grid]:
    """Tabulars that each fit on a page, with the grid on its side if that is shorter."""
    upright = _fitted(grid, lines)
    if len(upright) == 1 or grid.names > 1:
        return upright
    return min(upright, _fitted(_transposed(grid), lines), key=_height)


def _fitted(grid: Grid, lines: float) -> list[Grid]:
    """The fewest parts of about equal size that each fit on a page. Each repeats the names."""
    numbers = range(grid.names, len(grid.header))
    strips = [grid]
    for count in range(1, len(numbers) + 1):
        strips = [_columns(grid, [*range(grid.names), *x]) for x in _shares(numbers, count)]
        if max(map(_width, strips)) <= PAGE:
            break
    first_total, down = len(grid.rows) - grid.totals, math.ceil(len(grid.rows) / (lines - _RULES))
    return [
        replace(strip, rows=[strip.rows[at] for at in rows], totals=max(rows.stop - first_total, 0))
        for strip in strips
        for rows in _shares(range(len(grid.rows)), down)
    ]


def _shares(indices: range, count: int) -> list[range]:
    cuts = [math.ceil(len(indices) * at / count) for at in range(count + 1)]
    return [indices[cuts[at] : cuts[at + 1]] for at in range(count)]


def _columns(grid: Grid, kept: Sequence[int]) -> Grid:
    rows = [[row[at] for at in kept] for row in grid.rows]
    return replace(grid, header=[grid.header[at] for at in kept], rows=rows)


def _transposed(grid: Grid) -> Grid:
    names, *rows = zip(grid.header, *grid.rows, strict=True)
    return Grid(["", *map(str, names[1:])], rows)


def _height(grids: Sequence[Grid]) -> int:
    """The lines that tabulars take, one under another."""
    return sum(len(grid.rows) + _RULES for grid in grids)


def _width(grid: Grid) -> float:
    columns = zip(grid.header, *grid.rows, strict=True)
    return sum(max(map(_points, column)) + _PADDING for column in columns)


def _points(cell: str | Value) -> float:
    """About how wide a cell is in Computer Modern at 8 points."""
    if isinstance(cell, Value):
        detail = 1.4 + 0.94 * _points(cell.detail) if cell.detail else 0
        return _points(cell.number) * (1.15 if cell.bold else 1) + detail + 3.5 * len(cell.mark)
    return sum(
        2.7 if x in " .,()-iljtfr" else 6.6 if x.isupper() or x in "±%=mw" else 4.3 for x in cell
    )


def _figure(picture: Picture, label: str) -> list[str]:
    kind = "figure" if picture.inches * 72 < 1.2 * COLUMN else "figure*"
    size = rf"width={min(picture.inches * 72 / (PAGE if '*' in kind else COLUMN), 1):.2f}\linewidth"
    return [
        rf"\begin{{{kind}}}[tp]\centering",
        rf"\includegraphics[{size},height=0.85\textheight,keepaspectratio]"
        rf"{{figures/{picture.name}.pdf}}",
        rf"\caption{{{latex_text(picture.caption)}}}\label{{fig:{label}}}",
        rf"\end{{{kind}}}",
    ]


def _lines(*lines: str) -> str:
    return "\n".join(lines) + "\n"
