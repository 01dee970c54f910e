"""Find installed fonts for the characters that Matplotlib's own font lacks."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache

from matplotlib import font_manager
from matplotlib.ft2font import FT2Font

_PLACEHOLDER_FONTS = ("lastresort", "adobeblank")  # they map every character to a box or a blank


def fallback_families(text: str) -> list[str]:
    """Return the font families to add to the default one so that the text can be drawn.

    Characters that no installed font has are left without a family.

    >>> fallback_families("Zürich")
    []
    """
    default = font_manager.get_font(font_manager.findfont(font_manager.FontProperties()))
    lacking = (x for x in set(text) - {"\n"} if not default.get_char_index(ord(x)))
    return list(_covering(frozenset(lacking)))


@cache
def _covering(lacking: frozenset[str]) -> tuple[str, ...]:
    """Choose few families, so that one script is not drawn in a mixture of fonts."""
    if not lacking:
        return ()
    offers = [
        (font.family_name, {x for x in lacking if font.get_char_index(ord(x))}, font.fname)
        for font in _installed_fonts()
    ]
    families = []
    while any(offered & lacking for _, offered, _ in offers):
        family, offered, path = max(offers, key=lambda offer: len(offer[1] & lacking))
        font_manager.fontManager.addfont(str(path))
        families.append(family)
        lacking -= offered
    return tuple(families)


def _installed_fonts() -> Iterator[FT2Font]:
    """Yield the outline fonts, regular and sans-serif ones first.

    The system is asked again, since Matplotlib's own list misses fonts installed after it.
    """
    known = {entry.fname for entry in font_manager.fontManager.ttflist}
    paths = known | set(font_manager.findSystemFonts())
    for path in sorted(paths, key=lambda x: ("Regular" not in x, "Sans" not in x, len(x), x)):
        with suppress(OSError, RuntimeError):  # a damaged file, or one in an unknown format
            font = FT2Font(path)
            name = font.family_name.lower().replace(" ", "").lstrip(".")
            if font.scalable and not name.startswith(_PLACEHOLDER_FONTS):
                yield font
