"""Methods that give each node a vector, and learn from the known links how to score two vectors."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
from scipy import linalg, sparse

from linkbench.graph import negatives
from linkbench.methods.contract import Fit, Setting, grid_method
from linkbench.methods.models import DenseModel, Model, row_blocks
from linkbench.methods.task import Task
from linkbench.numerics.arrays import quotient, scaled_rows

WALKS_PER_NODE, WALK_LENGTH = 10, 80  # as in node2vec's paper
MOST_TRAINING_LINKS = 20_000
_SPARE_DIMENSIONS, _POWER_ITERATIONS = 10, 4


def netmf_vectors(
    a: sparse.csr_array, rng: np.random.Generator, window: int, dimensions: int
) -> np.ndarray:
    """U √Σ from the leading singular values of log max(1, vol(A) / T · Σ_t≤T (D⁻¹A)ᵗ D⁻¹).

    T is the window and D holds the degrees. Qiu et al., WSDM (2018), with one negative sample.
    """
    from sklearn.utils.extmath import randomized_range_finder

    matrix = _walk_matrix(a, window)
    size, seed = min(dimensions + _SPARE_DIMENSIONS, a.shape[0]), rng.integers(2**32)
    basis = randomized_range_finder(matrix, size=size, n_iter=_POWER_ITERATIONS, random_state=seed)
    image = matrix @ basis
    values, vectors = linalg.eigh(basis.T @ image)
    leading = np.argsort(-np.abs(values))[:dimensions]
    # From the image, not the basis, so that nodes with the same neighbours get the same vector.
    return image @ vectors[:, leading] * quotient(1, np.abs(values[leading]) ** 0.5)


def _walk_matrix(a: sparse.csr_array, window: int) -> sparse.csr_array:
    """The matrix that NetMF factorises. It is symmetric, and mostly zeros."""
    n, inverse = a.shape[0], quotient(1, a.sum(axis=1))
    step, blocks = scaled_rows(a, inverse), []
    first = (step * (inverse * a.sum() / window)).tocsc()
    for columns in row_blocks(np.full(n, 64 * n if window > 2 else n)):
        total = power = first[:, columns].toarray("C") if window > 2 else first[:, columns]
        for _ in range(window - 1):
            power = step @ power
            total = total + power
        block = sparse.csr_array((total * (total > 1)).T)
        block.data = np.log(block.data)
        blocks.append(block)
    return sparse.vstack(blocks, format="csr")


def node2vec_vectors(
    a: sparse.csr_array, rng: np.random.Generator, p: float, q: float, window: int, dimensions: int
) -> np.ndarray:
    """Skip-gram vectors of random walks, which p keeps from turning back and q from straying.

    Grover and Leskovec, KDD (2016). A node without links gets zeros.
    """
    from gensim.models import Word2Vec

    from linkbench.numerics.biased_walks import biased_walks

    linked = np.flatnonzero(np.diff(a.indptr))
    walks = biased_walks(a, rng.permutation(linked.repeat(WALKS_PER_NODE)), WALK_LENGTH, p, q, rng)
    options = {"window": min(window, WALK_LENGTH), "min_count": 1, "seed": int(rng.integers(2**32))}
    # With more than one thread the result would differ from run to run.
    model = Word2Vec(vector_size=min(dimensions, a.shape[0]), sg=1, workers=1, **options)
    model.build_vocab_from_freq(dict(enumerate(np.bincount(walks.ravel()).tolist())))
    model.train(map(np.ndarray.tolist, walks), total_examples=len(walks), epochs=1)
    vectors = np.zeros((a.shape[0], model.vector_size))
    vectors[model.wv.index_to_key] = model.wv.vectors
    return vectors


def from_vectors(embed: Callable[..., np.ndarray]) -> Fit:
    """The fit that scores pairs from the vectors `embed(a, rng, **setting)` of a symmetric a.

    In a directed network each node is embedded twice, as a source and as a target.
    """

    def fit(task: Task, grid: Sequence[Setting]) -> Iterator[Model]:
        a, n = task.network.adjacency, task.network.n
        if task.network.directed:
            a = sparse.block_array([[None, a], [a.T, None]], format="csr")
        for setting in grid:
            vectors = embed(a, task.rng("embedding"), **setting)
            yield _regression(task, vectors[:n], vectors[-n:])

    return fit


def _regression(task: Task, sources: np.ndarray, targets: np.ndarray) -> Model:
    """Log-odds from a logistic regression of the links against as many sampled non-links.

    Its features are the Hadamard product of the two vectors, as in node2vec's paper, and the log
    of each end's degree. The vectors say little about degree, which precision needs.
    """
    from sklearn.linear_model import LogisticRegression

    network, rng = task.network, task.rng("regression")
    links = rng.permutation(network.links)[:MOST_TRAINING_LINKS]
    x, y = np.r_[links, negatives.uniform(network, np.empty(0, int), len(links), rng)].T
    out, into = (np.log1p(network.adjacency.sign().sum(axis=axis)) for axis in (1, 0))
    degrees = (out[x], into[y]) if network.directed else (out[x] + into[y],)
    features = np.column_stack([sources[x] * targets[y], *degrees])
    fitted = LogisticRegression(max_iter=1000).fit(features, np.arange(len(x)) < len(links))
    of_product, of_degrees = np.split(fitted.coef_[0], [sources.shape[1]])
    scores = (sources * of_product) @ targets.T
    scores += (of_degrees[0] * out + fitted.intercept_)[:, None]
    scores += of_degrees[-1] * into
    return DenseModel.of_decomposition(network, scores)


grid_method(
    "netmf",
    "NetMF: DeepWalk as a matrix factorisation",
    parameters={"window": [1, 3, 10], "dimensions": [32, 128]},
    max_nodes=10_000,
    bytes_per_pair=48,
    decompositions=0.5,
    seconds_per_link=2e-5,
    libraries=("scikit-learn",),
)(from_vectors(netmf_vectors))

grid_method(
    "node2vec",
    "node2vec (needs the extra of that name)",
    parameters={"p": [1.0], "q": [1.0], "window": [10], "dimensions": [128]},
    extra=("node2vec", "gensim"),
    max_nodes=20_000,
    bytes_per_pair=24,
    seconds_per_link=1e-3,
    libraries=("gensim", "scikit-learn"),
)(from_vectors(node2vec_vectors))
