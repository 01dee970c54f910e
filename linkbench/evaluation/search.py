"""The search of a method's grid for its best setting, on any series of splits.

A search is a generator. It yields the measurements that it needs next, and the caller makes those
that are missing before resuming it. Its decisions fall at fixed numbers of splits, so they do not
depend on the order of the work, on the workers or on interruptions.
"""

import math
from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeVar

import numpy as np

from linkbench.methods.contract import Method

# A race drops a setting when, with this many standard errors in its favour, it would still end
# less than MARGIN ahead of the leader.
CONFIDENCE, MARGIN = 2.5, 0.001
# The first decision waits for this many probe links, and for enough splits to show their spread.
FIRST_LINKS, FEWEST_SPLITS, MOST_FIRST_SPLITS, GROWTH = 400, 6, 25, 1.5
FEWEST_LARGE_SPLITS = 3  # if each has FIRST_LINKS on its own
FLAT, FLAT_STRIDE = 0.01, 5

Stage = Literal["sweep", "final"]  # by the method's rough fit, or by its true one
T = TypeVar("T")


class Trial(NamedTuple):
    """One fit to measure."""

    split: int
    stage: Stage
    setting: int  # an index into the grid


Steps = Generator[list[Trial], None, T]


@dataclass(frozen=True)
class Choice:
    """The best setting by one metric, and the curve that led to it."""

    setting: int
    curve: list[float]  # each setting's mean over the splits that it was tried on
    curve_splits: list[int]


@dataclass(frozen=True)
class Search:
    """With `race`, beaten settings are dropped early. Without, each is tried on every split."""

    method: Method
    splits: int
    probe_links: int
    race: bool
    value: Callable[[Trial, str], float]  # of a trial that has been measured, by a metric

    def choose(self, metrics: Sequence[str]) -> Steps[dict[str, Choice]]:
        """The choice by each metric. Afterwards each has a final value on every split."""
        method, grid = self.method, range(len(self.method.grid))
        stage: Stage = "sweep" if method.two_stages else "final"
        survivors = method.contenders if method.two_stages else 1
        results = yield from _together([self._race(grid, stage, x, survivors) for x in metrics])
        winners = [_ranked(result)[0] for result in results]
        if method.two_stages:
            finals = [self._final(*pair) for pair in zip(results, metrics, strict=True)]
            winners = yield from _together(finals)
        yield [Trial(split, "final", x) for split in range(self.splits) for x in set(winners)]
        return {
            metric: Choice(
                winner, [float(result[x].mean()) for x in grid], [len(result[x]) for x in grid]
            )
            for metric, winner, result in zip(metrics, winners, results, strict=True)
        }

    def _race(
        self, settings: Sequence[int], stage: Stage, metric: str, survivors: int
    ) -> Steps[dict[int, np.ndarray]]:
        """Each setting's values on the splits that it lasted. It ends once few enough are left."""
        alive, results = sorted(settings), dict[int, np.ndarray]()
        for count in self._checkpoints():
            trials = [[Trial(split, stage, x) for split in range(count)] for x in alive]
            yield [trial for row in trials for trial in row]
            values = np.array([[self.value(trial, metric) for trial in row] for row in trials])
            results |= dict(zip(alive, values, strict=True))
            if count < self.splits:
                alive = [alive[at] for at in np.flatnonzero(~beaten(values, self.splits))]
            if len(alive) <= survivors:
                break
        return results

    def _final(self, rough: dict[int, np.ndarray], metric: str) -> Steps[int]:
        """Decide between the best rough settings by their true values."""
        line, count = _ranked(rough), self.method.contenders
        contenders = set(line[:count])
        curve = [rough[x].mean() for x in sorted(rough)]
        if np.ptp(curve) < FLAT * np.max(curve):  # a flat curve does not say where the best is
            contenders |= set(range(0, len(curve), FLAT_STRIDE))
        winner = None
        while True:
            final = yield from self._race(list(contenders), "final", metric, 1)
            previous, winner = winner, _ranked(final)[0]
            # If the winner falls short of the rough values of the next in line, those get their
            # turn too, for as long as that finds a better one.
            waiting = [x for x in line if x not in contenders and _leads(rough[x], final[winner])]
            if winner == previous or not waiting:
                return winner
            contenders |= set(waiting[:count])

    def _checkpoints(self) -> list[int]:
        first = min(
            max(math.ceil(FIRST_LINKS / self.probe_links), FEWEST_SPLITS), MOST_FIRST_SPLITS
        )
        first = FEWEST_LARGE_SPLITS if self.probe_links >= FIRST_LINKS else first
        counts = [first] if self.race else []
        while counts and counts[-1] < self.splits:
            counts.append(int(counts[-1] * GROWTH))
        return [*(count for count in counts if count < self.splits), self.splits]


def beaten(values: np.ndarray, splits: int) -> np.ndarray:
    """A mask of the rows (settings) that are very unlikely to win once all the splits are in."""
    seen, leader = values.shape[1], np.argmax(values.mean(axis=1).round(12))
    gaps = values - values[leader]
    error = gaps.std(axis=1, ddof=1) * np.sqrt((1 - seen / splits) / seen)
    mask = gaps.mean(axis=1) + CONFIDENCE * error < MARGIN
    mask[leader] = False
    return mask


def _ranked(results: dict[int, np.ndarray]) -> list[int]:
    """The settings that lasted longest first, then by mean. Of equal ones the first wins."""
    return sorted(results, key=lambda x: (-len(results[x]), -results[x].mean().round(12), x))


def _leads(one: np.ndarray, other: np.ndarray) -> bool:
    """Whether a setting is ahead of another on the splits that both were tried on."""
    shared = min(len(one), len(other))
    return bool((one[:shared] - other[:shared]).mean() > MARGIN)


def _together(searches: list[Steps[T]]) -> Steps[list[T]]:
    """Run searches in step, so that their trials on a split can share that split's work."""
    results: dict[int, T] = {}
    while True:
        trials = []
        for at, search in enumerate(searches):
            if at not in results:
                try:
                    trials += next(search)
                except StopIteration as end:
                    results[at] = end.value
        if len(results) == len(searches):
            return [results[at] for at in range(len(searches))]
        yield trials


def by_split(trials: Sequence[Trial]) -> dict[tuple[int, Stage], list[int]]:
    """The ascending settings of each split and stage among the trials."""
    groups: dict[tuple[int, Stage], list[int]] = {}
    for split, stage, setting in sorted(set(trials)):
        groups.setdefault((split, stage), []).append(setting)
    return groups
