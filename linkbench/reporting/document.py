"""The blocks that a report is made of. `page` sets them as HTML, and `latex` for a paper."""

from dataclasses import dataclass

from matplotlib.figure import Figure

from linkbench.support import drawing
from linkbench.support.markup import Grid


@dataclass(frozen=True)
class Heading:
    text: str
    level: int = 3


@dataclass(frozen=True)
class Link:
    text: str
    target: str


@dataclass(frozen=True)
class Table:
    name: str  # of its LaTeX file, or '' if it is only for the page
    grid: Grid
    caption: str
    protocol: str = ""  # ends the caption in LaTeX, where a table must stand on its own
    folded: bool = False  # whether the page shows it only on request


@dataclass(frozen=True)
class Picture:
    name: str  # of its files in figures/
    caption: str
    inches: float  # its width
    images: dict[str, bytes]  # by the file's extension


Block = str | Heading | Link | Table | Picture  # a text is a paragraph of the page


def picture(name: str, figure: Figure, caption: str) -> Picture:
    images = {kind: drawing.rendered(figure, kind) for kind in ("png", "pdf")}
    return Picture(name, caption, figure.get_figwidth(), images)
