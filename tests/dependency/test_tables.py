from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from linkbench import LinkbenchError, dependency
from tests.dependency.damage import damaged
from tests.dependency.simulated import driven, noise, table

PRICES = (table(rows=12, columns=4).abs() + 1).round(4)
DATED = PRICES.set_index(pd.date_range("2024-01-08", periods=12, name="When"))


@pytest.mark.parametrize(
    "text",
    [
        PRICES.to_csv(index=False),
        PRICES.to_csv(),
        PRICES.to_csv(index_label="t", sep="\t"),
        PRICES.to_csv(index_label=False, sep=" "),
        DATED.to_csv(sep=";", decimal=",", date_format="%d.%m.%Y"),
        DATED.to_csv(date_format="%Y%m%d"),
        DATED.to_csv(date_format="%b %d, %Y"),
        DATED.sample(frac=1, random_state=0).to_csv(),
        DATED.reset_index().iloc[:, [1, 2, 3, 4, 0]].to_csv(index=False),
        "Prices, in euros\n\n" + DATED.to_csv().replace("\n", "\n\n"),
        DATED.to_csv().replace("v3\n", "v3\n,EUR,EUR,EUR,EUR\n"),
        "Price,Close,Close,Close,Close\n" + DATED.to_csv(),
        DATED[::-1].to_csv() + "Source: made up\n",
        (DATED * 1000).map("${:,.1f}".format).to_csv(),
    ],
)
def test_the_ways_people_save_a_table(text):
    Path("t.csv").write_text(text)
    expected = dependency.activity(np.log(PRICES).diff()[1:])
    pd.testing.assert_frame_equal(dependency.activity("t.csv", prices=True), expected)


def test_workbooks_gzip_frames_and_correlation_files():
    DATED.to_excel("t.xlsx", startrow=2)
    DATED.to_csv("t.csv.gz")
    expected = dependency.activity(PRICES)
    for source in ("t.xlsx", "t.csv.gz", DATED.reset_index()):
        pd.testing.assert_frame_equal(dependency.activity(source), expected)
    PRICES.corr()[::-1].to_csv("c.csv")
    pd.testing.assert_frame_equal(dependency.activity("c.csv", correlation=True), expected)


def test_a_row_with_a_gap_is_dropped(cli):
    PRICES.mask(np.eye(12, 4, -3) * [1, 0, 0, 0] > 0).to_csv("t.csv", index=False, na_rep="NA")
    pd.testing.assert_frame_equal(dependency.activity("t.csv"), dependency.activity(PRICES.drop(3)))
    assert "dropped 1 row with a gap, in v0" in cli("depend", "activity", "t.csv").stderr


@pytest.mark.parametrize(
    ("frame", "options", "message"),
    [
        (PRICES.assign(flat=0.1), {}, "constant.*flat"),
        (PRICES.assign(twin=3 - 2 * PRICES["v1"]), {}, "v1 and twin are copies"),
        (PRICES.assign(kind="big"), {}, "not (all )?numbers.*kind"),
        (PRICES.assign(holes=[1.0, 2] + [np.nan] * 10), {}, "holes"),
        (PRICES.assign(free=range(12)), {"prices": True}, "free.*not a positive price"),
        (PRICES.assign(total=PRICES["v0"] + PRICES["v1"]), {"variant": "fisher"}, "total"),
        (PRICES.rename(columns={"v1": "v2"}), {}, "more than one column is called v2"),
        (PRICES[:3], {}, "too few rows"),
        (PRICES, {"columns": ["v0", "V1"]}, "needs 3 variables"),
        (PRICES, {"exclude": ["v11"]}, "Did you mean 'v1'"),
        (PRICES.corr(), {}, "--correlation"),
        (PRICES.cov(), {"correlation": True}, "covariance matrix"),
        (PRICES.cov() / 1e4, {}, "covariance matrix"),
        (PRICES, {"value": "close"}, "--value is for"),
        (PRICES[:5], {"control": ["v0"], "prices": True}, "5 complete ones"),
    ],
)
def test_faulty_tables_name_the_column(frame, options, message):
    frame.to_csv("t.csv", index=False)
    for source in (frame, "t.csv"):
        with pytest.raises(LinkbenchError, match=message):
            dependency.activity(source, **options)


def test_a_frame_keeps_its_index():
    frame = PRICES.set_axis(pd.Index(list("lkjihgfedcba"), name="plot"))
    pd.testing.assert_frame_equal(dependency.observations(frame), frame)


def test_a_market_index_is_no_row_counter():
    assert list(dependency.activity(PRICES.reset_index())) == list(PRICES)
    assert "Index" in dependency.activity(PRICES.rename(columns={"v0": "Index"}))


def test_a_correlation_matrix_may_have_any_names_and_its_labels_anywhere():
    c = PRICES.set_axis(["time", "id", "year", "x"], axis=1).corr()
    for frame in (c, c.reset_index(), c[::-1].assign(name=c.index[::-1])):
        frame.to_csv("c.csv", index=False)
        found = dependency.activity("c.csv", correlation=True)
        np.testing.assert_allclose(found, dependency.activity(PRICES))


def test_rounded_correlations_of_few_rows_are_possible():
    c = table(rows=10, columns=60).corr().round(2)
    assert np.linalg.eigvalsh(c)[0] < -0.01
    assert dependency.activity(c, correlation=True).shape == (60, 60)


@pytest.mark.parametrize("rows", [60, 250, 2000])
def test_random_walks_are_refused_and_series_with_memory_are_not(rows):
    for seed in range(10):
        steps = driven(seed, 5, rows=rows, columns=6, memories=[0])
        for walks in (steps.cumsum(), 100 * np.exp(steps.cumsum() / 100)):
            with pytest.raises(LinkbenchError, match=r"--prices.*--levels"):
                dependency.activity(walks)
        assert len(dependency.activity(walks, levels=True)) == 6
        assert len(dependency.activity(noise(seed, rows, memories=[1 - 18 / rows]))) == 12


@settings(max_examples=300)
@given(damaged([x.to_csv().encode() for x in (DATED[:6], PRICES.corr().round(2))]), st.booleans())
def test_any_bytes_give_a_matrix_or_a_message(data, correlation):
    Path("t.csv").write_bytes(data)
    try:
        d = dependency.activity("t.csv", correlation=correlation)
    except LinkbenchError as error:
        assert str(error)
    else:
        assert np.isfinite(d.to_numpy()).all()
