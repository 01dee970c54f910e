"""The sentences under a table that say how its numbers were made."""

from collections.abc import Callable, Iterator, Sequence

from linkbench.reporting.records import Record
from linkbench.support.errors import counted, some

_RULES = {
    "uniform": "drawn uniformly",
    "reachable": "drawn so that the ends of each stay connected",
    "prefer-reachable": "drawn so that the ends of each stay connected, as far as possible",
    "time": "the newest",
}
_SHOWN = 8  # names in a list
_LONGEST = 40  # letters in the list of networks that a method skipped
Title = Callable[[Record], str]


def caption(records: Sequence[Record], title: Title, metrics: Sequence[str], brackets: bool) -> str:
    """Say how the metrics were measured. With `brackets`, the table shows the chosen settings."""
    sentences = [
        *_splits(records, title),
        *_non_links(records, title, metrics),
        *_tuning(records, title, brackets),
        *_gaps(records, title, metrics),
    ]
    return " ".join(sentences)


def _splits(records: Sequence[Record], title: Title) -> Iterator[str]:
    settings, counts = records[0].settings, sorted({record.splits for record in records})
    given = [title(record) for record in records if record.given_probe]
    shares = " or ".join(dict.fromkeys(f"{x.settings.probe_fraction * 100:g}%" for x in records))
    if len(given) < len(records):
        yield (
            f"Means over {' or '.join(map(str, counts))} split{'s' * (counts != [1])} "
            f"(seed {settings.seed}). The probe set is {shares} of the links, "
            f"{_RULES[settings.rule]}."
        )
        if settings.unused_fraction:
            yield f"Another {settings.unused_fraction * 100:g}% is neither trained on nor probed."
    if given:
        yield f"The probe set was given as a file for {some(dict.fromkeys(given), _SHOWN)}."
    if left_out := [f"{title(x)} ({x.left_out:,})" for x in records if x.left_out]:
        yield f"Probe links to nodes unknown at the cut were left out: {some(left_out, _SHOWN)}."


def _non_links(records: Sequence[Record], title: Title, metrics: Sequence[str]) -> Iterator[str]:
    cells = [
        (cell.basis, name, record)
        for record in records
        for name, column in record.methods.items()
        for metric, cell in column.cells.items()
        if metric in metrics and cell.basis != "all"
    ]

    def where(basis: str, by_method: bool) -> str:
        found = (f"{name} on " * by_method + title(x) for kind, name, x in cells if kind == basis)
        return some(dict.fromkeys(found), _SHOWN)

    each = counted(records[0].settings.negatives_per_link, "non-link")
    if where("sampled", False):
        yield f"Non-links were sampled uniformly: {each} for each probe link."
    if where("degree-matched", False):
        yield f"Non-links were sampled to match the probe links' degrees: {each} for each."
    if names := where("given", False):
        yield f"The non-links were given as a file for {names}."
    if names := where("estimated", True):
        yield f"AUC is from a million sampled non-links, and right to 0.001, for {names}."
    if names := where("shortlist", True):
        yield f"Only a shortlist of pairs was ranked, with the rest tied below it, for {names}."


def _tuning(records: Sequence[Record], title: Title, brackets: bool) -> Iterator[str]:
    tuned = [
        (record, column)
        for record in records
        for column in record.methods.values()
        if any(cell.curve or cell.choices for cell in column.cells.values())
    ]
    if not tuned:
        return
    if records[0].settings.tuning == "probe":
        which = "The parameter in brackets" if brackets else "A method's parameter"
        yield f"{which} was tuned on the probe sets, which flatters it."
    elif brackets:
        yield "In brackets is the parameter most often chosen, without the probe set."
    else:
        yield "A method's parameter was chosen by validation, without the probe set."
    raced = {title(x): None for x, column in tuned if column.raced}
    early = {
        f"{title(x)} ({c.swept})": None for x, c in tuned if not c.raced and c.swept < x.splits
    }
    if raced:
        everywhere = all(column.raced for _, column in tuned)
        where = "" if everywhere else f" on {some(raced, _SHOWN)}"
        how = " (--fast)" * brackets
        yield f"Its values were raced{how}{where}: beaten ones were dropped after a few splits."
    if early:
        yield f"It was tuned on only the first splits of {some(early, _SHOWN)}."
    if any(not column.raced and column.swept == x.splits for x, column in tuned):
        every = "Elsewhere every" if raced or early else "Every"
        yield f"{every} value was tried on every split{' (--no-fast)' * brackets}."


def _gaps(records: Sequence[Record], title: Title, metrics: Sequence[str]) -> Iterator[str]:
    """For each method that has empty cells, say where and why."""
    gaps = []
    for name in sorted({name for x in records for name in (*x.methods, *x.skipped)}):
        reasons = {
            title(x): x.skipped.get(name, f"{name} failed or was not run")
            for x in records
            if name not in x.methods or x.methods[name].cells.keys().isdisjoint(metrics)
        }
        if reasons:
            why, *others = dict.fromkeys(reasons.values())
            where = ", ".join(reasons)
            where = where if len(where) <= _LONGEST else counted(len(reasons), "network")
            gaps.append(f"{where} ({'for one, ' * bool(others)}{why})")
    if gaps:
        yield f"Empty cells: {'; '.join(gaps)}."
