import numpy as np
import pytest

import linkbench
from linkbench.numerics import rpca
from linkbench.numerics.perturbation import Perturbation
from tests import plain

LAMBDAS = [0.02, 0.1, 0.17, 0.25, 0.39, 2.0]


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("density", [0.04, 0.3])  # the sparse ones have empty and equal rows
def test_robust_pca_follows_the_plain_schedule(density, directed, weighted):
    m = plain.random_network(40, density, directed, weighted).adjacency.toarray()
    expected = [plain.robust_pca(m, lam) for lam in LAMBDAS]
    for accuracy, error in ((rpca.REFERENCE, 1e-7), (rpca.FINE, 0.02), (rpca.ROUGH, 0.2)):
        found = list(rpca.low_rank_parts(m, LAMBDAS, accuracy))
        np.testing.assert_allclose(found, expected, atol=error * m.max())


def test_a_solve_does_not_depend_on_the_other_lambdas():
    m = linkbench.load("dolphin").adjacency.toarray()
    for order in (LAMBDAS, LAMBDAS[::-1]):
        for lam, together in zip(order, rpca.low_rank_parts(m, order, rpca.ROUGH), strict=True):
            assert np.array_equal(together, next(rpca.low_rank_parts(m, [lam], rpca.ROUGH)))


def test_scaling_the_matrix_only_scales_the_answer():
    m = plain.random_network(20, 0.3, weighted=True).adjacency.toarray()
    for factor in (1e-200, 1e200):
        scaled = next(rpca.low_rank_parts(m * factor, [0.25]))
        np.testing.assert_allclose(scaled / factor, plain.robust_pca(m, 0.25), atol=1e-8)


def test_a_solve_that_does_not_end_is_an_error(monkeypatch):
    monkeypatch.setattr(rpca, "MAX_ITERATIONS", 3)
    with pytest.raises(rpca.NoConvergenceError):
        next(rpca.low_rank_parts(linkbench.load("karate").adjacency.toarray(), [0.2]))


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize(("n", "density"), [(50, 0.04), (220, 0.006), (220, 0.1)])
def test_perturbation_is_the_degenerate_formula(n, density, directed, weighted):
    network = plain.random_network(n, density, directed, weighted, seed=3)
    removals = [network.keeping(np.arange(network.m) % 7 == at).adjacency for at in range(3)]
    a = network.adjacency.toarray()
    expected = np.mean([plain.perturbation(a, x.toarray()) for x in removals], axis=0)
    found = Perturbation(network.adjacency, directed).mean(network.links[at::7] for at in range(3))
    np.testing.assert_allclose(found, expected, atol=1e-10)


def test_perturbation_does_not_depend_on_node_order():
    network = linkbench.load("karate")  # a null space of ten dimensions
    a, removed, order = (
        network.adjacency,
        network.links[::10],
        np.random.default_rng(0).permutation(34),
    )
    shuffled = Perturbation(a[order][:, order], False).mean([np.argsort(order)[removed]])
    expected = Perturbation(a, False).mean([removed])[order][:, order]
    np.testing.assert_allclose(shuffled, expected, atol=1e-10)
