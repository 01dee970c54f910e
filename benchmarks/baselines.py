"""The rival methods against their fastest Python peers, in CPU time.

graph-tool is not on PyPI, and karateclub and PecanPy pin an old NumPy. To time them too, install
them elsewhere and list those environments' Pythons in PEER_PYTHONS, as directories are in PATH.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

import linkbench
from benchmarks.measuring import Row, ratio
from linkbench.evaluation.measuring import measure
from linkbench.graph.splits import Split, Splitter
from linkbench.methods import blocks, embeddings
from linkbench.methods.models import DenseModel, Model
from linkbench.methods.task import Task
from tests.methods.test_baselines import INDICES, by_paths, fitted
from tests.plain import as_networkx

NETWORKS = ("bup", "celegans", "pb", "yeast")
REPEATS = 3
# A peer's program defines `peer(a)`. Its best time counts, so compiling does not.
_HARNESS = """
import sys, time, numpy as np, scipy.sparse
{program}
a, times = scipy.sparse.csr_matrix(scipy.sparse.load_npz(sys.argv[1])), []
for _ in range({repeats}):
    start = time.process_time()
    result = peer(a)
    times.append(time.process_time() - start)
np.savez(sys.argv[1], seconds=min(times), result=result)
"""
_SWEEPS = blocks.CHAINS * blocks.SWEEPS * (blocks.DROPPED + blocks.KEPT)
PEERS = {
    # One fit, then as many sweeps as ours makes. Turning its partitions into scores is not timed.
    "graph_tool": f"""
import graph_tool.all as gt
def peer(a):
    graph = gt.Graph(a.shape[0], directed=False)
    graph.add_edge_list(np.transpose(scipy.sparse.triu(a).nonzero()))
    state, samples = gt.minimize_blockmodel_dl(graph), []
    for _ in range({_SWEEPS // 10}):
        state.multiflip_mcmc_sweep(niter=10)
        samples.append(state.get_blocks().a.copy())
    return samples
""",
    "sklearn": """
from sklearn.decomposition import NMF
def peer(a):
    solver = NMF(32)
    scores = solver.fit_transform(a) @ solver.components_
    return scores + scores.T
""",
    "karateclub": """
import karateclub, networkx
def peer(a):
    model = karateclub.NetMF(dimensions=32, order=3)
    model.fit(networkx.from_scipy_sparse_array(a))
    return model.get_embedding()
""",
    "fastnode2vec": """
from fastnode2vec import Graph, Node2Vec
def peer(a):
    links = np.transpose(scipy.sparse.triu(a).nonzero()).astype(str).tolist()
    model = Node2Vec(Graph(links, False, False, verbose=False), dim=128, walk_length=80, window=10)
    model.train(epochs=10, verbose=False)
    return model.wv[[str(x) for x in range(a.shape[0])]]
""",
    "pecanpy": """
from pecanpy.pecanpy import FirstOrderUnweighted
def peer(a):
    graph = FirstOrderUnweighted.from_mat(a.toarray(), [str(x) for x in range(a.shape[0])])
    return graph.embed(dim=128, num_walks=10, walk_length=80, window_size=10)
""",
}


def against_peers() -> Iterator[Row]:
    yield from _cannistraci_hebb()
    pythons = _pythons()
    for name in NETWORKS:
        split = _split(name)
        a, rng = split.training.adjacency, partial(np.random.default_rng, 0)
        netmf = partial(embeddings.netmf_vectors, a, window=3, dimensions=32)
        node2vec = partial(embeddings.node2vec_vectors, a, p=1, q=1, window=10, dimensions=128)
        jobs = {
            "graph_tool": ("sbm", partial(fitted, "sbm", split.training), _from_partitions),
            "sklearn": ("nmf", partial(fitted, "nmf", split.training, rank=32), DenseModel),
            "karateclub": ("netmf", partial(netmf, rng()), _from_vectors),
            "fastnode2vec": ("node2vec", partial(node2vec, rng()), _from_vectors),
            "pecanpy": ("node2vec", partial(node2vec, rng()), _from_vectors),
        }
        for peer, python in pythons.items():
            method, fit, as_model = jobs[peer]
            theirs, their_result = _timed_peer(python, peer, a)
            ours, result = _timed(fit)
            model = result if isinstance(result, Model) else as_model(split.training, result)
            accuracy = [
                _accuracy(x, split) for x in (model, as_model(split.training, their_result))
            ]
            row = ratio(f"{method} on {name}, against {peer}", theirs, ours, 1)
            yield replace(row, detail=f"{row.detail}; precision/AUC {' against '.join(accuracy)}")


def _cannistraci_hebb() -> Iterator[Row]:
    """networkx is timed on one pair in twenty, and scaled. CHA does more than the four indices."""
    network = _split("bup").training
    graph, pairs, total = as_networkx(network), np.argwhere(network.candidate_mask()), 0.0
    for length, kind in INDICES:
        sample, name = pairs[::20], f"ch{kind}-l{length}"
        index = partial(by_paths, graph, length=length, kind=kind)
        theirs, expected = _timed(lambda: [index(*pair) for pair in sample.tolist()])  # noqa: B023
        ours, scores = _timed(lambda: fitted(name, network).score(pairs))  # noqa: B023
        np.testing.assert_allclose(scores[::20], expected)
        total += 20 * theirs
        yield ratio(f"{name} on bup, against networkx's paths", 20 * theirs, ours, 1)
    ours, _ = _timed(partial(fitted, "cha", network))
    yield ratio("cha on bup, against those four", total, ours, 1)


def _split(name: str) -> Split:
    """With no node left unlinked, which some peers cannot take."""
    network = linkbench.load(name)
    return Splitter(rule="reachable").split(network, np.random.default_rng(0))


def _pythons() -> dict[str, str]:
    """The Python that has each peer. Says which peers none has."""
    offered = [sys.executable, *filter(None, os.environ.get("PEER_PYTHONS", "").split(os.pathsep))]
    found = {}
    for peer in PEERS:
        check = f"from importlib.util import find_spec; exit(not find_spec('{peer}'))"
        if python := next((x for x in offered if not subprocess.call([x, "-c", check])), None):
            found[peer] = python
        else:
            print(f"Skipped {peer}: no Python in PEER_PYTHONS has it.")
    return found


def _timed(function: Callable[[], Any]) -> tuple[float, Any]:
    times = []
    for _ in range(REPEATS):
        start = time.process_time()
        result = function()
        times.append(time.process_time() - start)
    return min(times), result


def _timed_peer(python: str, peer: str, a: sparse.csr_array) -> tuple[float, np.ndarray]:
    threads = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "NUMBA_NUM_THREADS"), "1")
    program = _HARNESS.format(program=PEERS[peer], repeats=REPEATS)
    with tempfile.TemporaryDirectory() as folder:
        sparse.save_npz(path := Path(folder, "arrays.npz"), a)
        subprocess.run(
            [python, "-Wignore", "-c", program, path], env=os.environ | threads, check=True
        )
        with np.load(path) as saved:
            return float(saved["seconds"]), saved["result"]


def _from_partitions(network: Any, samples: np.ndarray) -> Model:
    """The degree-corrected model's rate, summed over a peer's partitions."""
    a, total = network.adjacency, np.zeros((network.n, network.n))
    for block in samples:
        member = block[:, None] == np.unique(block)
        shares = member * (a.sum(axis=1) + 1)[:, None]
        shares /= shares.sum(axis=0)
        total += shares @ (member.T @ (a @ member) + 1 + np.eye(member.shape[1])) @ shares.T
    return DenseModel(network, total)


def _from_vectors(network: Any, vectors: np.ndarray) -> Model:
    (model,) = embeddings.from_vectors(lambda a, rng: vectors.astype(float))(Task(network), [{}])
    return model


def _accuracy(model: Model, split: Split) -> str:
    (values,) = measure(model, [split], ["precision", "auc"], np.random.default_rng(0))
    return f"{values['precision']:.3f}/{values['auc']:.3f}"
