"""Splitting text into rows of cells, whatever the separator."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator

from linkbench.io.columns import names_both_ends
from linkbench.support.errors import LinkbenchError

Rows = Iterator[tuple[int, list[str]]]  # each with the number of its line

SEPARATORS = "\t;|,"  # in order of preference: a file with semicolons may have commas too
WHITESPACE = " "
REMARK = re.compile(r"[#%]+(\s|$)|[#%][#%!=-]|//\s|```\w*$")  # begins unlike a name such as #fox
_SAMPLE = 200
_NUMBERS = re.compile(r"[-+]?[\d.]+(e[-+]?\d+)?( +[-+]?[\d.]+(e[-+]?\d+)?)+", re.IGNORECASE)


def prepared(text: str) -> tuple[str, str, list[tuple[int, str]]]:
    """The text to split, its separator, and the lines taken out that can only be comments."""
    sample = _sample(text)
    if stated := re.match(r'"?sep=(.)"?[^\w\n]*(?=\n)', text):
        separator, text = stated[1], text[stated.end() :]
    else:
        separator = _separator(sample)
    if separator != ";" and sample and all(line.endswith(";") for line in sample):
        text = re.sub(r"(?m);[ \t]*$", "", text)
    spaced = sum(f"{separator} " in line for line in sample) > len(sample) / 2
    text, comments = _without_prose(text, separator, spaced)
    return text, separator, comments


def _sample(text: str) -> list[str]:
    """The first lines and some from all over, without comments or what is in quotes."""
    lines, start = [], 0
    while start < len(text):
        end = text.find("\n", start) % (len(text) + 1)
        line = _unquoted(text[start:end]).strip(" ")
        if line.strip(SEPARATORS + " ") and not REMARK.match(line.strip()):
            lines.append(line)
        step = len(text) // _SAMPLE if len(lines) > 20 else 0
        start = text.find("\n", end + step) % (len(text) + 1) + 1
    return lines


def _unquoted(line: str) -> str:
    return re.sub(r'"[^"]*"', "q", line)


def _separator(sample: list[str]) -> str:
    """A separator that splits most lines: the header's, else one that splits them evenly."""
    shares, ranks = {}, {}
    for mark in SEPARATORS:
        rows = [[cell.strip() for cell in line.split(mark) if cell.strip()] for line in sample]
        shares[mark] = sum(len(row) > 1 for row in rows) / max(len(rows), 1)
        counts = Counter(line.count(mark) for line in sample[len(sample) // 3 :])
        usual, times = counts.most_common(1)[0] if sample else (0, 0)
        even = times > 0.9 * counts.total()
        sparse = even and usual > 1 and max(map(len, rows)) >= usual  # a matrix of empty cells
        if shares[mark] > 0.6 or sparse:
            ranks[mark] = (
                names_both_ends(rows[0][:20]),
                2 if even or mark == "\t" else shares[mark],
            )
    if ranks:
        best = max(ranks, key=ranks.__getitem__)
        return WHITESPACE if _only_looks_split(sample, best) else best
    best = max(shares, key=shares.__getitem__)
    spaced = sum(len(line.split()) > 1 and best not in line.strip() for line in sample)
    return best if shares[best] * len(sample) >= max(spaced, 0.5) else WHITESPACE


def _only_looks_split(sample: list[str], separator: str) -> bool:
    """Whether spaces part the cells after all: '1 2<tab>5', or 'fox hare 1,5'."""
    if separator == "\t":
        found = [_NUMBERS.fullmatch(line.strip().split("\t")[0].strip()) for line in sample]
    else:
        spaced = re.compile(r"([^\s,]+\s+){2,}?-?\d+(,\d+)?(\s+-?\d+(,\d+)?)*")
        found = [spaced.fullmatch(line.strip()) for line in sample if separator == ","]
    return sum(map(bool, found)) > len(sample) / 2


def _without_prose(text: str, separator: str, spaced: bool) -> tuple[str, list[tuple[int, str]]]:
    """Empty the marked lines that are not split like the rows, unless they are inside quotes."""
    if not any(mark in text for mark in ("#", "%", "//", "```")):
        return text, []
    parts, comments = [], []
    kept = seen = quotes = number = 0
    text = "\n" + text
    for match in re.finditer(r"\n[ \t]*([#%/`].*)", text):
        line = match[1].strip()
        if not REMARK.match(line):
            continue
        quotes += text.count('"', seen, match.start())
        number += text.count("\n", seen, match.end())
        seen = match.end()
        unlike = separator not in match[1] or (not spaced and f"{separator} " in _unquoted(line))
        if not quotes % 2 and (separator == WHITESPACE or unlike or line.count('"') % 2):
            comments.append((number, line))
            parts.append(text[kept : match.start() + 1])
            kept = seen
        else:
            quotes += line.count('"')
    return "".join([*parts, text[kept:]])[1:], comments


def split_rows(text: str, separator: str) -> Rows:
    """Split text as a CSV parser does. With WHITESPACE, any run of spaces and tabs parts cells."""
    # One line at a time, since a list of millions of them would take far more memory than the text.
    lines: Iterator[str] = io.TextIOWrapper(io.BytesIO(text.encode()), "utf-8", newline="\n")
    if '"' not in text:
        between = None if separator == WHITESPACE else separator
        yield from enumerate((line.split(between) for line in lines), 1)
        return
    if separator == WHITESPACE:
        lines = (line.replace("\t", " ").strip() + "\n" for line in lines)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    start = 1
    raw: list[str] = []
    try:
        for row in reader:
            if reader.line_num > start:  # a cell of several lines, or a stray quotation mark
                raw = raw or text.split("\n")
                record = [line.strip() for line in raw[start - 1 : reader.line_num]]
                list(csv.reader(record, reader.dialect, strict=True))
                row = [" ".join(cell.split()) for cell in row]
            yield start, row
            start = reader.line_num + 1
    except csv.Error:
        raise LinkbenchError(f"line {start}: a quotation mark is never closed.") from None
