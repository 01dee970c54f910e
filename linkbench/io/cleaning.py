"""The one place where links, as a source lists them, are cleaned into a network."""

from collections.abc import Hashable, Sequence
from dataclasses import replace

import numpy as np

from linkbench.graph.network import Network
from linkbench.io.listing import Listing
from linkbench.io.options import Reading
from linkbench.io.spellings import merged_spellings
from linkbench.support.errors import LinkbenchError, counted, some, suggestion


def clean(listing: Listing, name: str, reading: Reading) -> Network:
    """Drop loops, merge repeats, put the nodes in order, and note all that was done."""
    directed = bool(listing.directed if reading.directed is None else reading.directed)
    notes = list(listing.notes)
    nodes, place = _ordered_nodes(listing, reading, notes)
    ends = place[listing.ends]
    present = (ends[:, 0] >= 0) & (ends[:, 1] >= 0)
    if reading.exclude:
        notes.append(f"left out {some(reading.exclude)}, with {counted((~present).sum(), 'link')}")
    loops = present & (ends[:, 0] == ends[:, 1])
    empty = present & ~loops & (listing.weights == 0)
    if empty.any():
        notes.append(f"{counted(empty.sum(), 'pair')} of weight 0 taken as not linked")
    rows = np.flatnonzero(present & ~loops & ~empty)
    if not len(rows):
        raise LinkbenchError("there are no links. Give one on each row, such as 'fox,hare'.")

    ends = ends[rows]
    if directed:
        back = np.broadcast_to(listing.mutual, present.shape)[rows]
        rows, ends = np.r_[rows, rows[back]], np.r_[ends, ends[back, ::-1]]
    keys, link = np.unique(_keys(ends, len(nodes), directed), return_inverse=True)
    weights = _merged_weights(
        listing, rows, link, (ends[:, 0] > ends[:, 1]) & (not directed), reading
    )
    network = Network(
        name,
        nodes,
        np.column_stack(np.divmod(keys, len(nodes))),
        directed,
        weights,
        _first_times(listing, rows, link, reading),
        left=_left_side(listing, place, len(nodes), reading.two_sided),
    )
    if listing.unobserved is not None:
        network = replace(network, unobserved=place[listing.unobserved])
    if reading.min_weight is not None:
        network = _without_light_links(network, reading.min_weight, listing.declared, notes)
    if not reading.uses_weights:
        network = replace(network, weights=None)
    elif reading.log_weights and network.weights is not None:
        network = replace(network, weights=np.log1p(network.weights))
    if directed and reading.directed is None:
        network = _undirected_if_symmetric(network, notes)
    network = _with_unobserved(_with_sides(network, reading.two_sided, notes), notes)
    facts = [
        counted(network.n, "node"),
        counted(network.m, "directed link" if network.directed else "undirected link"),
        f"{counted(len(rows) - len(keys), 'repeat')} merged",
        f"{counted(loops.sum(), 'loop')} dropped",
        _about_weights(listing, rows, reading),
    ]
    return replace(network, notes=(", ".join(facts), *notes))


def name_order(name: Hashable) -> tuple[int, int, str]:
    """The key that sorts nodes: whole numbers by value, then other names by their text."""
    text = str(name)
    return (0, int(text), text) if text.isdecimal() and len(text) < 40 else (1, 0, text)


def order_by_name(names: Sequence[Hashable] | np.ndarray) -> list[int]:
    """The indices that sort names by `name_order`, several times faster than that key does."""
    texts = list(map(str, names))
    numbers = {at: int(x) for at, x in enumerate(texts) if x.isdecimal() and len(x) < 40}
    order = list(range(len(texts)))
    if len(set(numbers.values())) < len(texts):
        order.sort(key=texts.__getitem__)
    first = sorted(filter(numbers.__contains__, order), key=numbers.__getitem__)
    return first + [at for at in order if at not in numbers]


def with_nodes(network: Network, nodes: Sequence[Hashable], place: np.ndarray) -> Network:
    """The network on other nodes, where `place` has each old node's new index, in rising order."""
    unobserved = None if network.unobserved is None else place[network.unobserved]
    left = None if network.left is None else np.isin(np.arange(len(nodes)), place[network.left])
    links = place[network.links]
    return replace(network, nodes=tuple(nodes), links=links, left=left, unobserved=unobserved)


def _ordered_nodes(
    listing: Listing, reading: Reading, notes: list[str]
) -> tuple[tuple[Hashable, ...], np.ndarray]:
    """The nodes in order, and the index among them of each of the listing's: -1 if left out."""
    names, spelling = listing.nodes, np.arange(len(listing.nodes))
    if listing.typed and reading.spellings != "keep" and len(names):
        uses = np.bincount(listing.ends.ravel(), minlength=len(names))
        spelling, alike = merged_spellings(names, uses, merge=reading.spellings == "merge")
        notes += [f"merged {alike}"] if alike else []
    kept = spelling == np.arange(len(names))
    if unwanted := {str(name) for name in reading.exclude}:
        texts = list(map(str, names))
        if unknown := unwanted - set(texts):
            cure = suggestion(min(unknown), texts)
            raise LinkbenchError(f"there is no node '{min(unknown)}' to leave out. {cure}")
        kept &= [text not in unwanted for text in texts]
    order = np.flatnonzero(kept)[order_by_name(names[kept])]
    place = np.full(len(names), -1)
    place[order] = np.arange(len(order))
    return tuple(x.item() if isinstance(x, np.generic) else x for x in names[order]), place[
        spelling
    ]


def _keys(pairs: np.ndarray, n: int, directed: bool) -> np.ndarray:
    """One number for each pair, in the order of the links."""
    u, v = pairs.T
    return u * n + v if directed else np.minimum(u, v) * n + np.maximum(u, v)


def _merged_weights(
    listing: Listing, rows: np.ndarray, link: np.ndarray, flipped: np.ndarray, reading: Reading
) -> np.ndarray | None:
    """Repeats add up, but an undirected link listed once each way at one weight counts once."""
    if not reading.needs_weights:
        return None
    if listing.weights is None:
        raise LinkbenchError("there are no weights. Name their column, or read it unweighted.")
    weights = listing.weights[rows]
    forth, back = (np.bincount(link, np.where(way, weights, 0)) for way in (~flipped, flipped))
    with np.errstate(all="ignore"):
        merged = np.where((np.bincount(link) == 2) & (forth == back), forth, forth + back)
    used = merged >= (-np.inf if reading.min_weight is None else reading.min_weight)
    negative = (weights < 0) & used[link] & reading.uses_weights
    faults = {
        "missing": np.isnan(weights),
        "infinite": np.isinf(merged[link]),
        "negative": negative,
    }
    for fault, found in faults.items():
        if found.any():
            row = rows[found.argmax()]
            u, v = listing.nodes[listing.ends[row]]
            line = "" if listing.lines is None else f"line {listing.lines[row]}: "
            raise LinkbenchError(
                f"{line}the weight of {u} to {v} is {fault}. "
                "Weights must be positive numbers: correct it, or read the network unweighted."
            )
    return merged


def _about_weights(listing: Listing, rows: np.ndarray, reading: Reading) -> str:
    if listing.weights is None:
        return "no weights"
    if reading.uses_weights:
        return "weights used as log(1 + w)" if reading.log_weights else "weights used"
    if reading.min_weight is not None:
        return "weights used only to choose links"
    negative = (listing.weights[rows] < 0).sum()
    return "weights ignored" + (f" ({negative:,} negative)" if negative else "")


def _first_times(
    listing: Listing, rows: np.ndarray, link: np.ndarray, reading: Reading
) -> np.ndarray | None:
    if listing.times is None:
        return None
    times = np.full(link.max() + 1, np.inf)
    np.minimum.at(times, link, listing.times[rows])
    if reading.needs_weights and (times[link] != listing.times[rows]).any():
        raise LinkbenchError(
            "some links recur at later times, so their summed weights would tell of the "
            "future. To split by time, read the network unweighted."
        )
    return times


def _without_light_links(
    network: Network, least: float, declared: bool, notes: list[str]
) -> Network:
    """A node that is named only by the links that go, goes too."""
    assert network.weights is not None
    heavy = network.keeping(network.weights >= least)
    if not heavy.m:
        raise LinkbenchError(
            f"no link has a weight of {least:g} or more: the largest is {network.weights.max():g}."
        )
    before, after = (np.bincount(x.links.ravel(), minlength=x.n) for x in (network, heavy))
    kept = (after > 0) | (before == 0) | declared
    lost = f", and {counted((~kept).sum(), 'node')} that had no other" if not kept.all() else ""
    notes.append(f"left out {counted(network.m - heavy.m, 'link')} of weight under {least:g}{lost}")
    nodes = [network.nodes[at] for at in np.flatnonzero(kept)]
    return with_nodes(heavy, nodes, np.where(kept, np.cumsum(kept) - 1, -1))


def _undirected_if_symmetric(network: Network, notes: list[str]) -> Network:
    """If every arc is returned, an arc that is held out would be given away by its reverse."""
    u, v = network.links.T
    if 2 * (u < v).sum() != network.m:
        return network
    reverse = np.argsort(v * network.n + u)
    if (network.links[reverse, ::-1] != network.links).any():
        return network
    if any(x is not None and (x != x[reverse]).any() for x in (network.weights, network.times)):
        return network
    notes.append("every arc has its reverse, so it is read as undirected (--directed overrules)")
    return replace(network.keeping(u < v), directed=False)


def _left_side(
    listing: Listing, place: np.ndarray, n: int, two_sided: bool | None
) -> np.ndarray | None:
    """A mask of one side's nodes, if the source or the user says that there are two sides."""
    if two_sided is False or (two_sided is None and listing.left is None):
        return None
    left = np.zeros(n + 1, bool)  # the last is for the nodes that were left out
    left[place[listing.ends[:, 0] if listing.left is None else listing.left]] = True
    return left[:n]


def _with_sides(network: Network, two_sided: bool | None, notes: list[str]) -> Network:
    """Keep the two sides only if no link lies within one."""
    if (left := network.left) is None:
        return network
    within = network.links[left[network.links[:, 0]] == left[network.links[:, 1]]]
    if not len(within):
        notes.append(f"links only join two sides, of {left.sum():,} and {(~left).sum():,} nodes")
        return network
    if two_sided:
        u, v = (network.nodes[end] for end in within[0])
        raise LinkbenchError(
            f"{u} and {v} are linked, but are on one side. With --two-sided, keep each kind of "
            "node to its own column."
        )
    return replace(network, left=None)


def _with_unobserved(network: Network, notes: list[str]) -> Network:
    """Put the unobserved pairs in the order of links, without those that are or cannot be links."""
    if (pairs := network.unobserved) is None or not len(pairs):
        return replace(network, unobserved=None)
    n, directed = network.n, network.directed
    links = _keys(network.links, n, directed)
    keys = _keys(pairs[(pairs >= 0).all(axis=1)], n, directed)
    pairs = np.column_stack(np.divmod(np.setdiff1d(np.unique(keys), links, True), n))
    pairs = pairs[network.allows(*pairs.T)]
    if len(pairs):
        notes.append(f"{counted(len(pairs), 'pair')} marked NA, as not observed")
    return replace(network, unobserved=pairs if len(pairs) else None)
