"""`predict`: fit a method on a whole network, and list the pairs that the user asks about."""

import logging
from collections.abc import Callable
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from linkbench.evaluation.validation import validate
from linkbench.io.loading import load
from linkbench.io.options import Reading
from linkbench.methods.contract import Method, Setting, label
from linkbench.methods.lookup import resolve
from linkbench.methods.task import Task
from linkbench.prediction import queries, results
from linkbench.prediction.explain import check_explainable, explained
from linkbench.prediction.forbidden import with_forbidden
from linkbench.prediction.queries import Query
from linkbench.support.errors import LinkbenchError
from linkbench.support.files import declare_input, declare_outputs, protecting_inputs
from linkbench.support.processes import core_count, fitting_in_memory
from linkbench.support.resources import free_memory, threads_for

log = logging.getLogger(__name__)
DEFAULT = "stack"
PROCESSES_PAY_FROM_SECONDS = 0.25  # of work on each inner split, as starting them takes a second
Note = Callable[[str], None]


@protecting_inputs()
def predict(
    network: Any,
    method: Any = None,
    top: int | str | None = 20,
    *,
    node: Any = None,
    nodes: Any = None,
    pairs: Any = None,
    forbid: Any = None,
    spurious: bool = False,
    explain: bool = False,
    lambda_: float | None = None,
    estimate: bool = True,
    seed: int = 0,
    jobs: int | None = None,
    out: str | PathLike[str] | None = None,
    plot: str | PathLike[str] | None = None,
    **options: Any,
) -> pd.DataFrame:
    """List a network's likeliest missing links.

    Args:
        network: Anything that `load` takes. Other keyword options are passed to `load`.
        method: A name, a function, a class, or `{name: options}` as in a config. By default
            `stack`. Its parameters are chosen on held-out links.
        top: How many links to list, or "all".
        node: A node, or a list of nodes. Each gets its own `top` links.
        nodes: The same as a list, or as a file with a name on each row.
        pairs: Score these pairs, in their order: a file, a DataFrame or a list.
        forbid: Pairs that cannot be links. They are never listed, and never learned from.
        spurious: List the known links instead, least plausible first.
        explain: Add the columns `shared`, `paths` and `because`: the evidence for each link.
        lambda_: A fixed λ for `lr` or `mpd`. With no method, it means `mpd`.
        estimate: Whether to say how many of the links to expect to be real.
        seed: The seed of the held-out links.
        jobs: How many cores to use. By default all. The result is the same.
        out: A file for the table, or a .graphml file for the network with the listed links.
        plot: A .png, .pdf or .svg file for a picture of the listed links among their neighbours.

    Returns:
        A table of source, target and score. Its `attrs` hold the `method`, its `setting`, the
        `expected` number of real links, and the `notes` that the command prints.

    >>> predict("karate", method="cn", top=2)
       source target  score
    0       3     34    6.0
    1       1     34    4.0
    """
    notes: list[str] = []

    def note(text: str) -> None:
        notes.append(text)
        log.info(text)

    paths = [None if path is None else Path(path) for path in (out, plot)]
    results.check_names(*paths)
    declare_outputs(*paths)
    chosen = _method(method, lambda_)
    network, reading = load(network, **options), Reading.of(options)
    note(network.account)
    if forbid is not None:
        network = with_forbidden(network, forbid, reading, note)
    query = queries.asked(network, reading, top, node, nodes, pairs, spurious, note)
    if obstacle := chosen.obstacle(network):
        raise LinkbenchError(f"{network.name}: {obstacle}. Use another method, such as ra.")
    if explain:
        check_explainable(chosen, spurious)
    note(f"Method: {chosen.name}.")

    cores = _cores(chosen, network, jobs)
    task = Task(network, (seed,), cores=cores, progress=True, for_prediction=True)
    estimate = estimate and query.can_estimate(chosen)
    with threads_for(network.n):
        setting, expected = _tuned(chosen, task, query, estimate, note)
        listing = query.answer(chosen, setting, task, note)
        if estimate and expected is None:
            expected = query.expected(chosen, setting, task, listing)
        if explain:
            listing = explained(listing, chosen, setting, task)
    if expected is not None:
        note(
            f"Expect about {expected:.{int(expected < 10)}f} of {query.described(listing)} to be "
            "real, if a tenth of the links is missing. If fewer are missing, expect fewer."
        )
    if chosen.is_plugin:
        from linkbench.methods.plugins import sources

        for path in sources.paths(task.usage.sources):
            declare_input(path)
    table = listing.table
    table.attrs = {"method": chosen.name, "setting": setting, "expected": expected, "notes": notes}
    results.write(network, listing, *paths)
    return table


def _method(choice: Any, lambda_: float | None) -> Method:
    if lambda_ is None:
        return resolve(DEFAULT if choice is None else choice)
    if not isinstance(choice, str | None):
        raise LinkbenchError("put lambda among the method's options.")
    return resolve({choice or "mpd": {"lambda": lambda_}})


def _cores(method: Method, network: Any, jobs: int | None) -> int:
    cores = core_count(jobs)
    if method.multithreaded:
        return cores
    long = method.seconds(network) * len(method.grid) >= PROCESSES_PAY_FROM_SECONDS
    dense = method.max_nodes is not None
    return fitting_in_memory(cores, method.memory(network), free_memory()) if long and dense else 1


def _tuned(
    method: Method, task: Task, query: Query, estimate: bool, note: Note
) -> tuple[Setting, float | None]:
    """The best setting on held-out links and, where the same work gives it, the estimate."""
    top = query.top if estimate and not method.calibrated and type(query) is queries.Best else 0
    if len(method.grid) == 1 and not top:
        return method.grid[0], None
    metrics = ["precision", *([f"precision@{top}"] if top else [])]
    choice, means = validate(method, task, metrics, race=True)
    setting = method.grid[choice.setting]
    if len(method.grid) > 1:
        values = ", ".join(f"{name} = {label({name: x})}" for name, x in setting.items())
        note(f"Chose {values} by validation on held-out links.")
    return setting, means[metrics[1]] * top if top else None
