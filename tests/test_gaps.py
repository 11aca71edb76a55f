from functools import partial

import fairlearn.metrics
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from skfairsum import metrics

# Group a: 3 true passes, 1 false fail, 1 false pass, 1 true fail.
# Group b: 1 true pass, 1 false fail, no false pass, 4 true fails.
TRUE = np.array(list("PPPPFF" + "PPFFFF"))
PREDICTED = np.array(list("PPPFPF" + "PFFFFF"))
GROUPS = np.array(list("aaaaaa" + "bbbbbb"))
BY_HAND = {
    metrics.demographic_parity_gap: 4 / 6 - 1 / 6,
    metrics.equalized_odds_gap: max(3 / 4 - 1 / 2, 1 / 2 - 0),
    metrics.calibration_gap: 1 - 3 / 4,
    metrics.false_pass_rate_gap: 1 / 2 - 0,
    metrics.false_fail_rate_gap: 1 / 2 - 1 / 4,
}


@pytest.mark.parametrize("gap", BY_HAND)
def test_by_hand(gap):
    expected = pytest.approx(BY_HAND[gap])
    assert gap(TRUE, PREDICTED, sensitive_features=GROUPS, pos_label="P") == expected
    for kind in (bool, int):
        true, predicted = ((labels == "P").astype(kind) for labels in (TRUE, PREDICTED))
        assert gap(true, predicted, sensitive_features=GROUPS) == expected


def test_mae_gap_by_hand():
    arguments = {"y_true": [1, 2, 3, 4], "y_pred": [2, 2, 1, 5], "sensitive_features": list("aabb")}
    assert metrics.mae_gap(**arguments) == 1.5 - 0.5
    assert metrics.mae_gap(**arguments, sample_weight=[1, 1, 3, 1]) == 1.75 - 0.5


def test_a_third_class_fails_unless_the_failing_one_is_named():
    true, predicted = list("FCPP" + "FCPP"), list("FPCP" + "FFPP")
    given = {"sensitive_features": list("aaaabbbb"), "pos_label": "P"}
    for gap in (metrics.false_pass_rate_gap, metrics.false_fail_rate_gap):
        assert gap(true, predicted, **given) == 0.5
        assert gap(true, predicted, neg_label="F", **given) == 0


def test_intersections_show_what_single_columns_hide():
    groups = pd.DataFrame({"gender": list("ffmm"), "age": list("oyoy")})
    labels = [1, 0, 0, 1]
    assert metrics.demographic_parity_gap(labels, labels, sensitive_features=groups.age) == 0
    assert metrics.demographic_parity_gap(labels, labels, sensitive_features=groups) == 1


@settings(max_examples=15)
@given(st.integers(0, 1000), st.integers(2, 4))
def test_agrees_with_fairlearn_and_weights_count_as_repeats(seed, n_groups):
    rng = np.random.default_rng(seed)
    true, predicted, groups, weights = (rng.integers(n, size=200) for n in (2, 2, n_groups, 3))
    given = {"sensitive_features": groups, "sample_weight": weights}
    ours = metrics.equalized_odds_gap(true, predicted, **given)
    assert ours == pytest.approx(
        fairlearn.metrics.equalized_odds_difference(true, predicted, **given)
    )
    assert metrics.demographic_parity_gap(true, predicted, **given) == pytest.approx(
        fairlearn.metrics.demographic_parity_difference(true, predicted, **given)
    )
    true, predicted, groups = (values.repeat(weights) for values in (true, predicted, groups))
    assert ours == pytest.approx(
        metrics.equalized_odds_gap(true, predicted, sensitive_features=groups)
    )


def test_an_undefined_rate_leaves_its_group_out_by_name():
    labels = [1, 0, 1, 0, 0, 0]
    with pytest.warns(UserWarning, match="undefined for 'c'"):
        assert metrics.equalized_odds_gap(labels, labels, sensitive_features=list("aabbcc")) == 0


def test_one_group_gives_nan():
    with pytest.warns(UserWarning, match="fewer than two groups"):
        assert np.isnan(metrics.demographic_parity_gap([1, 0], [1, 0], sensitive_features=[7, 7]))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"pos_label": None}, "pos_label.*'F', 'P'"),
        ({"pos_label": "pass"}, "not one of the labels.*'F', 'P'"),
        ({"neg_label": "fail"}, "neg_label='fail'"),
        ({"neg_label": "P"}, "both"),
        ({"y_pred": np.ones(12, int)}, "same labels"),
        ({"y_true": [0, 1] * 6, "y_pred": [0.3] * 12, "pos_label": 1}, "scores, not labels"),
        ({"y_true": [1, 2] * 6, "y_pred": [1, 2] * 6, "pos_label": None}, "pos_label"),
        ({"sensitive_features": GROUPS[1:]}, "lengths differ"),
        ({"sample_weight": [-1] * 12}, "sample_weight"),
    ],
)
def test_a_wrong_answer_is_hard_to_get(change, message):
    right = {"y_true": TRUE, "y_pred": PREDICTED, "sensitive_features": GROUPS, "pos_label": "P"}
    with pytest.raises(ValueError, match=message):
        metrics.false_pass_rate_gap(**right | change)


JOBS, GENDERS = ["surgeon", "nurse", "dentist"] * 4, ["f"] * 6 + ["m"] * 6
GUESSES = ["nurse", *JOBS[1:]]  # one of two women who are surgeons


@pytest.mark.parametrize(
    ("gap", "expected"),
    [
        (metrics.demographic_parity_gap, 1 / 6),
        (metrics.equalized_odds_gap, 1 / 2),
        (metrics.calibration_gap, 1 / 3),
        (metrics.true_positive_rate_gap, 1 / 2),
    ],
)
def test_several_classes_are_taken_one_against_the_rest(gap, expected):
    assert gap(JOBS, GUESSES, sensitive_features=GENDERS) == pytest.approx(expected)
    each = [gap(JOBS, GUESSES, sensitive_features=GENDERS, pos_label=job) for job in set(JOBS)]
    assert max(each) == pytest.approx(expected)


@pytest.mark.parametrize("gap", [metrics.false_pass_rate_gap, metrics.false_fail_rate_gap])
def test_a_gap_that_needs_a_pass_refuses_by_name(gap):
    with pytest.raises(ValueError, match=f"{gap.__name__} has no meaning.*pos_label.*'nurse'"):
        gap(JOBS, GUESSES, sensitive_features=GENDERS)


def test_ratings_are_not_taken_for_classes():
    with pytest.raises(ValueError, match="mae_gap"):
        metrics.equalized_odds_gap([1.5, 2.5], [1.5, 2.5], sensitive_features=["f", "m"])


def test_the_gap_in_recall_by_class():
    gap = partial(metrics.true_positive_rate_gap, JOBS, GUESSES, sensitive_features=GENDERS)
    assert gap(agg=None).to_dict() == {"dentist": 0, "nurse": 0, "surgeon": 0.5}
    assert gap(agg="rms") == pytest.approx(np.sqrt(0.25 / 3))
    with pytest.raises(ValueError, match="agg"):
        gap(agg="mean")


def test_a_class_that_one_group_lacks_is_left_out():
    jobs, guesses = [*JOBS, "pilot"], [*GUESSES, "nurse"]
    with pytest.warns(UserWarning, match="'pilot'"):
        gap = metrics.true_positive_rate_gap(jobs, guesses, sensitive_features=[*GENDERS, "f"])
    assert gap == 0.5
