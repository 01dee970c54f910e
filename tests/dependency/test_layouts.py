import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from linkbench import LinkbenchError, dependency
from tests import plain
from tests.dependency.damage import damaged
from tests.dependency.simulated import study, table

CASES = Path(__file__).parent / "input_cases"
CLOSES = (table(rows=16, columns=4).abs() + 1).round(3)
CLOSES = CLOSES.set_axis(["AAA", "BRK.B", "NA", "7203"], axis=1).rename_axis(columns="Ticker")
CLOSES.index = pd.date_range("2024-01-08", periods=16, name="Date")
FIELDS = pd.concat(
    {"Open": CLOSES**2, "Close": CLOSES + 1, "Adj Close": CLOSES}, axis=1, names=["Price"]
)
LONG = FIELDS.stack(future_stack=True).reset_index().rename_axis(columns=None)


def of_returns(closes):
    return plain.activity_by_slabs(np.log(closes).diff().corr().to_numpy())


@pytest.mark.parametrize(
    ("name", "words", "message"),
    [
        ("impossible-correlations", ["--correlation"], "no data can have these correlations"),
        ("covariance", ["--correlation"], "this is a covariance matrix"),
        ("price-levels", [], "wander like prices.*--prices.*--levels"),
    ],
)
def test_refused_cases(cli, name, words, message):
    assert re.search(
        message, cli("depend", "activity", CASES / f"{name}.csv", *words, status=1).stderr
    )


@pytest.mark.parametrize(
    ("name", "closes"),
    [
        ("prices-two-header-rows", lambda x: pd.read_csv(x, header=[0, 1], index_col=0)["Close"]),
        (
            "long-prices",
            lambda x: pd.read_csv(x).pivot(index="date", columns="ticker", values="close"),
        ),
        ("weekend-gaps", lambda x: pd.read_csv(x, index_col=0).dropna()),
    ],
)
def test_read_cases(cli, name, closes):
    cli("depend", "activity", CASES / f"{name}.csv", "--prices", "--matrix", "d.csv")
    d, expected = pd.read_csv("d.csv", index_col=0), closes(CASES / f"{name}.csv")
    assert list(d) == list(expected)
    np.testing.assert_allclose(d, of_returns(expected), atol=1e-9)


@pytest.mark.parametrize("words", [[], ["--surrogates", 200]])
def test_noise_gets_no_leaders(cli, words):
    notes = cli("depend", "activity", CASES / "noise.csv", *words).stderr
    assert "Nothing stands out from noise" in notes and "Most influential" not in notes


def in_time_zones(long):
    zones = np.where(long["Ticker"] == "7203", " 00:00:00+09:00", " 00:00:00-05:00")
    return long.assign(Date=long["Date"].astype(str) + zones)


@pytest.mark.parametrize(
    "frame",
    [
        FIELDS,
        FIELDS.swaplevel(axis=1).sort_index(axis=1),
        FIELDS.rename_axis(index=None, columns=[None, None]),
        FIELDS.reset_index(),
        FIELDS.set_axis([f"{b}.{a}" for a, b in FIELDS], axis=1),
        FIELDS.set_axis([f"{a}_{b}" for a, b in FIELDS], axis=1),
        LONG,
        LONG.sample(frac=1, random_state=0).iloc[:, ::-1],
        LONG.set_index(["Ticker", "Date"]).sort_index(),
        LONG.assign(sector=LONG["Ticker"].str.isalpha().map({True: "x", False: "y"}), volume=5),
        LONG[["Ticker", "Date", "Adj Close"]].set_axis(["firm", "when", "kurs"], axis=1),
        LONG.assign(Date=LONG["Date"].dt.strftime("%Y%m%d").astype(int)),
        pd.concat([LONG, LONG[5:6]]),
        in_time_zones(LONG),
    ],
)
def test_every_layout_gives_the_adjusted_closes(frame):
    frame.to_csv("t.csv", index=frame.index.dtype.kind != "i")
    for source in (frame, "t.csv"):
        d = dependency.activity(source, prices=True)
        np.testing.assert_allclose(d, of_returns(CLOSES[d.columns]), atol=1e-9)
        assert len(d) == 4


def test_merged_headers_another_field_and_picks_by_ticker():
    FIELDS.to_excel("t.xlsx")
    for source in ("t.xlsx", LONG):
        d = dependency.activity(source, prices=True, value="close", exclude=["aaa"])
        np.testing.assert_allclose(d, of_returns(CLOSES.iloc[:, 1:] + 1), atol=1e-9)


def test_two_values_for_one_day_are_refused():
    with pytest.raises(LinkbenchError, match="AAA has another value for 2024-01-08"):
        dependency.activity(pd.concat([LONG, LONG[:1].assign(**{"Adj Close": 9})]), prices=True)


def test_a_long_table_without_its_tickers_is_refused():
    with pytest.raises(LinkbenchError, match="most dates repeat"):
        dependency.activity(LONG.drop(columns="Ticker"), prices=True)


def test_unknown_fields_ask_for_the_value():
    names = {"Open": "Bid", "Close": "Ask", "Adj Close": "Mid"}
    for frame in (FIELDS.rename(columns=names), LONG.rename(columns=names).set_index("Date")):
        frame.to_csv("t.csv")
        with pytest.raises(LinkbenchError, match="--value"):
            dependency.activity("t.csv", prices=True)
        d = dependency.activity("t.csv", prices=True, value="mid")
        np.testing.assert_allclose(d, of_returns(CLOSES), atol=1e-9)


@pytest.mark.parametrize(
    "name", ["prices_long.csv.gz", "prices_mixed_calendars.csv.gz", "prices_with_spy.csv"]
)
def test_published_prices(mirror, name):
    if not (path := mirror.parent / "real-files/other" / name).exists():
        pytest.skip("needs other people's tables, in a folder `real-files` beside LINKBENCH_MIRROR")
    closes = pd.read_csv(path, index_col=0)
    closes = closes.pivot(columns="ticker", values="adj_close") if "long" in name else closes
    d = dependency.activity(path, prices=True)
    assert set(d) == set(closes)
    np.testing.assert_allclose(d, of_returns(closes[d.columns].dropna()), atol=1e-9)
    with pytest.raises(LinkbenchError, match="wander"):
        dependency.activity(path)


PEOPLE = study(0, (2, 2), rows=5).iloc[:, [12, 13, 0, 1, 2]].round(1)


@pytest.mark.filterwarnings("error")
@settings(max_examples=300)
@given(
    damaged([x.to_csv().encode() for x in (FIELDS[:6], LONG[:24].set_index("Date"), PEOPLE)]),
    st.sampled_from([{}, {"prices": True}, {"subject": "subject", "condition": "condition"}]),
)
def test_any_bytes_give_observations_or_a_message(data, options):
    Path("t.csv").write_bytes(data)
    try:
        frame = dependency.observations("t.csv", **options)
    except LinkbenchError as error:
        assert str(error).startswith("t.csv: ")
    else:
        assert np.isfinite(frame.to_numpy()).all() and min(frame.shape) >= 3
