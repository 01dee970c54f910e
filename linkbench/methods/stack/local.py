"""Features from the surroundings of a pair: its two nodes, and the short paths between them."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse.csgraph import connected_components

from linkbench.methods.stack.links import Features, Links
from linkbench.numerics.paths import SUMS, Step, clustering_coefficients, path_sums

Sums = dict[str, np.ndarray]  # by the names in SUMS
LEVEL_STEPS = 20


@dataclass(frozen=True, eq=False)
class Local:
    """Call it with the two ends of some pairs for their features."""

    links: Links
    nodes: dict[str, np.ndarray]  # statistics, each with a value for every node
    component: np.ndarray

    @classmethod
    def of(cls, links: Links) -> Self:
        a, k = links.either.matrix, links.either.degree
        component = connected_components(a, connection="strong")[1]
        nodes = {
            "clustering": a.max() * clustering_coefficients(a),
            "neighbours' degree": _ratio(a @ k, k),
            "neighbours' inverse degrees": a @ _ratio(k > 0, k),
            "leaves": a @ (np.diff(a.indptr) == 1),
            "component's size": np.bincount(component)[component],
        }
        if links.directed:
            nodes |= _directed_statistics(links.out, links.into)
        return cls(links, {name: x.astype(np.float32) for name, x in nodes.items()}, component)

    def __call__(self, u: np.ndarray, v: np.ndarray, cores: int = 1) -> Features:
        links, k_u, k_v = self.links, self.links.either.degree[u], self.links.either.degree[v]
        from_u, from_v = self._both_ways(links.either, links.either, u, v, cores)
        yield from _shared(from_u, from_v, k_u, k_v)
        yield from _paths(from_v, k_u, k_v)
        yield from _likeness(from_u, k_v)
        yield from _likeness(from_v, k_u)
        product = links.out.degree[u] * links.into.degree[v]
        yield from _all("degrees", [k_u, k_v, k_u == 0, k_v == 0, product])
        yield from _all("surroundings", (x[end] for x in self.nodes.values() for end in (u, v)))
        yield "position", self.component[u] == self.component[v]
        if links.directed:
            yield from self._directed(u, v, cores)
        if links.weighted:
            yield from self._weighted(*links.weighted, u, v, cores)

    def _directed(self, u: np.ndarray, v: np.ndarray, cores: int) -> Features:
        out, into, nodes = self.links.out, self.links.into, self.nodes
        k_out, k_in = out.degree, into.degree
        yield from _all("degrees", [k_out[u], k_out[v], k_in[u], k_in[v]])
        yield "position", nodes["level"][u] - nodes["level"][v]
        reverse = out.matrix[v, u] > 0
        returns, is_returned = reverse * nodes["returns"][u], reverse * nodes["is returned"][v]
        yield from _all("reverse", [reverse, returns, is_returned, returns * is_returned])

        # Nodes are alike as sources if they link to the same nodes, and as targets if the same
        # nodes link to them. Either way the paths of three are u → z ← w → v.
        source, source_reversed = self._both_ways(out, into, u, v, cores)
        target_reversed, target = self._both_ways(into, out, u, v, cores)
        yield from _likeness(source, k_in[v])
        yield from _likeness(target, k_out[u])
        yield from _paths(source, k_out[u], k_in[v])
        backwards = [source_reversed[name] for name in ("paths", "l3", "walk", "like_3")]
        yield from _all("reverse paths", [*backwards, target_reversed["like_3"]])
        for sums in (source, source_reversed):  # u → z → v, and v → z → u
            yield from _all("shared", [sums["shared"], sums["ra"]])
        yield "shared", _ratio(source["shared"], k_out[u] + k_in[v] - source["shared"])
        for sums, k in ((source, k_out), (target, k_in)):  # u → z ← v, and u ← z → v
            cosine = _ratio(sums["overlap"], np.sqrt(k[u] * k[v]))
            yield from _all("shared", [sums["overlap"], sums["overlap_ra"], cosine])

    def _weighted(
        self, out: Step, into: Step, u: np.ndarray, v: np.ndarray, cores: int
    ) -> Features:
        for first, second, start, end in ((out, into, u, v), (into, out, v, u)):
            sums, strength = self._one_way(first, second, start, end, cores), first.degree[start]
            yield from _all("shared", [sums["shared"], sums["ra"], _ratio(sums["ra"], strength)])
            yield from _all("paths", (sums[name] for name in ("l3", "walk", "like", "like_3")))
            yield "degrees", strength
            yield "surroundings", _ratio(strength, np.diff(first.matrix.indptr)[start])
        if self.links.directed:
            yield "reverse", out.matrix[v, u]

    def _both_ways(
        self, first: Step, second: Step, u: np.ndarray, v: np.ndarray, cores: int
    ) -> tuple[Sums, Sums]:
        """The sums over the paths from u to v, and over those from v to u."""
        both = self._one_way(first, second, np.r_[u, v], np.r_[v, u], cores).items()
        return {name: x[: len(u)] for name, x in both}, {name: x[len(u) :] for name, x in both}

    def _one_way(self, first: Step, second: Step, u: np.ndarray, v: np.ndarray, cores: int) -> Sums:
        found = path_sums(first, second, self.nodes["clustering"], u, v, cores)
        return dict(zip(SUMS, found, strict=True))


def _directed_statistics(out: Step, into: Step) -> dict[str, np.ndarray]:
    k_out, k_in = out.degree, into.degree
    mutual = out.matrix.multiply(into.matrix).sum(axis=1)
    usual = _ratio(mutual.sum(), k_out.sum())
    # Each arc asks its source to be one level above its target, as in a food chain or a hierarchy.
    level = np.zeros_like(k_out)
    for _ in range(LEVEL_STEPS):
        asked = (out.matrix @ level + into.matrix @ level + k_out - k_in) / (k_out + k_in + 1)
        level = 0.2 * level + 0.8 * asked
    return {
        "returns": (mutual + usual) / (k_in + 1),
        "is returned": (mutual + usual) / (k_out + 1),
        "share out": (k_out + 0.5) / (k_out + k_in + 1),
        "level": level,
    }


def _shared(from_u: Sums, from_v: Sums, k_u: np.ndarray, k_v: np.ndarray) -> Features:
    count, ra = from_v["shared"], from_v["ra"]
    found = [count, ra, from_v["rarest"], from_v["clustered"], _ratio(count, k_u + k_v - count)]
    found += [sums[name] for sums in (from_u, from_v) for name in ("triangles", "inward")]
    return _all("shared", [*found, *(_ratio(x, k) for x in (count, ra) for k in (k_u, k_v))])


def _paths(sums: Sums, k_u: np.ndarray, k_v: np.ndarray) -> Features:
    count, l3, walk = sums["paths"], sums["l3"], sums["walk"]
    found = [count, l3, walk, _ratio(count, k_u * k_v), _ratio(l3, np.sqrt(k_u * k_v))]
    return _all("paths", [*found, _ratio(walk, k_u), _ratio(walk, k_v)])


def _likeness(sums: Sums, k_other: np.ndarray) -> Features:
    """How like one end the other's neighbours are: in sum, on average, and beside all nodes."""
    for name in ("like", "like_3", "like_8", "likest"):
        yield from _all("paths", [sums[name], _ratio(sums[name], sums[f"all_{name}"])])
    means = [_ratio(sums[name], k_other) for name in ("like", "like_3")]
    yield from _all("paths", [*means, sums["nested"]])
    yield from _all("surroundings", [sums["all_like_3"], sums["all_likest"]])


def _all(kind: str, features: Iterable[np.ndarray]) -> Features:
    return ((kind, feature) for feature in features)


def _ratio(top: np.ndarray, bottom: np.ndarray) -> np.ndarray:
    """top / bottom, for a top that is 0 wherever the bottom is."""
    return top / np.maximum(bottom, 1e-20)
