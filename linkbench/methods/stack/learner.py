"""From a table of features to calibrated logits: a logistic regression, corrected by trees."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.special import expit

from linkbench.numerics.logistic import Labels, out_of_fold_logits, regression
from linkbench.numerics.trees import Trees, boosted_trees

KNEE = 0.3  # a feature is linear up to this share of its mean size, and logarithmic above it
RIDGE, LEAF_RIDGE, CALIBRATION_RIDGE = 80, 15, 10
FOLDS = 8
LINKS_PER_TREE, FEWEST_TREES = 60, 200
TRUST = 0.6  # the trees start from the regression's logits, shrunk by this factor
# On a small network trees learn its accidents. Their share of the logit grows between these sizes.
TREES_BETWEEN_LINKS = (1000, 8000)
# The trees are shown a sample of the non-links, by how much doubt the regression leaves about each.
NON_LINKS_PER_LINK, LEAST_CHANCE, MOST_DOUBT = 4, 0.1, 10
BEND, LEAST_SLOPE = -2, 0.25  # of the calibration curve


@dataclass(frozen=True, eq=False)
class Learner:
    """Call it on a table for the logit that each pair is a link."""

    linear: "_Regression"
    trees: "_Correction | None"
    calibration: "_Calibration"

    @classmethod
    def of(
        cls,
        table: np.ndarray,
        labels: Labels,
        keys: np.ndarray,
        links: int,
        rng: np.random.Generator,
    ) -> Self:
        """Learn from the examples, whose pairs have these keys, of a network of so many links."""
        # Holding a link out again adds little that is new, so it must not weaken the penalties.
        # For the same reason a pair is in one fold however often it comes.
        repeats = max(labels.marked.sum(), 1) / links
        pairs, pair = np.unique(keys, return_inverse=True)
        folds = rng.integers(FOLDS, size=len(pairs))[pair]
        linear, logits = _Regression.of(table, labels, RIDGE * repeats, folds)
        trees, repeats = None, max(repeats, 1)
        if share := float(np.interp(np.log(links), np.log(TREES_BETWEEN_LINKS), [0, 1])):
            # One fold is kept from the trees, to calibrate on.
            chosen, shown = _thinned(labels, logits, folds > 0, rng)
            examples, ridge = table.take(chosen, axis=1), LEAF_RIDGE * repeats
            trees = _Correction.of(examples, shown, logits[chosen], ridge, share, rng)
            unseen = np.flatnonzero(folds == 0)
            labels, logits = labels.of(unseen), trees(table.take(unseen, axis=1), logits[unseen])
        return cls(linear, trees, _Calibration.of(logits, labels, CALIBRATION_RIDGE * repeats))

    def __call__(self, table: np.ndarray) -> np.ndarray:
        logits = self.linear(table)
        return self.calibration(logits if self.trees is None else self.trees(table, logits))


@dataclass(frozen=True, eq=False)
class _Regression:
    knees: np.ndarray
    coefficients: np.ndarray
    intercept: float

    @classmethod
    def of(
        cls, table: np.ndarray, labels: Labels, ridge: float, folds: np.ndarray
    ) -> tuple[Self, np.ndarray]:
        """The regression, and each example's logit by one that has not seen its fold."""
        knees = np.array([KNEE * np.abs(row).mean() or 1 for row in table], np.float32)
        scaled, mean, spread = np.empty_like(table), np.empty_like(knees), np.empty_like(knees)
        for at, row in enumerate(table):
            row = _logarithmic(row / knees[at])
            mean[at], spread[at] = row.mean(), row.std() + 1e-3
            scaled[at] = (row - mean[at]) / spread[at]
        fitted = regression(scaled, labels, ridge)
        coefficients = (fitted[:-1] / spread).astype(np.float32)
        model = cls(knees, coefficients, float(fitted[-1] - coefficients @ mean))
        return model, out_of_fold_logits(scaled, labels, ridge, fitted, folds)

    def __call__(self, table: np.ndarray) -> np.ndarray:
        logits = np.full(table.shape[1], self.intercept, np.float32)
        for row, knee, coefficient in zip(table, self.knees, self.coefficients, strict=True):
            logits += coefficient * _logarithmic(row / knee)
        return logits


def _logarithmic(x: np.ndarray) -> np.ndarray:
    return np.copysign(np.log(1 + np.abs(x)), x)


@dataclass(frozen=True, eq=False)
class _Correction:
    """Trees that see the regression's logit as one more feature, and add to it."""

    trees: Trees
    centre: float  # towards which the logits are first shrunk
    share: float

    @classmethod
    def of(
        cls,
        table: np.ndarray,
        labels: Labels,
        logits: np.ndarray,
        ridge: float,
        share: float,
        rng: np.random.Generator,
    ) -> Self:
        centre = float(logits @ labels.marked / max(labels.marked.sum(), 1))
        start = centre + TRUST * (logits - centre)
        count = max(int(labels.marked.sum()) // LINKS_PER_TREE, FEWEST_TREES)
        trees = boosted_trees(np.vstack([table, logits]), labels, start, count, ridge, rng)
        return cls(trees, centre, share)

    def __call__(self, table: np.ndarray, logits: np.ndarray) -> np.ndarray:
        change = (TRUST - 1) * (logits - self.centre) + self.trees(np.vstack([table, logits]))
        return logits + self.share * change


def _thinned(
    labels: Labels, logits: np.ndarray, allowed: np.ndarray, rng: np.random.Generator
) -> tuple[np.ndarray, Labels]:
    """The allowed examples without most of the obvious non-links, and their labels."""
    doubt = np.minimum(labels.boost * np.sqrt(expit(logits)), MOST_DOUBT)
    wanted = NON_LINKS_PER_LINK * int(labels.marked.sum())
    chance = np.clip(doubt / max(doubt @ ~labels.marked, 1e-20) * wanted, LEAST_CHANCE, 1)
    chosen = np.flatnonzero(allowed & (labels.marked | (rng.random(len(chance)) < chance)))
    return chosen, replace(labels, boost=labels.boost / chance).of(chosen)


@dataclass(frozen=True, eq=False)
class _Calibration:
    """A rising line with one bend, so that the top of the ranking has a slope of its own."""

    slopes: np.ndarray
    intercept: float

    @classmethod
    def of(cls, logits: np.ndarray, labels: Labels, ridge: float) -> Self:
        pieces = _pieces(logits)
        slopes = np.maximum(1 + regression(pieces, labels, ridge, logits)[:-1], LEAST_SLOPE)
        (intercept,) = regression(pieces[:0], labels, ridge, BEND + slopes @ pieces)
        return cls(slopes, BEND + intercept)

    def __call__(self, logits: np.ndarray) -> np.ndarray:
        return self.intercept + (self.slopes[:, None] * _pieces(logits)).sum(axis=0)


def _pieces(logits: np.ndarray) -> np.ndarray:
    return np.array([np.minimum(logits - BEND, 0), np.maximum(logits - BEND, 0)])
