import logging
import warnings
from pathlib import Path
from xml.etree import ElementTree

import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from matplotlib import font_manager
from matplotlib.figure import Figure

from linkbench import LinkbenchError
from linkbench.support import drawing

pytestmark = pytest.mark.filterwarnings("error")
# Ideographs that are not assigned yet, so that no real font has them.
RARE, UNKNOWN = "\U0003fff0", "\U0003fff1\U0003fff2"


def drawn(name, kind="svg"):
    figure = Figure(figsize=(2, 2))
    axes = figure.add_subplot(title=name)
    axes.barh([name], [1])
    return drawing.rendered(figure, kind)


def test_a_control_character_leaves_svg_well_formed():
    with drawing.styled():
        assert ElementTree.fromstring(drawn("a\x01--b\x1b")).tag.endswith("svg")


def test_characters_without_a_font_get_one_note(caplog):
    with caplog.at_level(logging.INFO, "linkbench"), drawing.styled():
        drawn(UNKNOWN, "png"), drawn(UNKNOWN, "pdf")
    assert len(caplog.messages) == 1 and "No installed font has U+3FFF1" in caplog.text


def test_other_warnings_still_show():
    with pytest.warns(UserWarning, match="other"), drawing.styled():
        warnings.warn("other", stacklevel=1)


def test_a_newly_installed_font_is_used(caplog, monkeypatch):
    pen = TTGlyphPen(None)
    pen.moveTo((0, 0)), pen.lineTo((400, 700)), pen.lineTo((800, 0)), pen.closePath()
    font, glyph = FontBuilder(1000, isTTF=True), pen.glyph()
    font.setupGlyphOrder([".notdef", "rare"])
    font.setupCharacterMap({ord(RARE): "rare"})
    font.setupGlyf({".notdef": glyph, "rare": glyph})
    font.setupHorizontalMetrics({".notdef": (800, 0), "rare": (800, 0)})
    font.setupHorizontalHeader(ascent=800, descent=-200)
    font.setupNameTable({"familyName": "Rare", "styleName": "Regular", "psName": "Rare"})
    font.setupOS2(), font.setupPost(), font.save("rare.ttf")
    Path("broken.ttf").write_text("not a font")
    paths = [str(Path(name).resolve()) for name in ("broken.ttf", "rare.ttf")]
    monkeypatch.setattr(font_manager, "findSystemFonts", lambda: paths)
    monkeypatch.setattr(font_manager.fontManager, "ttflist", [*font_manager.fontManager.ttflist])
    with caplog.at_level(logging.INFO, "linkbench"), drawing.styled():
        assert drawn(f"a{RARE}").count(b'href="#Rare-') == 2  # the title and the tick
    assert not caplog.messages


def test_a_plot_name_must_give_its_format():
    with pytest.raises(LinkbenchError, match=r"\.png, \.pdf or \.svg"):
        drawing.plot_kind("web.jpg")
