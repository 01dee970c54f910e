"""Choosing a method's setting: sweep them all cheaply, then decide between the best few."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from linkbench.errors import LinkbenchError
from linkbench.evaluation.metrics import measure
from linkbench.evaluation.ranking import rank
from linkbench.methods.base import Method, Scorer, Setting, Task, label
from linkbench.splits import Split

VALIDATION_LINKS, MOST_INNER_SPLITS = 1000, 10
FLAT, FLAT_STRIDE = 0.01, 5


class ScoringError(LinkbenchError):
    """A method failed at one setting."""

    def __init__(self, setting: Setting, cause: Exception) -> None:
        known = isinstance(cause, LinkbenchError | ArithmeticError)
        at = "".join(f"{name} {label({name: value})}: " for name, value in setting.items())
        super().__init__(at + (str(cause) if known else f"{type(cause).__name__}: {cause}"))


@dataclass(frozen=True)
class Choice:
    """The setting that validation picked."""

    setting: Setting
    curve: list[float]  # the sweep's mean at each setting of the grid
    measured: dict[str, float]  # the setting's means over the inner splits


def measurements(
    scorer: Scorer, task: Task, split: Split, grid: Sequence[Setting], metrics: Sequence[str]
) -> Iterator[dict[str, float]]:
    """The metrics at each setting in turn."""
    done = 0
    try:
        for scores in scorer(task, grid):
            yield measure(rank(scores, split), metrics)
            done += 1
    except Exception as error:
        raise ScoringError(grid[done], error) from error


def best(means: Sequence[float] | np.ndarray, count: int = 1) -> list[int]:
    """The places of the highest means, ascending. Of equal ones the first wins."""
    return sorted(np.argsort(-np.round(means, 12), kind="stable")[:count].tolist())


def contenders(means: Sequence[float] | np.ndarray, count: int) -> list[int]:
    """The places in a sweep that are worth scoring in full, ascending.

    A curve that varies by under 1% says nothing of where the best is, so places all along it join.
    """
    flat = np.ptp(means) < FLAT * np.max(means)
    return sorted({*best(means, count), *(range(0, len(means), FLAT_STRIDE) if flat else ())})


def validate(
    method: Method,
    task: Task,
    metrics: Sequence[str],
    most_splits: int = MOST_INNER_SPLITS,
) -> Choice:
    """The setting with the best mean of the first metric, on inner splits of the task's links."""
    network, splitter, grid = task.network, task.splitter, method.grid
    count = min(math.ceil(VALIDATION_LINKS / splitter.size(network.m)), most_splits)
    count = 1 if splitter.rule == "time" else count
    splits = [splitter.split(network, task.rng("inner split", at)) for at in range(count)]
    two_stages = method.two_stages
    steps = count * (len(grid) + two_stages * method.contenders)

    def means(scorer: Scorer, settings: list[Setting]) -> np.ndarray:
        total = np.zeros((len(settings), len(metrics)))
        for at, split in enumerate(splits):
            inner = task.within(split.training, "inner", at)
            for row, found in enumerate(measurements(scorer, inner, split, settings, metrics)):
                total[row] += [found[name] for name in metrics]
                bar.update()
        return total / count

    with task.bar(f"Validating {method.name}", steps) as bar:
        found = swept = means(method.sweep if two_stages and method.sweep else method.score, grid)
        if two_stages:
            grid = [grid[at] for at in contenders(swept[:, 0], method.contenders)]
            bar.total = bar.n + count * len(grid)
            found = means(method.score, grid)
    (winner,) = best(found[:, 0])
    measured = dict(zip(metrics, found[winner].tolist(), strict=True))
    return Choice(grid[winner], swept[:, 0].tolist(), measured)
