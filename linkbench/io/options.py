"""The options for reading a network.

They are declared here alone: the command line, a config's networks and `load` all derive theirs
from `Reading`. This module imports nothing heavy, because `--help` needs it.
"""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from numbers import Real
from typing import Any, Literal, get_args, get_origin

from linkbench.support.errors import LinkbenchError, suggestion

Column = int | str | None  # a name, or a number from 1


def _option(flags: str, help: str, default: Any = None, **settings: Any) -> Any:
    """A field that is also a command-line option. `settings` are those of `click.option`."""
    return field(default=default, metadata={"flags": flags, "help": help, **settings})


@dataclass(frozen=True)
class Reading:
    """How to read a network. Whatever is None is taken from the source."""

    directed: bool | None = _option(
        "--directed/--undirected", "[default: as the file says, else undirected]"
    )
    two_sided: bool | None = _option(
        "--two-sided/--one-sided",
        "Whether links only join two kinds of node, as plants and pollinators.  "
        "[default: as the file says]",
    )
    weighted: bool = _option("--weighted", "Use the links' weights.", False, is_flag=True)
    log_weights: bool = _option("--log-weights", "Use log(1 + weight).", False, is_flag=True)
    source: Column = _option(
        "--source", "Where links start: a name, or a number from 1.", metavar="COLUMN"
    )
    target: Column = _option("--target", "Where links end.", metavar="COLUMN")
    weight: Column = _option("--weight", "Use the weights in this column.", metavar="COLUMN")
    time: Column = None
    timed: bool = False  # times are needed, so find their column if `time` names none
    min_weight: float | None = _option(
        "--min-weight", "Keep only links of at least this weight.", metavar="X", type=float
    )
    layout: Literal["edges", "matrix", "neighbours"] | None = _option(
        "--layout", "What a table is: a link on each row, a matrix, or a node and its neighbours."
    )
    header: bool | None = _option("--header/--no-header", "Whether the first row names columns.")
    sheet: str | None = _option(
        "--sheet", "The sheet of a workbook, or a .mat variable.", metavar="NAME"
    )
    decimal: Literal[".", ","] | None = _option("--decimal", "The decimal mark, if in doubt.")
    spellings: Literal["merge", "keep"] | None = _option(
        "--spellings", "Whether names such as Fox and fox are one node or two."
    )
    exclude: Sequence[Hashable] = _option(
        "--exclude", "Leave a node out. Repeatable.", (), metavar="NODE", multiple=True
    )
    attributes: Any = _option(  # a path, or a DataFrame
        "--attributes", "A table with a row of attributes for each node.", metavar="FILE"
    )

    def __post_init__(self) -> None:
        if not isinstance(self.min_weight, Real | None):
            raise LinkbenchError(f"`min_weight` must be a number, not {self.min_weight!r}.")
        for option in fields(self):
            value = getattr(self, option.name)
            for kind in get_args(option.type):
                if get_origin(kind) is Literal and value not in (None, *get_args(kind)):
                    cure = suggestion(str(value), get_args(kind))
                    raise LinkbenchError(f"`{option.name}` cannot be '{value}'. {cure}")

    @classmethod
    def of(cls, options: Mapping[str, Any]) -> "Reading":
        """From the keyword options of `load`."""
        known = [field.name for field in fields(cls)]
        if unknown := options.keys() - {*known, "name"}:
            option = min(unknown)
            raise LinkbenchError(f"there is no option '{option}'. {suggestion(option, known)}")
        given = {key: value for key, value in options.items() if key in known}
        if isinstance(given.get("exclude"), str):
            given["exclude"] = [given["exclude"]]
        return cls(**{"timed": given.get("time") is not None, **given})

    @property
    def uses_weights(self) -> bool:
        return self.weighted or self.log_weights or self.weight is not None

    @property
    def needs_weights(self) -> bool:
        """Whether weights must be read, to be used or to be compared with `min_weight`."""
        return self.uses_weights or self.min_weight is not None
