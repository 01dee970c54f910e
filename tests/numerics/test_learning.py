import numpy as np
import pytest
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from linkbench.numerics import trees
from linkbench.numerics.logistic import Labels, out_of_fold_logits, regression


def examples(logit, count, share=1.0):
    rng = np.random.default_rng(0)
    table = rng.normal(size=(3, count)).astype(np.float32)
    marked = rng.random(count) < share * expit(logit(*table))
    return table, Labels(marked, np.ones(count, np.float32), share)


def linear(x, y, z):
    return 2 * x - y - 2


def test_with_every_positive_marked_it_is_plain_logistic_regression():
    table, labels = examples(linear, 2000)
    theirs = LogisticRegression(C=1 / 5, tol=1e-8).fit(table.T, labels.marked)
    expected = [*theirs.coef_[0], *theirs.intercept_]
    np.testing.assert_allclose(regression(table, labels, 5), expected, atol=0.01)


def test_the_truth_is_found_from_half_the_positives_and_an_uneven_sample_of_the_rest():
    table, labels = examples(linear, 200_000, share=0.5)
    boost = np.where(table[0] > 0, 2, 20).astype(np.float32)
    taken = labels.marked | (np.random.default_rng(1).random(len(boost)) < 1 / boost)
    found = regression(table[:, taken], Labels(labels.marked, boost, 0.5).of(taken), 1)
    np.testing.assert_allclose(found, [2, -1, 0, -2], atol=0.06)


def test_out_of_fold_logits_are_those_of_a_fit_without_the_fold():
    table, labels = examples(linear, 400)
    folds, fitted = np.arange(400) % 8, regression(table, labels, 2)
    found = out_of_fold_logits(table, labels, 2, fitted, folds)[folds == 0]
    refit = regression(table[:, folds > 0], labels.of(folds > 0), 2)
    expected, in_sample = (x[:-1] @ table[:, folds == 0] + x[-1] for x in (refit, fitted))
    assert np.abs(found - expected).max() < 0.2 * np.abs(in_sample - expected).max()


def test_trees_learn_an_interaction_that_a_regression_cannot():
    def opposite_signs(x, y, z):
        return np.where(x * y < 0, 2.0, -2.0)

    table, labels = examples(opposite_signs, 6000)
    model = trees.boosted_trees(table, labels, np.zeros(6000), 100, 5, np.random.default_rng(0))
    assert np.abs(regression(table, labels, 1)).max() < 0.1
    new = np.random.default_rng(1).normal(size=(3, 1500)).astype(np.float32)
    assert np.abs(expit(model(new)) - expit(opposite_signs(*new))).mean() < 0.06

    answers = new[model.feature] > model.threshold[..., None]
    leaves = np.einsum("tdp,d->tp", answers, 2 ** np.arange(trees.DEPTH)[::-1])
    walked = np.take_along_axis(model.value, leaves, axis=1).sum(axis=0)
    np.testing.assert_allclose(model(new), walked, atol=1e-4)


@pytest.mark.parametrize("seed", range(3))
def test_a_tree_asks_the_question_of_most_gain(seed):
    rng = np.random.default_rng(seed)
    binned, leaf = rng.integers(trees.BINS, size=(5, 300), dtype="u1"), rng.integers(4, size=300)
    tried = np.arange(0, 300, 2, dtype=np.uint32)
    slopes = np.float32([rng.normal(size=150), rng.random(150)]).T.copy()

    def gain(question):
        child = (2 * leaf + (binned[question[0]] > question[1]))[tried]
        pull, hold = (np.bincount(child, x, 8) for x in slopes.T)
        return (pull**2 / (hold + 3)).sum()

    sums = np.empty((trees.BINS, 2, 4), np.float32)
    found = trees._best_question(binned, np.arange(5), tried, leaf.astype("u1"), slopes, 3.0, sums)
    assert gain(found) == pytest.approx(max(map(gain, np.ndindex(5, trees.BINS - 1))))
