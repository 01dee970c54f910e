"""Features from the surroundings of a pair: its two nodes, and the short paths between them."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from linkbench.methods.stack.links import Features, Links
from linkbench.numerics.paths import SUMS, Walk, clustering_coefficients, path_sums, row_sums

Sums = dict[str, np.ndarray]
LEVEL_STEPS = 20


def ratio(top, bottom):
    return top / np.maximum(bottom, 1e-20)


@dataclass(frozen=True, eq=False)
class Local:
    links: Links
    nodes: dict[str, np.ndarray]  # statistics, each with a value for every node
    component: np.ndarray

    @classmethod
    def of(cls, links: Links) -> Self:
        a, k = links.either, row_sums(links.either)
        component, worth = connected_components(a, connection="strong")[1], a.max()
        nodes = {
            "clustering": worth * clustering_coefficients(a),
            "neighbours' degree": ratio(a @ k, k),
            "resources": a @ ratio(k > 0, k).astype(np.float32),
            "leaves": a @ (np.diff(a.indptr) == 1).astype(np.float32),
            "component's size": np.bincount(component)[component],
        }
        if links.directed:
            nodes |= _directed_statistics(links)
        return cls(links, {name: x.astype(np.float32) for name, x in nodes.items()}, component)

    def __call__(self, u: np.ndarray, v: np.ndarray, cores: int) -> Features:
        links, k = self.links, self.degree
        from_u, from_v = self._sums(links.either, links.either, u, v, cores)
        yield from _shared(from_u, from_v, k[u], k[v])
        yield from _paths(from_v, k[u], k[v])
        yield from _likeness(from_u, k[v])
        yield from _likeness(from_v, k[u])
        yield from (("degrees", x) for x in (k[u], k[v], k[u] == 0, k[v] == 0))
        yield "degrees", row_sums(links.out)[u] * row_sums(links.into)[v]
        yield from (("surroundings", x[end]) for x in self.nodes.values() for end in (u, v))
        yield "position", self.component[u] == self.component[v]
        if links.directed:
            yield from self._directed(u, v, cores)
        if links.weighted_out is not None:
            yield from self._weighted(u, v, cores)

    @cached_property
    def degree(self) -> np.ndarray:
        return row_sums(self.links.either)

    def _directed(self, u: np.ndarray, v: np.ndarray, cores: int) -> Features:
        out, into, nodes = self.links.out, self.links.into, self.nodes
        k_out, k_in = row_sums(out), row_sums(into)
        yield from (("degrees", k[end]) for k in (k_out, k_in) for end in (u, v))
        yield "surroundings", nodes["level"][u] - nodes["level"][v]
        reverse = out[v, u] > 0
        returns, is_returned = reverse * nodes["returns"][u], reverse * nodes["is returned"][v]
        yield from (("reverse", x) for x in (reverse, returns, is_returned, returns * is_returned))

        # Nodes are alike as sources if they link to the same nodes, and as targets if the same
        # nodes link to them. Either way the paths of three are u → z ← w → v.
        source, source_reversed = self._sums(out, into, u, v, cores)
        target_reversed, target = self._sums(into, out, u, v, cores)
        yield from _likeness(source, k_in[v])
        yield from _likeness(target, k_out[u])
        yield from _paths(source, k_out[u], k_in[v])
        yield from (("paths", source_reversed[name]) for name in ("paths", "l3", "walk", "like_3"))
        yield "paths", target_reversed["like_3"]
        yield from (("shared", x[name]) for x in (source, source_reversed) for name in ("shared", "ra"))
        yield "shared", ratio(source["shared"], k_out[u] + k_in[v] - source["shared"])
        for sums, k in ((source, k_out), (target, k_in)):
            cosine = ratio(sums["overlap"], np.sqrt(k[u] * k[v]))
            yield from (("shared", x) for x in (sums["overlap"], sums["overlap_ra"], cosine))

    def _weighted(self, u: np.ndarray, v: np.ndarray, cores: int) -> Features:
        out, into = self.links.weighted_out, self.links.weighted_into
        for first, second, x, y in ((out, into, u, v), (into, out, v, u)):
            sums, strength = self._one_way(first, second, x, y, cores), row_sums(first)[x]
            yield from (("shared", x) for x in (sums["shared"], sums["ra"], ratio(sums["ra"], strength)))
            yield from (("paths", sums[name]) for name in ("l3", "walk", "like", "like_3"))
            yield "degrees", strength
            yield "surroundings", ratio(strength, np.diff(first.indptr)[x])
        if self.links.directed:
            yield "reverse", out[v, u]

    def _sums(self, first, second, u, v, cores) -> tuple[Sums, Sums]:
        """The sums over the paths from u to v, and over those from v to u."""
        both = self._one_way(first, second, np.r_[u, v], np.r_[v, u], cores)
        return {k: x[: len(u)] for k, x in both.items()}, {k: x[len(u) :] for k, x in both.items()}

    def _one_way(self, first, second, u, v, cores) -> Sums:
        found = path_sums(Walk.of(first, second), second, self.nodes["clustering"], u, v, cores)
        return dict(zip(SUMS, found, strict=True))


def _directed_statistics(links: Links) -> dict[str, np.ndarray]:
    k_out, k_in = row_sums(links.out), row_sums(links.into)
    mutual = row_sums(links.out.multiply(links.into))
    usual = mutual.sum() / k_out.sum()
    # Each arc asks its source to be one level above its target, as in a food chain or a hierarchy.
    level = np.zeros_like(k_out)
    for _ in range(LEVEL_STEPS):
        asked = (links.out @ level + links.into @ level + k_out - k_in) / (k_out + k_in + 1)
        level = 0.2 * level + 0.8 * asked
    return {
        "returns": (mutual + usual) / (k_in + 1),
        "is returned": (mutual + usual) / (k_out + 1),
        "share out": (k_out + 0.5) / (k_out + k_in + 1),
        "level": level,
    }


def _shared(from_u: Sums, from_v: Sums, k_u: np.ndarray, k_v: np.ndarray) -> Features:
    count, ra = from_v["shared"], from_v["ra"]
    found = [count, ra, from_v["rarest"], from_v["clustered"], ratio(count, k_u + k_v - count)]
    found += [sums[name] for sums in (from_u, from_v) for name in ("triangles", "inward")]
    found += [ratio(x, k) for x in (count, ra) for k in (k_u, k_v)]
    return (("shared", x) for x in found)


def _paths(sums: Sums, k_u: np.ndarray, k_v: np.ndarray) -> Features:
    count, l3, walk = sums["paths"], sums["l3"], sums["walk"]
    found = [count, l3, walk, ratio(count, k_u * k_v), ratio(l3, np.sqrt(k_u * k_v))]
    return (("paths", x) for x in (*found, ratio(walk, k_u), ratio(walk, k_v)))


def _likeness(sums: Sums, k_other: np.ndarray) -> Features:
    """How like one end are the other's neighbours: in all, on average, and as a share of all nodes."""
    yield "paths", sums["nested"]
    for name in ("like", "like_3", "like_8", "likest"):
        yield "paths", sums[name]
        yield "paths", ratio(sums[name], sums[f"all_{name}"])
    yield from (("paths", ratio(sums[name], k_other)) for name in ("like", "like_3"))
    yield from (("surroundings", sums[name]) for name in ("all_like_3", "all_likest"))
