"""report.html: a report's blocks as one self-contained page."""

import base64
import html
from collections.abc import Sequence
from urllib.parse import quote

from linkbench.reporting.document import Block, Heading, Link, Picture, Table

_STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; color: #1c1c1c; background: #fff; max-width: 78rem;
       margin: 2rem auto; padding: 0 1rem }
p, figcaption, summary { max-width: 52rem }
h2 { margin-top: 3rem; border-bottom: 1px solid #ccc }
nav a { margin-right: 1.2rem; display: inline-block }
figure, details { margin: 1.5rem 0 }
figcaption, summary { font-size: 14px; color: #444; margin-bottom: .5rem }
summary { cursor: pointer }
img { max-width: 100%; display: block }
.scroll { overflow-x: auto }
table { border-collapse: collapse; font-size: 14px; font-variant-numeric: tabular-nums }
th, td { padding: .2rem .6rem; text-align: right; white-space: nowrap; vertical-align: top }
th { border-bottom: 1px solid #1c1c1c; white-space: normal; vertical-align: bottom }
tr { background: #fff }
tr:nth-child(even) { background: #f5f5f5 }
.totals td { border-top: 1px solid #1c1c1c }
.name, .detailed { text-align: left }
.name { white-space: normal; overflow-wrap: anywhere }
.name:first-child { position: sticky; left: 0; background: inherit; z-index: 1; min-width: 7rem }
small { color: #555 }
sup { line-height: 0 }
.wide table { font-size: 12px; line-height: 1.25 }
.wide th, .wide td { padding: .2rem .22rem }
.wide th { font-size: 10px }
.wide small { display: block; font-size: 9px }
.wide .detailed { position: relative; padding: .2rem .4rem .2rem .1rem }
.wide sup { position: absolute; top: .5rem; left: 3.7em }
.wide strong ~ sup { left: 4.1em }
"""
_WIDE = 9  # beyond this many columns a table is set small, with each error under its mean
_PIXELS = 140  # to an inch of a figure


def page(title: str, blocks: Sequence[Block]) -> str:
    """The page, with a link to each main heading at its top."""
    links = (
        f"<a href=#s{at}>{html.escape(x.text)}</a>"
        for at, x in enumerate(blocks)
        if isinstance(x, Heading) and x.level == 2
    )
    lines = [
        '<!doctype html><html lang="en"><head><meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"{_tag('title', title)}<style>{_STYLE}</style></head><body>{_tag('h1', title)}",
        f"<nav>{''.join(links)}</nav>",
        *(_html(block, at) for at, block in enumerate(blocks)),
    ]
    return "\n".join([*lines, "</body></html>\n"])


def _html(block: Block, at: int) -> str:
    match block:
        case Heading(text, level):
            return f"<h{level} id=s{at}>{html.escape(text)}</h{level}>"
        case Link(text, target):
            return f'<p><a href="{quote(target)}">{html.escape(text)}</a></p>'
        case Table(_, grid, caption, _, folded):
            outer, inner = ("details", "summary") if folded else ("figure", "figcaption")
            table = f'<div class="scroll{" wide" * (len(grid.header) > _WIDE)}">{grid.html()}</div>'
            return f"<{outer}>{_tag(inner, caption)}{table}</{outer}>"
        case Picture(name, caption, inches, images):
            source = f"data:image/png;base64,{base64.b64encode(images['png']).decode()}"
            image = (
                f'<img alt="{html.escape(name)}" width={round(_PIXELS * inches)} src="{source}">'
            )
            return f"<figure>{_tag('figcaption', caption)}{image}</figure>"
    return _tag("p", block)


def _tag(name: str, text: str) -> str:
    return f"<{name}>{html.escape(text)}</{name}>"
