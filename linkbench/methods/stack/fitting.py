"""Fitting `stack`: hold links out, describe them, learn, and describe the whole network."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial

import numpy as np
from tqdm import tqdm

from linkbench.graph.pairs import distinct
from linkbench.methods.models import PairModel
from linkbench.methods.stack import examples
from linkbench.methods.stack.encoding import Encoded
from linkbench.methods.stack.features import Describer
from linkbench.methods.stack.learner import Learner
from linkbench.methods.stack.model import Stack
from linkbench.methods.task import Task
from linkbench.numerics.compiled import in_threads
from linkbench.numerics.logistic import Labels
from linkbench.support.resources import one_thread

MAX_PAIRS, MAX_PAIRS_FOR_PREDICTION = 2_000_000, 200_000  # to score without a shortlist
Advance = Callable[[], object]


def fitted(task: Task) -> PairModel:
    """The model of the task's network."""
    network, missing = task.network, task.splitter.probe_fraction
    # In a benchmark, held-out links leave some nodes with none, so the one learner knows of those.
    unlinked = len(distinct(network.links.ravel())) < network.n
    has_new_nodes = unlinked and network.attributes is not None and task.for_prediction
    steps = (examples.split_count(task) + 1) * (1 + has_new_nodes) + 1
    with one_thread(), _progress(task, steps) as advance:  # BLAS threads would change the rounding
        encoded = _encoded(task)
        learned = partial(_learned, task, encoded, advance)
        # The links that are really missing pass for non-links. Of those that a split's network
        # lacks, missing × (1 − missing) are held out, and a further `missing` are unknown.
        learner = learned(examples.missing_links, (1 - missing) / (2 - missing))
        new_node_learner = learned(examples.new_nodes, 1 - missing) if has_new_nodes else None
        # With each link worth a little less, the whole network's features are of the sizes learned.
        describer = Describer.of(task, encoded, worth=1 - missing)
    stack = Stack(task, describer, learner, new_node_learner)
    most = MAX_PAIRS_FOR_PREDICTION if task.for_prediction else MAX_PAIRS
    return PairModel(network, stack.score, stack.shortlist, most, reasons=stack)


def _learned(
    task: Task, encoded: Encoded | None, advance: Advance, sampler: examples.Sampler, share: float
) -> Learner:
    """`share` is the part of the absent links that the sampler knows as held out."""
    count = examples.split_count(task)
    each = replace(task, cores=max(task.cores // count, 1))

    def described(number: int) -> tuple[np.ndarray, ...]:
        found = sampler(each, number)
        same_nodes = found.task.network.n == task.network.n  # a split by time drops some
        describer = Describer.of(found.task, encoded if same_nodes else _encoded(found.task))
        table = describer.table(found.pairs, each.cores)
        advance()
        return table, task.network.keys(found.pairs), found.held_out, found.boost.astype(np.float32)

    parts = zip(*in_threads(described, range(count), task.cores), strict=True)
    table, keys, held_out, boost = [np.concatenate(part, axis=-1) for part in parts]
    del parts
    labels, rng = Labels(held_out, boost, share), task.rng("learner")
    learner = Learner.of(table, labels, keys, task.network.m, rng)
    advance()
    return learner


def _encoded(task: Task) -> Encoded | None:
    table = task.network.attributes
    return None if table is None else Encoded.of(table, task.rng("attributes"))


@contextmanager
def _progress(task: Task, steps: int) -> Iterator[Advance]:
    """Unlike `task.shown`, this bar appears at once, as a large network's first step is long."""
    if not task.progress:
        yield lambda: None
        return
    with tqdm(desc="Learning", total=steps, disable=None, leave=False) as bar:
        yield bar.update
