from pathlib import Path

import pytest

import linkbench
from linkbench.experiment.config import configured

START = "networks: [karate]\nmethods: [cn]\n"
ALIASES = "a0: &a0 [x, x]\n" + "".join(
    f"a{at + 1}: &a{at + 1} [{', '.join([f'*a{at}'] * 9)}]\n" for at in range(12)
)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("networks: [karate]\nmethod: [cn]", "unknown key 'method'. Did you mean 'methods'"),
        ("networks: [karate]", "methods: this key is required"),
        ("networks: [karat]\nmethods: [cn]", "Did you mean 'karate'"),
        (START + "splits: {count: yes}", "splits.count: should be"),
        (START + "splits: {cuont: 3}", "Did you mean 'count'"),
        (START + "splits: {probe_fraction: [0.1, 2]}", "between 0 and 1, not 2"),
        (START + "splits: {probe_fraction: 0.5, unused_fraction: 0.5}", "unused_fraction"),
        (START + "splits: 3", "splits: should have keys"),
        (START + "methods: [ra]", "line 3: 'methods' is set twice"),
        (START + "metrics: [acu]", "Did you mean 'auc'"),
        (START + "metrics: [hits]", "Did you mean 'hits@20'"),
        ("networks: [karate, karate]\nmethods: [cn]", "listed twice"),
        ("networks: [{file: no.csv}]\nmethods: [cn]", "no.csv"),
        ("networks: ['webs/*.csv']\nmethods: [cn]", "no file matches"),
        ("networks: [karate\nmethods: [cn]", "line 2"),
        (ALIASES + "networks: [karate]\nmethods: [*a12]", "aliases"),
        ("networks: &a [*a]\nmethods: [cn]", "aliases"),
        ("", "needs the keys"),
    ],
)
def test_faulty_configs_name_the_key_and_the_cure(cli, text, message):
    Path("c.yaml").write_text(text)
    assert message in cli("run", "c.yaml", status=1).stderr


def test_a_config_reads_exponents_and_files_beside_it():
    Path("d").mkdir()
    Path("d/web.csv").write_text("a,b\nb,c\nc,a\nc,d\nd,e\n")
    Path("d/c.yaml").write_text(
        "networks: [{file: web.csv, name: reef}]\nmethods: [lo: {alpha: 1e-3}]"
    )
    summary = linkbench.run("d/c.yaml", splits=2, jobs=1)
    assert summary.loc[0, ["network", "lambda"]].tolist() == ["reef", 0.001]


def test_a_collections_domains_are_its_groups(mirror):
    config = {"networks": [{"collection": "icon550"}], "methods": ["cn"]}
    entries = configured(config)[0].networks
    assert len(entries) == 550 and len({entry.group for entry in entries}) == 6
    summary = linkbench.run(config, networks=[entries[38].title], splits=1, jobs=1)
    assert set(summary["group"]) == {"Social"}


def test_a_shipped_configs_path_outside_a_clone_points_to_its_name():
    with pytest.raises(linkbench.LinkbenchError, match=r"by its name alone: .*undirected"):
        configured("configs/undirected.yaml")
    assert len(configured("undirected")[0].networks) == 19
