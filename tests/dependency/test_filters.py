import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from linkbench import dependency
from linkbench.dependency import planar
from tests import plain

seeds = st.integers(0, 10**6)


@settings(max_examples=60)
@given(seeds, st.integers(4, 22), st.sampled_from([3, 1000]), st.sampled_from([0.15, 0.4, 1]))
def test_filters_keep_what_the_plain_loops_keep(seed, n, levels, density):
    rng = np.random.default_rng(seed)
    d = rng.integers(-1, levels, (n, n)) * (rng.random((n, n)) < density) * (1 - np.eye(n))
    order = rng.permutation(n)
    shuffled = pd.DataFrame(d).iloc[order, order]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(planar, "_FAILURES_PER_REFRESH", 1)
        for name, fits in (("mst", nx.is_forest), ("pmfg", nx.is_planar)):
            kept = plain.greedy(n, plain.ranked_pairs(d), fits, None)
            expected = [[u, v] if d[v, u] >= d[u, v] else [v, u] for u, v in kept]
            arcs = dependency.arcs(shuffled, name)
            assert arcs[["source", "target"]].to_numpy().tolist() == expected
            assert arcs["weight"].tolist() == [d[v, u] for u, v in expected]


def test_thresholds():
    d = pd.DataFrame(np.arange(25.0).reshape(5, 5) - 3)
    assert dependency.arcs(d, "threshold", threshold=19)["weight"].tolist() == [20, 19]
    assert dependency.arcs(d, "threshold")["weight"].tolist() == [20]
    assert len(dependency.arcs(d, "threshold", quantile=0.5)) == 10
    assert len(dependency.arcs(d, "none")) == 17
