"""Gradient-boosted oblivious trees.

An oblivious tree asks one question at each level, whatever the earlier answers. A whole block of
examples thus goes through it in a few vector instructions, which makes millions of pairs cheap to
score. Tables have a row for each feature and a column for each example.
"""

from dataclasses import dataclass

import numpy as np

from linkbench.numerics.compiled import Array, kernel
from linkbench.numerics.logistic import Labels

DEPTH, RATE, LONGEST_STEP = 6, 0.06, 2
BINS, EXAMPLES_FOR_BINS = 32, 4000
FEATURES_TRIED, EXAMPLES_TRIED = 24, 8000  # for each question
_BLOCK = 512  # examples, so that their features stay in the processor's cache


@dataclass(frozen=True, eq=False)
class Trees:
    """Level d of tree t asks whether feature[t, d] is over threshold[t, d].

    The answers, first to last, are the binary digits of a leaf, which is worth value[t, leaf].
    """

    feature: Array
    threshold: Array
    value: Array

    def __call__(self, table: Array) -> Array:
        """The sum of the leaves that each example reaches."""
        total, leaf = np.zeros(table.shape[1], np.float32), np.empty(_BLOCK, np.uint32)
        table = np.ascontiguousarray(table, np.float32)
        _add_leaves(table, self.feature, self.threshold, self.value, leaf, total)
        return total


def boosted_trees(
    table: Array, labels: Labels, start: Array, count: int, ridge: float, rng: np.random.Generator
) -> Trees:
    """`count` trees whose sum corrects the logits `start`. `ridge` shrinks the leaves' values."""
    cuts, binned = _binned(table, rng)
    feature, value = np.zeros((count, DEPTH), np.int64), np.zeros((count, 2**DEPTH), np.float32)
    threshold, logits = np.zeros((count, DEPTH), np.float32), start.astype(np.float32)
    for tree in range(count):
        gradient, information = labels.slopes(logits)
        # The questions are chosen on a weighted sample that favours the examples with most to say.
        say = np.abs(gradient) + information / 2
        chance = np.minimum(say * (EXAMPLES_TRIED / say.sum()), 1)
        tried = np.flatnonzero(rng.random(len(say), np.float32) < chance).astype(np.uint32)
        slopes = np.column_stack([gradient[tried], information[tried]]) / chance[tried, None]
        leaf = np.zeros(len(say), np.uint8)
        for level in range(DEPTH):
            offered = rng.permutation(len(table))[:FEATURES_TRIED]
            sums = np.empty((BINS, 2, 2**level), np.float32)
            best, cut = _best_question(binned, offered, tried, leaf, slopes, float(ridge), sums)
            feature[tree, level], threshold[tree, level] = best, cuts[best, cut]
            leaf += leaf + (binned[best] > cut)
        leaf = leaf.astype(np.intp)
        pull, hold = (np.bincount(leaf, x, 2**DEPTH) for x in (gradient, information))
        value[tree] = RATE * np.clip(pull / (hold + ridge), -LONGEST_STEP, LONGEST_STEP)
        logits += value[tree][leaf]
    return Trees(feature, threshold, value)


def _binned(table: Array, rng: np.random.Generator) -> tuple[Array, Array]:
    """Thresholds at each feature's quantiles, and how many of them each value is over."""
    some = np.sort(table[:, rng.permutation(table.shape[1])[:EXAMPLES_FOR_BINS]], axis=1)
    cuts = some[:, np.arange(1, BINS) * some.shape[1] // BINS]
    binned = [(row > x[:, None]).sum(0, np.uint8) for row, x in zip(table, cuts, strict=True)]
    return cuts, np.array(binned)


@kernel
def _best_question(
    binned: Array,
    offered: Array,
    tried: Array,
    leaf: Array,
    slopes: Array,
    ridge: float,
    sums: Array,
) -> tuple[int, int]:
    """The feature and bin at which to divide all leaves, for the most Σ gradient² / information."""
    best, most, leaves, flat = (offered[0], 0), np.float32(-1), sums.shape[2], sums.reshape(-1)
    penalty = np.float32(ridge)
    for feature in offered:
        for at in range(len(flat)):
            flat[at] = 0
        bins = binned[feature]
        for at in range(len(tried)):
            cell = sums[bins[tried[at]]]
            cell[0, leaf[tried[at]]] += slopes[at, 0]
            cell[1, leaf[tried[at]]] += slopes[at, 1]
        for at in range(2 * leaves, len(flat)):  # now each bin includes the lower ones
            flat[at] += flat[at - 2 * leaves]
        for cut in range(BINS - 1):
            gain = np.float32(0)
            for at in range(leaves):
                pull, hold = sums[cut, 0, at], sums[cut, 1, at]
                other_pull, other_hold = sums[-1, 0, at] - pull, sums[-1, 1, at] - hold
                gain += pull**2 / (hold + penalty) + other_pull**2 / (other_hold + penalty)
            if gain > most:
                best, most = (feature, cut), gain
    return best


@kernel
def _add_leaves(
    table: Array, feature: Array, threshold: Array, value: Array, leaf: Array, total: Array
) -> None:
    for start in range(0, len(total), _BLOCK):
        part = total[start : start + _BLOCK]
        for tree in range(len(value)):
            for at in range(len(part)):
                leaf[at] = 0
            for level in range(feature.shape[1]):
                values, cut = table[feature[tree, level]][start:], threshold[tree, level]
                for at in range(len(part)):
                    leaf[at] = 2 * leaf[at] + (values[at] > cut)
            for at in range(len(part)):
                part[at] += value[tree, leaf[at]]
