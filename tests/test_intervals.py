import pickle

import numpy as np
import pytest
from fairlearn.metrics import MetricFrame
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.preprocessing import FunctionTransformer

from skfairsum.evaluation import audit
from skfairsum.evaluation._bootstrap import Gap, Largest, resample, resampled_rates
from skfairsum.metrics._gaps import CLASS_GAPS, _weighted_mean, largest_gap, rates

ROWS = np.arange(400)
WEIGHTS = resample(ROWS, ROWS >= 0, 0)


def parity(chances, seed):
    """The gap between equal groups that pass with these chances."""
    codes = ROWS % len(chances)
    passes = np.random.default_rng(seed).random(len(ROWS)) < np.array(chances)[codes]
    (rate,) = rates("demographic_parity", passes, passes)
    return Gap.of([resampled_rates(rate, np.eye(len(chances))[codes], ROWS, WEIGHTS, 0)], 1)


@pytest.mark.filterwarnings("ignore:.*(undefined for|fewer than two groups)")
@settings(max_examples=20, deadline=None)
@given(st.integers(0, 1000), st.sampled_from([*CLASS_GAPS, "mae"]), st.sampled_from([6, 60]))
def test_the_fast_path_equals_metric_frame(seed, name, n_rows):
    rng, rows = np.random.default_rng(seed), np.arange(n_rows)
    true, predicted = rng.integers(2, size=(2, n_rows))
    weights, codes = rng.integers(3, size=(4, n_rows)).astype(float), rows % 3
    found = rates(name, true, predicted, pos_label=1)
    tables = [resampled_rates(rate, np.eye(3)[codes], rows, weights, 0) for rate in found]
    for rate, table in zip(found, tables, strict=True):
        columns = {"y_true": rate.among * weights[0], "y_pred": rate.values}
        frame = MetricFrame(metrics=_weighted_mean, sensitive_features=codes, **columns)
        np.testing.assert_allclose(table[0], frame.by_group)
    np.testing.assert_allclose(Gap.of(tables, 1).value, largest_gap(found, codes, weights[0]))


@pytest.mark.parametrize("chances", [[0.5] * 2, [0.5] * 8, [0.03] * 8, [0.3, 0.5, 0.5, 0.6]])
def test_a_gaps_interval_covers_the_truth(chances):
    found = [parity(chances, seed) for seed in range(200)]
    assert np.mean([gap.low <= np.ptp(chances) <= gap.high for gap in found]) >= 0.92
    assert np.mean([gap.high - gap.low for gap in found]) < 0.5


def test_a_clear_gap_and_a_clear_change_are_told_from_noise():
    wide, none = parity([0.2, 0.5, 0.5, 0.8], 0), parity([0.5] * 4, 1)
    assert wide.low > 0.35
    assert (none - wide).low < -0.6 < (none - wide).high < -0.1
    assert (wide - none).low == -(none - wide).high
    assert ((wide - wide).low, (wide - wide).high) == (0, 0)


def test_a_gap_that_changes_sides_has_not_changed():
    change = parity([0.3, 0.7], 0) - parity([0.7, 0.3], 1)
    assert -0.25 < change.low < 0 < change.high < 0.25


def test_a_constant_prediction_has_no_gap_and_an_undefined_gap_no_interval():
    constant, undefined = parity([1] * 4, 0), Gap.of([np.tile([0.5, np.nan], (9, 1))], 1)
    assert (constant.low, constant.high) == (0, 0)
    for figure in (undefined, undefined - undefined):
        assert np.isnan([figure.value, figure.low, figure.high]).all()


def test_the_largest_of_many_lucky_figures_still_covers_chance():
    rng = np.random.default_rng(0)
    estimates, errors = rng.normal(0.5, 0.03, (100, 8)), rng.normal(0, 0.03, (400, 8))
    found = [Largest.of(np.vstack([row, row + errors]), 1) for row in estimates]
    assert np.mean([one.low <= 0.5 <= one.high for one in found]) >= 0.92


def test_an_audit_measures_the_most_exposed_group():
    rng, rows = np.random.default_rng(0), np.arange(300)
    groups, ratings = np.array(list("abcde"))[rows % 5], rng.random(300)
    texts = np.where(groups == "d", "In the annex.", rng.choice(["In the hall.", "Upstairs."], 300))
    split = rows[:150], rows[150:]
    report = audit(FunctionTransformer(), texts, ratings, groups, split=split, verbose=False)
    report = pickle.loads(pickle.dumps(report))
    full = report.to_frame().loc["Full"]
    assert full["leakage_auc"] < 0.8
    assert full["worst_leakage_auc"] == full["leakage_bound"] == 1
    assert full["mae_gap_low"] == 0
    assert report.by_group().loc["Full", "leakage_auc"].idxmax() == "d"
    assert report._measurements["Full"].most_exposed == "d"
    assert report._measurements["Empty"].most_exposed is None
