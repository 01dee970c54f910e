import numpy as np
import pytest
from scipy import sparse

from linkbench.numerics import embeddings

RNG = np.random.default_rng(0)
MATRIX = sparse.random_array((40, 40), density=0.2, rng=RNG, format="csr")
VECTORS = RNG.normal(size=(2, 40, 7)).astype(np.float32)
U, V = RNG.integers(40, size=(2, 100))


def test_products_match_numpy():
    left, right = VECTORS
    np.testing.assert_allclose(embeddings.product(MATRIX, left), MATRIX @ left, atol=1e-5)
    weights = right[:3]
    expected = np.einsum("pd,pd,fd->fp", left[U], right[V], weights)
    np.testing.assert_allclose(
        embeddings.inner_products(left, right, U, V, weights), expected, atol=1e-5
    )


def test_smoothing_is_a_power_of_the_step():
    (found,) = embeddings.smoothed(MATRIX, VECTORS[0], [3])
    expected = np.linalg.matrix_power(MATRIX.toarray(), 3) @ VECTORS[0]
    np.testing.assert_allclose(
        found, expected / np.linalg.norm(expected, axis=1)[:, None], atol=1e-5
    )


def test_nearness_matches_its_formula():
    x, groups = VECTORS[0], MATRIX.toarray()[V] * (np.arange(40) != U[:, None])
    squares = ((x[U, None] - x) ** 2).sum(axis=2)
    expected = [(groups / (1 + squares / h) ** 2).sum(axis=1) for h in (1, 9)]
    expected.append(((groups > 0) / (1 + squares)).max(axis=1))
    found = embeddings.nearness(x, MATRIX, np.array([1, 9]), U, V)
    np.testing.assert_allclose(found, expected, rtol=1e-4)


@pytest.mark.parametrize("symmetric", [False, True])
@pytest.mark.parametrize("rank", [16, 40])
def test_singular_vectors_rebuild_a_matrix_of_lower_rank(symmetric, rank):
    matrix = VECTORS[0] @ VECTORS[1].T
    matrix = matrix + matrix.T if symmetric else matrix
    left, values, right = embeddings.singular_vectors(
        sparse.csr_array(matrix), rank, RNG, symmetric
    )
    np.testing.assert_allclose(left * values @ right.T, matrix, atol=1e-3)
    np.testing.assert_allclose(np.abs(values[:7]), np.linalg.svd(matrix)[1][:7], rtol=1e-4)
