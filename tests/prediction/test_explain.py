import re
from dataclasses import replace

import networkx as nx
import numpy as np
import pytest

import linkbench
from linkbench.methods import BUILT_IN
from linkbench.methods.stack.features import Describer
from linkbench.methods.task import Task
from linkbench.prediction import explain

WOMEN = linkbench.load(nx.davis_southern_women_graph(), two_sided=True)
NETWORKS = {
    "undirected": linkbench.load("dolphin"),
    "weighted": linkbench.load(nx.les_miserables_graph(), weighted=True),
    "directed": linkbench.load("celegans-directed"),
    "two-sided": WOMEN,
}
METHODS = [name for name, method in BUILT_IN.items() if explain.can_explain(method)]


def named_links(row):
    """The arcs of each kind of evidence that a row names, read back from its text."""
    u, v = str(row.source), str(row.target)
    partners = filter(None, row.shared.split("; "))
    paths = [re.split(" ([–→←]) ", x) for x in filter(None, row.paths.split("; "))]
    assert all((path[0], path[-1]) == (u, v) for path in paths)
    steps = [path[at : at + 3] for path in paths for at in (0, 2, 4)]
    found = {
        "shared": [link for z in partners for link in ((u, z), (z, v))],
        "paths": [(y, x) if arrow == "←" else (x, y) for x, arrow, y in steps],
        "reverse": [(v, u)] * ("reverse" in row.because),
    }
    return {kind: links for kind, links in found.items() if links}


def scorer(name, network):
    """The score of a pair on the network with fewer links, computed again from the start."""
    method, task = BUILT_IN[name], Task(network, for_prediction=True)
    (model,) = method.fit(task, method.grid[:1])

    def score(pair, kept):
        smaller = replace(task, network=network.keeping(kept))
        if name != "stack":
            return next(method.fit(smaller, method.grid[:1])).score(pair)[0]
        # What was learned stays. Learning again would add noise that no link accounts for.
        describer = Describer.of(smaller, None, worth=0.9)
        return replace(model.reasons, describer=describer).score(pair)[0]

    return score


@pytest.mark.parametrize("network", NETWORKS.values(), ids=NETWORKS)
@pytest.mark.parametrize("name", METHODS)
def test_removing_the_named_evidence_lowers_the_score(name, network):
    if BUILT_IN[name].obstacle(network):
        pytest.skip("the method is not for this kind of network")
    method = {name: BUILT_IN[name].grid[0]}
    table = linkbench.predict(network, method, 8, explain=True, estimate=False)
    index, score = {str(node): at for at, node in enumerate(network.nodes)}, scorer(name, network)
    for row in table.itertuples():
        pair = np.array([[index[str(row.source)], index[str(row.target)]]])
        pair = pair if network.directed else np.sort(pair)
        assert score(pair, np.ones(network.m, bool)) == pytest.approx(row.score)
        for kind, links in named_links(row).items():
            links = np.array([(index[x], index[y]) for x, y in links])
            if (name, kind) == ("stack", "shared"):  # its partners are shared by arcs either way
                assert (network.is_link(links) | network.is_link(links[:, ::-1])).all()
                links = np.r_[links, links[:, ::-1]]
            else:
                assert network.is_link(links).all()
            assert (
                score(pair, ~np.isin(network.keys(network.links), network.keys(links))) < row.score
            )
    explained = sum(bool(named_links(row)) for row in table.itertuples())
    assert explained >= 0.75 * (table["score"] > 0).sum() or name == "jaccard"


def test_a_case_worked_by_hand(cli):
    links = "a,hub\nb,hub\nc,hub\na,rare\nb,rare\nc,d\nd,e\ne,b\n"
    words = "predict", "-", "--explain", "--node", "a", "--top", 1, "--no-header", "--method"
    assert cli(*words, "cn", input=links).stdout.endswith("a,b,2,hub; rare,,2 shared partners\n")
    assert cli(*words, "ra", input=links).stdout.endswith(",rare; hub,,2 shared partners\n")
    three = cli(*words, "l3", input=links).stdout
    assert three.endswith(",,a – rare – b – e; a – hub – b – e,2 three-step paths\n")


def test_partners_that_the_score_does_not_need_are_not_named():
    twins = nx.complete_bipartite_graph(2, 9)  # Jaccard's index stays 1 without any eight
    row = linkbench.predict(twins, "jaccard", pairs=[(0, 1)], explain=True, two_sided=False).iloc[0]
    assert (row["score"], row["shared"], row["because"]) == (1, "", explain.NO_CAUSE)


def test_stack_names_the_kind_of_evidence_that_it_learned_to_use():
    returned = nx.gnm_random_graph(80, 200, seed=0).to_directed()
    returned.remove_edges_from(list(returned.edges)[::20])
    assert (
        linkbench.predict(returned, top=5, explain=True)["because"].str.match("the reverse").all()
    )

    graph = nx.caveman_graph(4, 12)
    groups = nx.to_pandas_adjacency(graph).assign(x=list("abcd" * 12)).sort_values("x")[["x"]]
    groups = groups.set_axis(range(48)).rename(index={0: 99})
    table = linkbench.predict(graph, node=99, top=5, explain=True, attributes=groups)
    assert table["because"].str.match("their attributes").all() and not table["shared"].any()


def test_given_pairs_keep_their_rows_and_only_candidates_are_explained():
    pairs = [("Trigger", "Haecksel"), ("Beak", "Fish"), ("Beak", "nobody"), ("Beak", "Beak")]
    table = linkbench.predict("dolphin", pairs=pairs, explain=True)
    assert table["paths"][0].startswith("Trigger – ")
    assert table["because"].astype(bool).tolist() == [True, False, False, False]


def test_explaining_changes_no_score():
    plain, explained = (linkbench.predict(WOMEN, explain=x) for x in (False, True))
    assert explained[list(plain)].equals(plain)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "mpd"}, "mpd cannot .* These can: .*ra, .*stack"),
        ({"spurious": True}, "only missing"),
    ],
)
def test_what_cannot_be_explained_is_refused(options, message):
    with pytest.raises(linkbench.LinkbenchError, match=message):
        linkbench.predict("karate", explain=True, **options)
