"""Where units are computed: in this process, in a pool of processes, or on a cluster."""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager, suppress

import joblib
import psutil
from threadpoolctl import threadpool_limits

from linkbench.errors import LinkbenchError
from linkbench.experiment.units import Outcome, Unit, compute
from linkbench.machine import free_memory

WORKER_BYTES = 250e6  # Python and the libraries

# Computes units that each need so many bytes, and gives their outcomes as they finish.
Workers = Callable[[Sequence[Unit], float], Iterator[list[Outcome]]]


@contextmanager
def local_workers(jobs: int | None) -> Iterator[Workers]:
    """As many processes as `jobs`, or as there are cores, and no more than memory allows."""
    free = free_memory()

    def work(units: Sequence[Unit], memory: float) -> Iterator[list[Outcome]]:
        fit = max(1, int(free / (memory + WORKER_BYTES)))
        try:
            with joblib.parallel_config("loky", initializer=_end_with, initargs=(os.getpid(),)):
                yield from in_parallel(units, min(jobs or joblib.cpu_count(), fit))
        except BrokenExecutor:
            raise LinkbenchError(
                "a worker process was killed, perhaps for lack of memory. The finished work is "
                "kept: run the same command again, with fewer --jobs."
            ) from None

    with threadpool_limits(1):  # so that the caller gets its own limit back
        yield work


def in_parallel(
    units: Sequence[Unit], count: int, ahead: str = "2 * n_jobs"
) -> Iterator[list[Outcome]]:
    # One unit at a time, so that each is stored as soon as it is done.
    pool = joblib.Parallel(
        count, return_as="generator_unordered", batch_size=1, pre_dispatch=ahead, max_nbytes=None
    )
    return pool(joblib.delayed(compute)(unit) for unit in units)


def _end_with(run: int) -> None:
    """Stop this worker if its run is killed, lest it take cores and memory from the next one."""

    def watch() -> None:
        with suppress(psutil.NoSuchProcess):
            psutil.Process(run).wait()
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
