"""The look of every figure, and how one is saved."""

import io
import logging
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import Any

import matplotlib as mpl
from matplotlib.figure import Figure
from matplotlib.text import Text

from linkbench.support.characters import xml_safe
from linkbench.support.errors import LinkbenchError, some
from linkbench.support.files import write_whole
from linkbench.support.fonts import fallback_families

log = logging.getLogger(__name__)
# Okabe and Ito's colours, which colour-blind readers can tell apart, and then some more.
COLOURS = [
    *("#0072B2", "#E69F00", "#009E73", "#D55E00", "#CC79A7", "#56B4E9", "#000000", "#F0E442"),
    *("#882255", "#999933", "#332288", "#888888"),
]
_STYLE: Any = {
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
    "text.parse_math": False,  # a name with dollar signs is still a name
    "svg.hashsalt": "linkbench",
    "pdf.fonttype": 42,
}
_NO_DATE = {"pdf": {"CreationDate": None}, "svg": {"Date": None}}  # so that reruns are identical
_MISSING_GLYPH = re.compile(r"Glyph (\d+) .* missing from")


def plot_kind(path: str | PathLike[str]) -> str:
    """Return 'png', 'pdf' or 'svg' by a file's name, and refuse any other name.

    >>> plot_kind("web.SVG")
    'svg'
    """
    if (kind := Path(path).suffix.lower()[1:]) not in ("png", "pdf", "svg"):
        raise LinkbenchError(f"a plot's name must end in .png, .pdf or .svg, and {path} does not.")
    return kind


@contextmanager
def styled() -> Iterator[None]:
    """Build and save figures within this block. Characters with no font get one note at its end."""
    missing: set[str] = set()
    show = warnings.showwarning

    def collect(message: Warning | str, *details: Any) -> None:
        if glyph := _MISSING_GLYPH.match(str(message)):
            missing.add(chr(int(glyph[1])))
        else:
            show(message, *details)

    with mpl.rc_context(_STYLE), warnings.catch_warnings(), _without_font_logs():
        warnings.filterwarnings("always", _MISSING_GLYPH.pattern)
        warnings.filterwarnings("ignore", "Matplotlib currently does not support")
        warnings.showwarning = collect  # type: ignore[assignment]
        yield
    if missing:
        shown = (x if x.isprintable() else f"U+{ord(x):04X}" for x in sorted(missing))
        log.info(
            f"No installed font has {some(shown)}, so boxes are drawn instead. "
            "Install a font that does, such as one of the Noto family."
        )


def fit_fonts(figure: Figure) -> None:
    """Give a figure's texts the fonts that their characters need. Call it before measuring one."""
    for axes in figure.axes:
        if axes.axison:  # tick labels get their text only when asked for
            axes.get_xticklabels()
            axes.get_yticklabels()
    texts = figure.findobj(Text)
    for text in texts:
        text.set_text(xml_safe(text.get_text()))
    if families := fallback_families("".join(text.get_text() for text in texts)):
        for text in texts:
            text.set_fontfamily([*mpl.rcParams["font.family"], *families])


def rendered(figure: Figure, kind: str) -> bytes:
    """Return the figure as the bytes of a 'png', 'pdf' or 'svg' file."""
    fit_fonts(figure)
    data = io.BytesIO()
    figure.savefig(data, format=kind, dpi=140, metadata=_NO_DATE.get(kind))
    # Tick labels are set again while drawing, so one may still hold a control character.
    return xml_safe(data.getvalue().decode()).encode() if kind == "svg" else data.getvalue()


def save(figure: Figure, path: str | PathLike[str]) -> None:
    """Write the figure in the format that the file's name gives."""
    write_whole(Path(path), rendered(figure, plot_kind(path)))


@contextmanager
def _without_font_logs() -> Iterator[None]:
    """Silence Matplotlib's remark that a fallback font has no bold or no regular weight."""
    logger = logging.getLogger("matplotlib.font_manager")
    level = logger.level
    logger.setLevel(logging.ERROR)
    try:
        yield
    finally:
        logger.setLevel(level)
