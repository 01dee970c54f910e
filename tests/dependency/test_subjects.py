import io
from functools import partial

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from linkbench import LinkbenchError, dependency
from tests.dependency.simulated import noise, study

STUDY = study(0, (4, 4), pull=1, rows=30)


def influences(seed, subjects, paired, shift=0):
    """Skewed influences of ten nodes. Each subject has a level of its own, and node 0 may shift."""
    rng, rows = np.random.default_rng(seed), []
    level = rng.normal(0, 3 * paired, (sum(subjects), 10))
    for condition, count in enumerate(subjects):
        for subject in np.arange(count) + (0 if paired else condition * subjects[0]):
            values = level[subject] + rng.gamma(2, size=10) + condition * shift * np.eye(10)[0]
            rows += [(subject, condition, node, value) for node, value in enumerate(values)]
    return pd.DataFrame(rows, columns=["subject", "condition", "node", "influence"])


def test_each_subject_is_its_own_analysis():
    prices = STUDY.assign(**np.exp(STUDY.iloc[:, :12]))
    options = {"prices": True, "control": "v11"}
    nodes = dependency.subject_influence(prices, "subject", "condition", **options)
    for subject, found in nodes.groupby("subject"):
        own = prices[prices["subject"] == subject].iloc[:, :12]
        expected = dependency.activity(own, **options).sum()
        np.testing.assert_allclose(found["influence"], expected[found["node"]])


def test_interleaved_and_long_tables_give_the_same():
    timed = STUDY.assign(time=np.arange(len(STUDY)) % 30).set_index(
        ["subject", "condition", "time"]
    )
    long = timed.rename_axis(columns="region").stack().rename("bold").sample(frac=1, random_state=0)
    found = []
    for frame in (timed, timed.sort_index(level="time", ascending=False), long):
        frame.to_csv("t.csv")
        nodes = dependency.subject_influence("t.csv", "subject", "condition")
        found.append(nodes.set_index(["subject", "node"])["influence"].sort_index())
    np.testing.assert_allclose(found[1:], [found[0]] * 2)


@pytest.mark.parametrize("paired", [False, True])
def test_p_values_are_those_of_all_permutations_pooled(paired):
    nodes = influences(0, (6, 6) if paired else (4, 6), paired, shift=3)
    a, b = (
        x.pivot(index="subject", columns="node", values="influence")
        for _, x in nodes.groupby("condition")
    )

    def size_of_t(a, b, axis):
        test = stats.ttest_rel if paired else partial(stats.ttest_ind, equal_var=False)
        return abs(test(a, b, axis=axis).statistic)

    kind = "samples" if paired else "independent"
    exact = stats.permutation_test((a, b), size_of_t, permutation_type=kind)
    expected = [(exact.null_distribution >= t - 1e-9).mean() for t in exact.statistic]
    found = dependency.compare_conditions(nodes).set_index("node").sort_index()
    np.testing.assert_allclose(found["p"], expected, atol=0.012)
    np.testing.assert_allclose(found["q"], stats.false_discovery_control(found["p"]))
    np.testing.assert_allclose(found["difference"], b.mean() - a.mean())


@pytest.mark.slow
@pytest.mark.parametrize(("subjects", "paired"), [((4, 12), False), ((8, 8), True), ((5, 9), True)])
def test_five_percent_means_five_percent(subjects, paired):
    results = [
        dependency.compare_conditions(influences(x, subjects, paired), 250) for x in range(100)
    ]
    assert 0.03 < np.mean([x["p"] <= 0.05 for x in results]) < 0.07
    assert np.mean([x["q"].min() <= 0.05 for x in results]) <= 0.1


def test_a_planted_difference_is_found(cli):
    study(0, pull=1.2, rows=150).to_csv("t.csv", index=False)
    words = ["t.csv", "--subject", "subject", "--condition", "condition", "--filter", "mst"]
    files = ["--arcs", "a.csv", "--influence", "i.csv", "--matrix", "d.csv", "--plot", "p.png"]
    result = cli("depend", "activity", *words, *files)
    found = pd.read_csv(io.StringIO(result.stdout))
    assert list(found) == ["node", "influence_0", "influence_1", "difference", "p", "q"]
    assert found["node"][0] == "v4" and "at q ≤ 0.05, for: v4" in result.stderr
    assert set(found["node"][found["q"] <= 0.05]) <= {"v4", "v5", "v6", "v7"}
    assert pd.read_csv("a.csv").groupby("subject").size().tolist() == [11] * 20
    assert pd.read_csv("i.csv").shape == (240, 4) and pd.read_csv("d.csv").shape == (240, 15)


def test_without_a_condition_each_subject_has_its_arcs(cli):
    words = ["simulated-patients", "--subject", "subject", "--exclude", "condition"]
    printed = cli("depend", "activity", *words, "--surrogates", 20).stdout
    assert printed.startswith("subject,source,target,weight,type,p,q\nS01,")


@pytest.mark.parametrize(
    ("frame", "options", "named"),
    [
        (STUDY, {}, "subject, condition"),
        (STUDY, {"subject": "subject"}, "condition"),
        (STUDY, {"columns": ["v0", "v1", "v2"]}, "subject, condition"),
        (STUDY.drop(columns="subject").rename(columns={"condition": "ill"}), {}, "ill"),
        (STUDY.iloc[:, :12].assign(who=np.arange(240) // 30 + 101), {}, "who"),
        (
            STUDY.iloc[:, :12]
            .assign(who=np.arange(240) % 8)
            .set_axis(pd.Index(np.arange(240) // 8, name="time")),
            {},
            "who",
        ),
    ],
)
def test_a_table_of_subjects_is_not_pooled_unasked(frame, options, named):
    frame.to_csv("t.csv")
    for source in (frame, "t.csv"):
        with pytest.raises(LinkbenchError, match=rf"conditions: {named}\. .*--condition"):
            dependency.observations(source, **options)


def test_a_count_that_starts_again_for_each_subject_is_no_variable():
    frame = STUDY.assign(tp=np.arange(240) % 30).iloc[:, ::-1]
    assert dependency.observations(frame, subject="subject", condition="condition").shape[1] == 12


def test_pooling_and_binary_variables_can_be_meant():
    assert len(dependency.activity(STUDY, exclude=["subject", "condition"])) == 12
    assert len(dependency.activity(STUDY, exclude="subject", control="condition")) == 12
    assert (
        len(dependency.activity(STUDY, exclude="subject", columns=["v0", "v1", "condition"])) == 3
    )
    assert len(dependency.activity(noise(0).assign(event=np.arange(250) % 37 == 5))) == 13


def test_faults_name_the_subject_or_the_conditions():
    flat = STUDY.assign(v3=STUDY["v3"].where(STUDY["subject"] != "s2", 0.5))
    with pytest.raises(LinkbenchError, match=r"subject s2, condition 0: constant.*v3"):
        dependency.subject_influence(flat, "subject", "condition")
    with pytest.raises(LinkbenchError, match=r"two conditions.*0 \(3\), 1 \(1\)"):
        dependency.compare_conditions(influences(0, (3, 1), False))
