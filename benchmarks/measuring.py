"""Clocks, and a measurement beside its target."""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Row:
    job: str
    value: float
    target: float
    unit: str = "×"
    at_most: bool = False
    detail: str = ""

    @property
    def met(self) -> bool:
        return self.value <= self.target if self.at_most else self.value >= self.target

    def __str__(self) -> str:
        target = f"{'≤' if self.at_most else '≥'} {self.target:g}{self.unit}"
        verdict = "met" if self.met else "MISSED"
        return f"{self.job:52} {self.value:7.3g}{self.unit:3} {target:9} {verdict:6} {self.detail}"


def ratio(job: str, baseline: float, ours: float, target: float) -> Row:
    return Row(job, baseline / ours, target, detail=f"{ours:.3g} s against {baseline:.3g} s")


def timed(
    function: Callable[..., Any], *args: Any, repeats: int = 1, **options: Any
) -> tuple[float, Any]:
    """The best wall time of a call, and its result."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        result = function(*args, **options)
        times.append(time.perf_counter() - start)
    return min(times), result


def command(*words: object) -> tuple[float, float]:
    """The wall seconds and peak gigabytes of a linkbench command, start-up included."""
    start = time.perf_counter()
    line = [sys.executable, "-m", "linkbench", *map(str, words)]
    process = subprocess.Popen(line, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    said = process.stderr.read()
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, said.decode()
    return time.perf_counter() - start, usage.ru_maxrss / (1e9 if sys.platform == "darwin" else 1e6)
