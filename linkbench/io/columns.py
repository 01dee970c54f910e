"""What the names of a table's columns mean."""

import re
from collections.abc import Sequence

_WORDS = {
    "source": "source src from tail sender start origin head predator consumer con regulator tf "
    "bait ego citing parent follower pollinator parasite subject",
    "target": "target tgt dst dest destination to receiver recipient end prey resource res "
    "regulated alter cited child followee plant host object cible ziel destino",
    "weight": "weight w wt value strength count score combined flow frequency freq amount "
    "intensity confidence",
    "time": "time timestamp date datetime year day t ts when",
    "type": "type",
}
_ROLES = {word: role for role, words in _WORDS.items() for word in words.split()}
# Things that come in numbered pairs: node1 and node2, "Protein A" and "Protein B".
_THINGS = (
    "node|vertex|id|gene|protein|species|sp|taxon|user|person|actor|author|name|item|interactor|"
    "individual|animal|region|city|country|partner|symbol|v|var|col|column|drug|entity"
)
_PAIRED = re.compile(rf"(.*({_THINGS})|x)_[1-3abc]|({_THINGS})[abc]")
_FILLER = re.compile(r"(node|id|name|gene|species|label|edge|link|vertex|taxon(omy)?)s?")
# Things of which one is never the other, even if they have the same number.
_KINDS = (
    "user customer item movie product song artist book plant pollinator insect host parasite "
    "drug compound disease author paper actor group event site"
)


def role(name: str) -> str | None:
    """'source', 'target', 'weight', 'time' or 'type' for a usual column name."""
    if number := _pair_number(name):
        return {1: "source", 2: "target"}.get(number)
    roles = {
        _ROLES.get(word) or _ROLES.get(_FILLER.sub("", word).removesuffix("s"))
        for word in _words(name)
        if not _FILLER.fullmatch(word)
    }
    return roles.pop() if len(roles) == 1 else None


def named_columns(header: Sequence[str]) -> dict[str, int]:
    """The column of each role that the header names. The role's own word beats a synonym."""
    roles = [role(name) for name in header]
    found: dict[str, int] = {}
    for at, (name, meant) in enumerate(zip(header, roles, strict=True)):
        if meant and (meant not in found or name.casefold() == meant):
            found[meant] = at
    ends = [at for at, meant in enumerate(roles) if meant in ("source", "target")]
    pair = [at for at in ends if _pair_number(header[at])]
    if not {"source", "target"} <= found.keys():
        pair = ends  # 'head' and 'tail' may each be either end
    elif (found["source"] in pair) == (found["target"] in pair):
        pair = []  # else a column 'source' tells where the link between gene 1 and 2 comes from
    return found | dict(zip(("source", "target"), pair, strict=False)) if pair[1:] else found


def names_both_ends(row: Sequence[str]) -> bool:
    """Whether a row has usual names for a link's two ends."""
    return sum(role(cell) in ("source", "target") for cell in row if cell) >= 2


def numbers_things(header: Sequence[str]) -> bool:
    """Whether the names count on past a pair, as V1, V2, V3 do, and so name no ends."""
    return 3 in map(_pair_number, header)


def is_node_heading(name: str) -> bool:
    """Whether this is a usual heading for a column of nodes, such as 'gene' or 'Node ID'."""
    words = "_".join(_words(name))
    thing = rf"({_THINGS}|{_KINDS.replace(' ', '|')}|label|taxa|vertices)s?"
    return len(name) > 1 and bool(re.fullmatch(rf"{thing}(_?{thing})?", words))


def is_index_heading(name: str) -> bool:
    """Whether this is a usual heading for a column that numbers the rows."""
    return name.casefold() in ("", "id", "#", "no", "no.", "index", "row", "unnamed: 0")


def name_two_kinds(source: str, target: str) -> bool:
    """Whether two headings name different kinds of thing, as 'userId' and 'movieId' do."""
    kinds = {_FILLER.sub("", "".join(_words(name))).removesuffix("s") for name in (source, target)}
    return len(kinds & set(_KINDS.split())) == 2


def _words(name: str) -> list[str]:
    name = re.sub(r"\(.*\)|\[.*\]", "", name[:200])
    return re.findall(r"[^\W\d_]+|\d+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())


def _pair_number(name: str) -> int:
    """2 for a name such as 'gene2' or 'Protein B', 1 or 3 likewise, and otherwise 0."""
    words = "_".join(_words(name))
    return "1a2b3c".index(words[-1]) // 2 + 1 if _PAIRED.fullmatch(words) else 0
