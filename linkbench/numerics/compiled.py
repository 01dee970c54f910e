"""Compiling loops with Numba, and running them on several threads."""

import logging
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import pairwise
from typing import Any, TypeVar

import numpy as np
from numba import njit
from numba.core import event
from scipy import sparse

log = logging.getLogger(__name__)
Item = TypeVar("Item")
Result = TypeVar("Result")
Array = np.ndarray
Rows = tuple[Array, Array, Array]  # a CSR matrix's row starts, columns and values


def kernel(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile a function at its first call, and keep the code on disk for later processes.

    Numba keeps it beside the source or, if that folder is read-only, in the user's cache. It
    notices changes to that one file only, so kernels that call each other must share a file.
    """
    options: dict[str, Any] = {
        "nogil": True,
        "error_model": "numpy",
        "fastmath": {"reassoc", "contract"},
    }
    try:
        return njit(cache=True, **options)(function)
    except RuntimeError:  # neither folder can be written
        return njit(**options)(function)


class _CompileNotice(event.Listener):
    def on_start(self, started: event.Event) -> None:
        if started.data["dispatcher"].py_func.__module__.startswith("linkbench."):
            _explain_the_wait()

    def on_end(self, ended: event.Event) -> None:
        pass


@cache
def _explain_the_wait() -> None:
    log.info("Compiling for this machine. It takes a few seconds, and later runs reuse it.")


event.register("numba:compile", _CompileNotice())


def rows_of(matrix: sparse.csr_array) -> Rows:
    """A matrix as kernels take it: always in the same types, so that each is compiled once.

    Unsigned indices spare Numba its check for negative ones.
    """
    starts, columns = (x.astype(np.int32, copy=False) for x in (matrix.indptr, matrix.indices))
    values = matrix.data.astype(np.float32, copy=False)
    return starts.view(np.uint32), columns.view(np.uint32), values


def in_threads(
    function: Callable[[Item], Result], items: Iterable[Item], cores: int
) -> list[Result]:
    """`function(item)` for each item, in order. Kernels and NumPy let other threads run."""
    items = list(items)
    if min(cores, len(items)) < 2:
        return [function(item) for item in items]
    pool = ThreadPoolExecutor(cores)
    try:
        return list(pool.map(function, items))
    finally:
        pool.shutdown(cancel_futures=True)


def slices(count: int, size: int) -> list[slice]:
    """range(count) in runs of `size`."""
    return [slice(*ends) for ends in pairwise([*range(0, count, size), count])]
