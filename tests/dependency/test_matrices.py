import json
from itertools import permutations

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from linkbench import LinkbenchError, dependency
from tests import plain
from tests.dependency.simulated import table

seeds = st.integers(0, 10**6)


def partial(frame, i, k, j):
    """The correlation of what is left of i and k once j is regressed out."""
    x = frame.to_numpy()
    left = [x[:, at] - np.polyval(np.polyfit(x[:, j], x[:, at], 1), x[:, j]) for at in (i, k)]
    return np.corrcoef(*left)[0, 1]


@settings(max_examples=15)
@given(seeds)
def test_activity_is_the_definition(seed):
    frame = table(seed, columns=5)
    c, pc = np.full((2, 5, 5, 5), np.nan)
    for i, k, j in permutations(range(5), 3):
        c[i, k, j], pc[i, k, j] = frame.iloc[:, i].corr(frame.iloc[:, k]), partial(frame, i, k, j)
    d = c - pc
    fisher = (np.arctanh(c) - np.arctanh(pc)).clip(0)
    variants = {"signed": d, "clipped": d.clip(0), "absolute": abs(d), "fisher": fisher}
    for variant, terms in variants.items():
        found = dependency.activity(frame, variant)
        np.testing.assert_allclose(found, np.nansum(terms, axis=1) / 4, atol=1e-9)
    terms = np.ma.masked_invalid(d)
    bar = terms.mean(axis=2, keepdims=True) + terms.std(axis=2, keepdims=True)
    assert np.array_equal(
        dependency.activity(frame, triples=1), (terms >= bar).sum(axis=1).filled(0)
    )
    from_matrix = dependency.activity(frame.corr(), correlation=True)
    np.testing.assert_allclose(
        from_matrix, plain.activity_by_slabs(frame.corr().to_numpy()), atol=1e-9
    )


@given(seeds, st.booleans(), st.sampled_from([0.03, 0.1, 0.3]))
def test_structure_is_the_definition(seed, directed, density):
    network = plain.random_network(18, density, directed, seed=seed)
    np.testing.assert_allclose(
        dependency.structure(network), plain.structure(network.adjacency), atol=1e-12
    )


@pytest.mark.parametrize("graph", [nx.path_graph(140), nx.cycle_graph(140), nx.complete_graph(4)])
def test_structure_with_very_long_paths_or_none(graph):
    expected = plain.structure(nx.to_numpy_array(graph))
    np.testing.assert_allclose(dependency.structure(graph), expected, atol=1e-12)


def test_bipcpg_tutorial(series):
    given = json.loads((series / "bipcpg_tutorial_expected.json").read_text())
    d = dependency.activity(np.array(given["correlation"]), correlation=True)
    theirs = np.nan_to_num(np.array(given["influence_row_on_column"], dtype=float))
    np.testing.assert_allclose(d.T * 3 / 2, theirs, atol=1e-7)  # it divides by N − 2
    # It keeps pairs that are not positive too, which we call no dependency.
    positive = sorted(arc for arc in given["arcs"] if theirs[tuple(arc)] > 0)
    assert sorted(dependency.arcs(d)[["source", "target"]].to_numpy().tolist()) == positive
    assert sorted(dependency.arcs(d + 1)[["source", "target"]].to_numpy().tolist()) == sorted(
        given["arcs"]
    )


def test_limits_are_refused_before_the_work(cli):
    with pytest.raises(LinkbenchError, match="up to 5,000"):
        dependency.structure(nx.path_graph(5001))
    with pytest.raises(LinkbenchError, match="up to 2,000"):
        dependency.activity(table(rows=5, columns=2001), "clipped")
    nx.write_edgelist(nx.path_graph(2001), "p.txt", data=False)
    assert "--filter mst" in cli("depend", "structure", "p.txt", status=1).stderr


def test_controls_are_regressed_out_of_every_correlation():
    frame = table(columns=7)
    held = np.column_stack([np.ones(30), frame[["v1", "v4"]]])
    nodes = frame.drop(columns=["v1", "v4"])
    left = nodes - held @ np.linalg.lstsq(held, nodes)[0]
    for source, correlation in ((frame, False), (frame.corr(), True)):
        d = dependency.activity(source, control=["V1", "v4"], correlation=correlation)
        assert list(d) == list(nodes)
        np.testing.assert_allclose(d, plain.activity_by_slabs(left.corr().to_numpy()), atol=1e-9)
    picked = dependency.activity(frame, control="v1", columns=["v0", "v2", "v3"])
    pd.testing.assert_frame_equal(picked, dependency.activity(frame.iloc[:, :4], control="v1"))


def test_a_copy_of_a_control_is_named():
    with pytest.raises(LinkbenchError, match="nothing is left of twin"):
        dependency.activity(table().assign(twin=2 * table()["v0"]), control="v0")


def test_an_option_of_another_function_names_it():
    with pytest.raises(LinkbenchError, match="rolling_influence"):
        dependency.activity(table(), window=10)
