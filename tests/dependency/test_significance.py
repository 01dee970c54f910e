import numpy as np
import pandas as pd
import pytest
from scipy import stats

from linkbench import LinkbenchError, dependency
from linkbench.dependency import bootstrap, correlations, surrogates
from linkbench.dependency.matrices import matrix_of
from linkbench.dependency.noise import stands_out
from tests.dependency.simulated import driven, noise, table


def run(frame, count=60):
    return surrogates.significance_of(frame, matrix_of(frame, "signed"), count, "signed")


@pytest.mark.parametrize("variant", correlations.VARIANTS)
def test_one_product_gives_the_surrogates_of_every_series(variant):
    frame = table(columns=5)
    x = correlations.standardised(frame.to_numpy(), range(5))
    real = correlations.prepared(x.T @ x, range(5))
    forwards = next(surrogates._shifts(x, np.array([7])))
    by_source, _, influence = surrogates._statistics(real, forwards.T.copy(), variant)
    by_target = surrogates._statistics(real, forwards, variant)[1]
    for at, name in enumerate(frame):
        d = matrix_of(frame.assign(**{name: np.roll(frame[name], 7)}), variant).to_numpy()
        np.testing.assert_allclose([by_source[:, at], by_target[at]], [d[:, at], d[at]], atol=1e-9)
        assert influence[at] == pytest.approx(d[:, at].sum())


def test_rates_are_corrected_over_all_pairs():
    tested, pairs = dependency.significance(driven(0)), ~np.eye(12, dtype=bool)
    p, q = tested.p.to_numpy()[pairs], tested.q.to_numpy()[pairs]
    np.testing.assert_allclose(q, stats.false_discovery_control(p))
    np.testing.assert_allclose(tested.nodes["q"], stats.false_discovery_control(tested.nodes["p"]))


@pytest.mark.slow
@pytest.mark.parametrize("tails", [None, 3])
def test_five_percent_means_five_percent_on_noise_of_differing_memory(tails):
    results = [run(noise(seed, columns=16, tails=tails)) for seed in range(100)]
    passed = np.array([x.nodes["p"] <= 0.05 for x in results])
    assert 0.035 < passed.mean() < 0.065
    assert all(0.02 < passed[:, memory::4].mean() < 0.085 for memory in range(4))
    assert 0.01 < np.mean([x.p <= 0.05 for x in results]) <= 0.05
    assert np.mean([(x.nodes["q"] <= 0.05).any() for x in results]) <= 0.1
    assert np.mean([(x.q <= 0.05).any(axis=None) for x in results]) <= 0.05


@pytest.mark.slow
def test_noise_beside_a_market_does_not_pass():
    results = [run(driven(seed, 11, columns=24)) for seed in range(50)]
    p = np.array([x.p for x in results])
    assert 0.03 < (p[:, 12:, :12] <= 0.05).mean() < 0.07  # arcs from the market to the noise
    assert (p[:, :12, 12:] <= 0.05).mean() < 0.05
    assert 0.025 < np.mean([x.nodes["p"][12:] <= 0.05 for x in results]) < 0.08


def test_a_planted_driver_is_found_among_thousands_of_pairs():
    frame = driven(0, rows=1000, columns=80, memories=[0, 0.5])
    tested, d = run(frame, 100), dependency.activity(frame)
    assert dependency.leaders(dependency.influence(d, significance=tested))[0] == "v0"
    found = dependency.arcs(d, significance=tested).query("q <= 0.05")
    assert set(found.query("source == 'v0'")["target"]) == {"v1", "v2", "v3", "v4"}
    assert tested.p.min(axis=None) < 0.05 / 80**2  # which a hundred draws alone could not show


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("variant", ["signed", "fisher"])
def test_series_that_match_when_shifted(variant):
    spikes = pd.DataFrame(np.eye(40)[:, [3, 9, 20, 31]])
    assert (dependency.significance(spikes, variant=variant).nodes["q"] > 0.05).all()


def test_too_few_rows_to_shift():
    with pytest.raises(LinkbenchError, match="needs 20 rows"):
        dependency.significance(table(rows=19))


@pytest.mark.parametrize("options", [{}, {"memories": [0.9]}, {"tails": 2.5}, {"rows": 30}])
def test_the_quick_test_passes_drivers_and_not_noise(options):
    tables = [noise(seed, **options) for seed in range(100)]
    assert sum(stands_out(frame, list(frame)).any() for frame in tables) <= 3
    frame = driven(0, pull=3, **options)
    leaders = dependency.leaders(dependency.influence(matrix_of(frame, "signed")), frame)
    assert "v0" in leaders and set(leaders) <= {"v0", "v1", "v2", "v3", "v4"}


def test_resampled_blocks_keep_the_memory():
    """Correlations of these series vary 2.1 times as much as those of independent rows would."""
    frame, rng = noise(0, 1000, memories=[0.8]), np.random.default_rng(0)
    length, x = bootstrap.block_length(frame), frame.to_numpy()
    draws = [np.corrcoef(x[bootstrap.resampled_rows(1000, length, rng)].T) for _ in range(100)]
    spread = np.std(draws, axis=0)[np.triu_indices(12, 1)].mean()
    assert spread == pytest.approx(((1 + 0.64) / (1 - 0.64) / 1000) ** 0.5, rel=0.12)
