"""Clocks, and a measurement beside its target."""

import subprocess
import sys
import time
from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

# A small process in between, as a child's peak memory is never less than its parent's.
_LAUNCHER = """
import resource, subprocess, sys, time
resource.setrlimit(resource.RLIMIT_AS, [int(sys.argv[1])] * 2)
start = time.perf_counter()
status = subprocess.call(sys.argv[2:])
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
print(time.perf_counter() - start, peak, file=sys.stderr)
sys.exit(status)
"""

python = ContextVar("python", default=sys.executable)  # whose linkbench the commands use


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


def command(*words: object, cap: int | None = None) -> tuple[float, float]:
    """The wall seconds and peak gigabytes of a linkbench command, start-up included."""
    return _python(["-m", "linkbench", *map(str, words)], cap)[:2]


def script(code: str) -> float:
    """The wall seconds of a Python script, start-up included."""
    return _python(["-c", code], None)[0]


def call(setup: str, expression: str, cap: int) -> tuple[float, float]:
    """The seconds of `linkbench.<expression>` alone, and the peak gigabytes of its process."""
    lines = [
        "import timeit, linkbench, linkbench.dependency as dep, networkx as nx, pandas as pd",
        f"{setup}; linkbench.{expression.partition('(')[0]}",  # which imports it
        f"print(timeit.timeit(lambda: linkbench.{expression}, 'import gc; gc.enable()', number=1))",
    ]
    _, gigabytes, printed = _python(["-c", "\n".join(lines)], cap)
    return float(printed), gigabytes


def _python(words: list[str], cap: int | None) -> tuple[float, float, str]:
    """A process's seconds, the peak of the largest of it and its workers, and what it prints."""
    line = [sys.executable, "-S", "-c", _LAUNCHER, str(cap or -1), python.get(), *words]
    done = subprocess.run(line, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    seconds, peak = map(float, done.stderr.split()[-2:])
    return seconds, peak / (1e9 if sys.platform == "darwin" else 1e6), done.stdout
