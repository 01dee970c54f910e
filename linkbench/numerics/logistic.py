"""Logistic regression on examples of which only a share of the positive ones are marked.

An example with the logit z is positive with chance σ(z), and marked with chance share × σ(z). The
unmarked ones may be sampled unevenly. The likelihood is then that of the marks given the sample,
as in a case-control study: unlike weights, this lets no single example outweigh the others.
Tables have a row for each feature and a column for each example.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from linkbench.numerics.compiled import Array, slices

_MOST_STEPS, _TOLERANCE, _BLOCK = 30, 1e-3, 1024
_FIRST_FIT_FROM, _FIRST_FIT_STRIDE = 20_000, 5


@dataclass(frozen=True, eq=False)
class Labels:
    """What is known of some examples."""

    marked: Array
    # How many times likelier the example was to be sampled if marked than if not.
    boost: Array
    share: float

    def of(self, chosen: Array | slice) -> Self:
        return replace(self, marked=self.marked[chosen], boost=self.boost[chosen])

    def loss(self, logits: Array) -> float:
        """Minus the log-likelihood."""
        odds, _ = self._odds(logits)
        return float(np.log1p(odds).sum(dtype=float) - np.log(odds[self.marked]).sum(dtype=float))

    def slopes(self, logits: Array) -> tuple[Array, Array]:
        """The log-likelihood's derivative in each logit, and its Fisher information."""
        odds, slope = self._odds(logits)
        p = odds / (1 + odds)
        return (self.marked - p) * slope, p / (1 + odds) * slope**2

    def _odds(self, logits: Array) -> tuple[Array, Array]:
        """The odds that each sampled example is marked, and the derivative of their logarithm."""
        positive = np.exp(logits.clip(-30, 12))
        slope = 1 / (1 + (1 - self.share) * positive)
        return self.boost * self.share * positive * slope, slope


def regression(table: Array, labels: Labels, ridge: float, offset: Array | None = None) -> Array:
    """The coefficients, and last the intercept, that minimise loss + ridge × Σ coefficient² / 2.

    The logits include `offset`, if there is one.
    """
    penalty, fitted = _penalty(table, ridge), np.zeros(len(table) + 1)

    def cost(trial: Array) -> tuple[float, Array]:
        logits = _logits(table, trial) + (0 if offset is None else offset)
        return labels.loss(logits) + penalty @ trial**2 / 2, logits

    if offset is None and table.shape[1] > _FIRST_FIT_FROM:  # start from a fit to a few examples
        few = slice(None, None, _FIRST_FIT_STRIDE)
        fitted = regression(table[:, few].copy(), labels.of(few), ridge / _FIRST_FIT_STRIDE)
    elif offset is None:
        fitted[-1] = np.log((labels.marked.sum() + 1) / (labels.boost.sum() + 1))
    least, logits = cost(fitted)
    for _ in range(_MOST_STEPS):  # Fisher scoring, with steps halved until they help
        gradient, information = _derivatives(table, labels, logits)
        step = np.linalg.solve(information + np.diag(penalty), gradient - penalty * fitted)
        while (found := cost(fitted + step))[0] > least and np.abs(step).max() > 1e-6:
            step /= 2
        gain, fitted, (least, logits) = least - found[0], fitted + step, found
        if gain < _TOLERANCE * least:
            break
    return fitted


def out_of_fold_logits(
    table: Array, labels: Labels, ridge: float, fitted: Array, folds: Array
) -> Array:
    """Each example's logit by a regression without its fold, taken as one step from `fitted`."""
    logits, members = _logits(table, fitted), [np.flatnonzero(folds == x) for x in np.unique(folds)]
    parts = [_derivatives(table.take(x, axis=1), labels.of(x), logits[x]) for x in members]
    whole = sum(information for _, information in parts) + np.diag(_penalty(table, ridge))
    for fold, (gradient, information) in zip(members, parts, strict=True):
        logits[fold] -= _logits(table, np.linalg.solve(whole - information, gradient))[fold]
    return logits


def _penalty(table: Array, ridge: float) -> Array:
    """The intercept's is just enough to keep it finite if all examples are of one kind."""
    return np.r_[np.full(len(table), ridge), 1e-3]


def _logits(table: Array, fitted: Array) -> Array:
    return fitted[:-1].astype(np.float32) @ table + np.float32(fitted[-1])


def _derivatives(table: Array, labels: Labels, logits: Array) -> tuple[Array, Array]:
    """The log-likelihood's gradient in the coefficients, and their Fisher information."""
    gradient, information = labels.slopes(logits)
    total, roots = np.zeros([len(table) + 1] * 2), np.sqrt(information)
    for block in slices(len(roots), _BLOCK):
        scaled = np.vstack([table[:, block] * roots[block], roots[block]])
        total += scaled @ scaled.T
    return np.r_[table @ gradient, gradient.sum()], total
