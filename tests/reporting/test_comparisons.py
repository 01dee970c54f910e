from itertools import combinations

import numpy as np
import pandas as pd
import pytest

import linkbench
from linkbench.io import catalog
from linkbench.reporting import summaries
from linkbench.reporting.comparisons import Comparison
from linkbench.reporting.results import Results
from tests.reporting.made_up import around, record


def compared(*records):
    return Comparison(Results(records), "auc")


def network(name, cn, ra, **keys):
    return record(name, {"cn": around(cn, seed=1), "ra": around(ra, seed=2)}, **keys)


@pytest.mark.slow
def test_the_list_of_same_graphs_is_what_the_data_gives(mirror):
    links = {}
    for name, entry in catalog.entries().items():
        if entry.in_paper:
            one = linkbench.load(name)
            links[name] = {frozenset(str(one.nodes[x]) for x in link) for link in one.links}
    listed = pd.read_csv(catalog.DATASETS / "same-graphs.csv")
    for one, other, differing in listed.to_numpy():
        assert len(links[one] ^ links[other]) == differing <= 1
    equal = {frozenset(pair) for pair in combinations(links, 2) if links[pair[0]] == links[pair[1]]}
    assert equal <= set(map(frozenset, listed[["network", "same_as"]].to_numpy()))


def test_a_graph_counts_once_in_either_direction_and_under_any_name():
    comparison = compared(
        network("usair", 0.2, 0.4, catalogue="usair"),
        network("usair-directed", 0.4, 0.8, catalogue="usair-directed", directed=True),
        network("web", 0.9, 0.6),
        network("copy", 0.9, 0.6, checksum="web"),
        network("road", 0.6, 0.3),
    )
    (subset,) = comparison.subsets()
    standings = comparison.standings(subset)
    np.testing.assert_allclose(standings.loc["cn"], [0.6, 4 / 3, 2 / 3], atol=1e-6)
    np.testing.assert_allclose(standings.loc["ra"], [0.5, 5 / 3, 1 / 3], atol=1e-6)
    assert list(comparison.wins.loc["cn", "ra"]) == [2, 0, 1, 0]


def test_a_graph_is_won_only_if_each_of_its_forms_is():
    comparison = compared(
        network("bup", 0.9, 0.4, catalogue="bup"),
        network("polbooks", 0.5, 0.5, catalogue="polbooks", directed=True),
    )
    assert list(comparison.wins.loc["cn", "ra"]) == [0, 1, 0, 0]


def test_a_method_that_skips_networks_is_compared_where_it_ran():
    comparison = compared(
        record("easy", {"cn": around(0.9), "ra": around(0.8), "arcs": around(0.7)}, directed=True),
        record("hard", {"cn": around(0.3), "ra": around(0.2), "ch2-l2": around(0.4)}),
        record("large", {"cn": around(0.3), "ra": around(0.2)}),
    )
    means = {
        x.name: comparison.standings(x)["mean"].round(3).to_dict() for x in comparison.subsets()
    }
    assert means == {
        "": {"cn": 0.5, "ra": 0.4},
        "directed": {"cn": 0.9, "ra": 0.8, "arcs": 0.7},
        "where CH2-L2 ran": {"cn": 0.3, "ra": 0.2, "ch2-l2": 0.4},
    }
    assert list(comparison.wins.loc["ch2-l2", "cn"]) == [1, 0, 0, 0]
    assert not comparison.wins.loc["ch2-l2", "arcs"].any()
    assert "hard, large (arcs failed or was not run)" in comparison.results.caption()


def test_win_rates_by_group_count_a_tie_for_each():
    table = compared(
        record("a", {"cn": [0.1, 0.3], "ra": [0.2, 0.2]}, group="x"),
        record("b", {"cn": [0.5, 0.5], "ra": [0.5, 0.1]}, group="x"),
        record("c", {"cn": [0.1, 0.1], "ra": [0.2, 0.2]}),
    ).group_table()
    table = table.set_index(["group", "method"])[["graphs", "mean", "win_rate", "split_win_rate"]]
    assert list(table.index.unique("group")) == ["x", "No group", "All"]
    np.testing.assert_allclose(table.loc["x"], [[2, 0.35, 1, 0.75], [2, 0.25, 0.5, 0.5]])
    np.testing.assert_allclose(table.loc["All"]["win_rate"], [2 / 3, 2 / 3])


def test_marks_show_who_is_level_with_the_best():
    methods = {"cn": around(0.5, seed=1), "aa": around(0.5001, seed=2), "ra": around(0.4)}
    grid = summaries.results_grid(compared(record("a", methods), network("b", 0.5, 0.6)))
    assert [x.mark for x in grid.rows[0][1:]] == ["†", "", ""]
    assert [(x.mark, x.bold) for x in grid.rows[1][1::2]] == [("", False), ("*", True)]
