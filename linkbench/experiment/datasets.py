"""The networks of a run, each with the way that it is split."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any

from linkbench.experiment.config import NetworkEntry
from linkbench.experiment.given import KEYS, Given, joined
from linkbench.graph.network import Network
from linkbench.graph.splits import Split, Splitter
from linkbench.io import catalog
from linkbench.io.loading import load, load_entry
from linkbench.io.options import Reading
from linkbench.support.errors import LinkbenchError
from linkbench.support.seeds import digest, generator


@dataclass(frozen=True, eq=False)
class Dataset:
    """A network and its splits. A worker remakes any split from its number."""

    network: Network
    splitter: Splitter
    given: Given = field(default_factory=Given)
    entry: catalog.Entry | None = None  # if it is a catalogue network as published
    group: str = ""
    left_out: int = 0  # see `Split.left_out`

    @classmethod
    def of(
        cls,
        network: Network,
        splitter: Splitter,
        reading: Reading = Reading(),  # noqa: B008 (it is frozen)
        sources: Mapping[str, Any] | None = None,
    ) -> "Dataset":
        """`sources` may have a probe set, validation links and non-links: see `given.joined`."""
        network, given = joined(network, reading, sources) if sources else (network, Given())
        if given.probe is not None:  # the rule then serves only the inner splits
            rule = "uniform" if splitter.rule == "time" else splitter.rule
            splitter = replace(splitter, count=1, rule=rule, unused_fraction=0)
        elif splitter.rule == "time":
            if sources:
                raise LinkbenchError(
                    f"{network.name}: with `rule: time`, `negatives` needs `probe`."
                )
            splitter = replace(splitter, count=1)
        dataset = cls(network, splitter, given)
        # Making a split now refuses a network that cannot be split before any work is done.
        return replace(dataset, left_out=dataset.split(0).left_out)

    @property
    def count(self) -> int:
        return self.splitter.count

    @property
    def probe_size(self) -> int:
        probe = self.given.probe
        return self.splitter.size(self.network.m) if probe is None else int(probe.sum())

    @property
    def has_validation(self) -> bool:
        return self.given.validation is not None

    @property
    def negatives_kind(self) -> Any:
        """'all', 'given', 'sampled' or 'degree-matched'."""
        return self.splitter.negatives if self.given.negatives is None else "given"

    def split(self, number: int) -> Split:
        network, splitter, given = self.network, self.splitter, self.given
        if given.probe is None:
            split = splitter.split(network, generator(splitter.seed, number, "split"))
        elif given.validation is None:
            split = Split.of(network, given.probe)
        else:
            training, links = network.keeping(~(given.probe | given.validation)), network.links
            # To validation the probe links are non-links like any other, so they have no effect.
            validation = Split(training, links[given.validation], given.validation_negatives)
            validation = splitter.with_negatives(validation, generator(splitter.seed, "validation"))
            split = Split(training, links[given.probe], None, validation.probe, validation)
        split = replace(split, negatives=given.negatives)
        return splitter.with_negatives(split, generator(splitter.seed, number, "negatives"))

    @cached_property
    def identity(self) -> str:
        """A hash of all that the splits and their metrics depend on, but not how many there are.

        Settings count only where they are in use, so that adding one keeps earlier work valid.
        """
        splitter = self.splitter
        parts = [splitter.rule, splitter.probe_fraction, splitter.seed, self.given.hash()]
        if splitter.negatives != "all":
            parts += [splitter.negatives, splitter.negatives_per_link]
        if splitter.unused_fraction:
            parts += ["unused", splitter.unused_fraction]
        # Releases before 0.3 tied the small scores of weighted networks, and kept future nodes.
        if self.network.weights is not None or splitter.rule == "time":
            parts.append("0.3")
        return digest(self.network.checksum, *parts)


def load_datasets(
    entries: Sequence[NetworkEntry], splitters: Sequence[Splitter], folder: Path
) -> list[list[Dataset]]:
    """For each splitter, every network read and checked, smallest first.

    Files are relative to the folder.
    """
    catalog.fetch([catalog.entry(entry.id) for entry in entries if entry.id])
    loaded = [_datasets(entry, splitters, folder) for entry in entries]
    loaded.sort(key=lambda datasets: (datasets[0].network.n, datasets[0].network.name))
    return [list(datasets) for datasets in zip(*loaded, strict=True)]


def _datasets(entry: NetworkEntry, splitters: Sequence[Splitter], folder: Path) -> list[Dataset]:
    def located(source: Any) -> Any:
        if not isinstance(source, str | PathLike):
            return source
        return folder / str(source).replace("{name}", entry.title)

    timed = splitters[0].rule == "time" and not entry.probe
    reading = entry.reading(attributes=located(entry.attributes), timed=timed)
    listed = catalog.entry(entry.id) if entry.id else None
    if listed:
        network = load_entry(listed, reading, entry.title)
    elif entry.member:
        network = replace(
            load(entry.member, name=entry.title, attributes=reading.attributes), notes=()
        )
    else:
        network = load(folder / str(entry.file), name=entry.title, **vars(reading))
    sources = {key: located(getattr(entry, key)) for key in KEYS if getattr(entry, key)}
    whole = listed and (network.n, network.m, network.directed) == (
        listed.nodes,
        listed.links,
        listed.directed,
    )
    published = listed if whole and not entry.two_sided else None
    datasets = []
    for splitter in splitters:
        count = min(splitter.count, entry.splits or splitter.count)
        dataset = Dataset.of(network, replace(splitter, count=count), reading, sources)
        datasets.append(replace(dataset, entry=published, group=entry.group or ""))
    return datasets
