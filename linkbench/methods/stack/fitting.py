from dataclasses import replace
from functools import partial

import numpy as np
from scipy.special import expit

from linkbench.methods.models import PairModel
from linkbench.methods.shortlist import shortlist
from linkbench.methods.stack import examples
from linkbench.methods.stack.attributes import Encoded
from linkbench.methods.stack.features import Describer
from linkbench.methods.stack.learner import Learner
from linkbench.numerics.compiled import slices
from linkbench.numerics.logistic import Labels
from linkbench.support.resources import one_thread

EXAMPLE_LINKS, MOST_SPLITS = 8000, 20
WORTH = 1


def fitted(task):
    network, missing = task.network, task.splitter.probe_fraction
    with one_thread():
        encoded = None if network.attributes is None else Encoded.of(network.attributes, task.rng("encoding"))
        parts = []
        for number in range(task.inner_split_count(EXAMPLE_LINKS, MOST_SPLITS)):
            split, inner = task.inner_split(number)
            pairs, marked, weights = examples.of_split(split, inner)
            parts.append((Describer.of(inner, encoded).table(pairs, task.cores)[1], marked, weights, network.keys(pairs)))
        table, marked, weights, keys = (np.concatenate(x, axis=-1) for x in zip(*parts))
        del parts
        learner = Learner.of(table, Labels(marked, weights, (1 - missing) / (2 - missing)), keys, network.m, task.rng("trees"))
        del table
        describer = Describer.of(task, encoded, (1 - missing) ** 0.5)

    def score(pairs):
        logits = [learner(describer.table(pairs[x], task.cores)[1]) for x in slices(len(pairs), 100_000)]
        return expit(np.concatenate(logits).astype(float) - np.log(2 - missing))

    return PairModel(network, score, partial(shortlist, network, cores=task.cores), 200_000 if task.for_prediction else 2_000_000)
