"""What a method is given to fit on."""

import math
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

import numpy as np
from tqdm import tqdm

from linkbench.graph.network import Network
from linkbench.graph.splits import Split, Splitter
from linkbench.numerics.device import CPU, Device
from linkbench.support.processes import in_processes
from linkbench.support.seeds import generator

T = TypeVar("T")


@dataclass
class Usage:
    """What a fit used that its own process does not see. Inner tasks add to their parent's."""

    seconds: float = 0.0  # CPU time spent for it in other processes, or by another method
    sources: set[str] = field(default_factory=set)  # fingerprints of what a plug-in has read


@dataclass(frozen=True, eq=False)
class Task:
    """All that a method may know: the training network, but never the probe set."""

    network: Network
    seed: tuple[object, ...] = (0,)
    splitter: Splitter = field(default_factory=Splitter)  # how inner splits are drawn
    device: Device = CPU
    cores: int = 1  # how many it may use. The result must not depend on this
    progress: bool = False  # whether long work may show a progress bar
    for_prediction: bool = False  # a real prediction, not a benchmark's split
    usage: Usage = field(default_factory=Usage)
    _shared: dict[object, tuple[Any, float]] = field(default_factory=dict)

    def rng(self, *purpose: object) -> np.random.Generator:
        """Random numbers that depend on the split and the purpose alone."""
        return generator(*self.seed, *purpose)

    def on(self, network: Network, *purpose: object) -> "Task":
        """The task of fitting on another network, with random numbers of its own."""
        return replace(self, network=network, seed=(*self.seed, *purpose), _shared={})

    def inner_split(self, number: int) -> tuple[Split, "Task"]:
        """Hold links out of the training network again. Returns the split, and the task on it."""
        # The outer split may have used up the links that `reachable` allows.
        rule = "prefer-reachable" if self.splitter.rule == "reachable" else self.splitter.rule
        splitter = replace(self.splitter, rule=rule, unused_fraction=0)
        split = splitter.split(self.network, self.rng("inner split", number))
        split = split.without_stranding_links() if self.for_prediction else split
        return split, self.on(split.training, "inner", number)

    def inner_split_count(self, links: int, most: int) -> int:
        """How many inner splits hold out so many links between them, up to `most`."""
        if self.splitter.rule == "time":
            return 1
        return min(math.ceil(links / self.splitter.size(self.network.m)), most)

    def shown(self, items: Iterable[T], title: str, count: int) -> Iterable[T]:
        """The items, counted by a progress bar if that is allowed and there are several."""
        if not self.progress or count < 2:
            return items  # even a hidden bar takes a lock, which a stopped worker would leak
        return tqdm(items, title, count, disable=None, leave=False, delay=0.5)

    def map(self, work: Callable[["Task", Any], T], items: list[Any], title: str) -> list[T]:
        """`work(task, item)` for each item, in a process for each of the task's cores."""
        processes = min(self.cores, len(items))
        if processes < 2:
            return [work(self, item) for item in self.shown(items, title, len(items))]
        alone = replace(self, progress=False, cores=1, _shared={})

        def apart(item: Any) -> tuple[T, Usage]:
            task = replace(alone, usage=Usage(-time.process_time()))
            result = work(task, item)
            task.usage.seconds += time.process_time()
            return result, task.usage

        results = []
        for result, usage in self.shown(in_processes(apart, items, processes), title, len(items)):
            results.append(result)
            self.usage.seconds += usage.seconds
            self.usage.sources |= usage.sources
        return results

    def shared(self, make: Callable[["Task"], T]) -> T:
        """`make(self)`, computed once however many methods ask. Each is charged for its time."""
        if make in self._shared:
            self.usage.seconds += self._shared[make][1]
        else:
            start = time.process_time()
            self._shared[make] = make(self), time.process_time() - start
        return self._shared[make][0]
