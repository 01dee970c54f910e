import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from linkbench import LinkbenchError, dependency
from tests.dependency.simulated import table


def test_each_window_is_its_own_analysis():
    frame = table(rows=45).set_axis(pd.date_range("2024-01-01", periods=45))
    windows = dependency.rolling_influence(frame[::-1], window=20, step=12, control="v5")
    assert windows["start"].dt.day.unique().tolist() == [1, 13, 25]
    for (start, end), found in windows.groupby(["start", "end"]):
        assert len(frame[start:end]) == 20
        expected = dependency.activity(frame[start:end], control="v5").sum()
        np.testing.assert_allclose(found["influence"], expected[found["node"]])


def test_a_change_of_driver_shows_in_nodes_and_groups(cli):
    words = ["simulated-prices", "--prices", "--control", "INDEX", "--window", 250]
    files = ["--groups", "simulated-sectors", "--group-influence", "g.csv", "--plot", "p.pdf"]
    windows = pd.read_csv(io.StringIO(cli("depend", "activity", *words, *files).stdout))
    assert list(windows) == ["start", "end", "node", "influence", "group"]
    assert windows["node"][windows.groupby("start")["influence"].idxmax()].tolist() == [
        "TECH1",
        "OIL1",
    ]
    groups = pd.read_csv("g.csv", index_col=["start", "group"])
    assert groups.index.get_level_values("group")[::3].tolist() == ["Technology", "Energy"]
    sums = windows.groupby(["start", "group"])["influence"].sum()
    np.testing.assert_allclose(groups["influence"], sums[groups.index])
    assert Path("p.pdf").read_bytes().startswith(b"%PDF")


def test_rows_without_dates_are_numbered_from_one(cli):
    result = cli("depend", "activity", "fmri", "--window", 100)
    assert result.stdout.startswith("start,end,node,influence\n1,100,LCau,")
    assert "2 windows of 100 rows; 50 rows at the end in none" in result.stderr


def test_faults_name_the_limit_or_the_window():
    with pytest.raises(LinkbenchError, match="from 4 to 30 rows"):
        dependency.rolling_influence(table(), 31)
    halted = table().assign(v2=lambda x: x["v2"].where(x.index < 20, 0.5))
    with pytest.raises(LinkbenchError, match=r"window from 20 to 29: constant.*v2"):
        dependency.rolling_influence(halted, 10)
