import numpy as np
import pytest
from scipy.stats import norm

from skfairsum._core.auc import auc_and_influence, mean_auc
from skfairsum.metrics._attackers import Guesses
from skfairsum.metrics._leakage import Exposure

CODES = np.arange(400) % 2


def leakage_bound(splits, codes, *arguments, **options):
    return np.nanmax(Exposure(splits, codes).bounds(*arguments, **options))


def guesses(aucs, seed=0, subjects=None):
    """Attacks whose true AUCs are known."""
    rng, rows = np.random.default_rng(seed), np.arange(len(CODES))
    scores = {}
    for number, auc in enumerate(aucs):
        noise = rng.normal(size=len(rows))[rows if subjects is None else subjects]
        scores[str(number)] = np.outer(noise + CODES * norm.ppf(auc) * np.sqrt(2), [-1, 1])
    return Guesses(rows, scores)


@pytest.mark.parametrize("aucs", [[0.5, 0.65, 0.64], [0.3, 0.6]], ids=["rivals", "turned around"])
def test_the_bound_covers_the_strongest_attack_and_stays_near_it(aucs):
    truth = 0.5 + np.abs(np.subtract(aucs, 0.5)).max()
    bounds = np.array([leakage_bound([guesses(aucs, seed)], CODES) for seed in range(100)])
    assert np.mean(bounds >= truth) >= 0.95
    assert bounds.mean() < truth + 0.08


def test_the_bound_rises_with_confidence():
    found = [guesses([0.6])]
    assert leakage_bound(found, CODES, confidence=0.8) < leakage_bound(found, CODES) - 0.02


def test_copies_of_a_subject_add_no_certainty():
    subjects = np.arange(400) % 40
    copies = guesses([0.6], subjects=subjects)
    once = Guesses(copies.rows[:40], {"0": copies.scores["0"][:40]})
    assert leakage_bound([copies], CODES, subjects) == pytest.approx(leakage_bound([once], CODES))
    assert leakage_bound([copies], CODES) < leakage_bound([once], CODES) - 0.1


def test_splits_that_disagree_raise_the_bound():
    agreeing, disagreeing = ([guesses([auc]) for auc in pair] for pair in ([0.7, 0.7], [0.6, 0.8]))
    assert leakage_bound(agreeing, CODES) == pytest.approx(leakage_bound(agreeing[:1], CODES))
    assert leakage_bound(disagreeing, CODES) > leakage_bound(agreeing, CODES) + 0.05


def test_a_turned_around_signal_is_the_strongest():
    name, (scores,) = Exposure([guesses([0.7, 0.1])], CODES).strongest()
    assert name == "1"
    assert mean_auc(CODES, scores) == pytest.approx(0.9, abs=0.04)


def test_influence_is_what_leaving_a_text_out_changes():
    rng = np.random.default_rng(0)
    codes, scores = rng.integers(2, size=300), np.outer(rng.integers(5, size=300), [-1, 1])
    auc, influence = auc_and_influence(codes == 1, scores[:, 1])
    left_out = [mean_auc(np.delete(codes, i), np.delete(scores, i, 0)) for i in range(20)]
    assert auc == pytest.approx(mean_auc(codes, scores))
    np.testing.assert_allclose(auc - np.array(left_out), influence[:20], atol=3e-5)


def one_exposed(codes, auc, seed=0):
    """An attack that tells group 3 alone, and one that tells every group a little."""
    rng, is_own = np.random.default_rng(seed), np.eye(5)[codes]
    shifts = {"narrow": is_own * (np.arange(5) == 3) * norm.ppf(auc), "broad": is_own * 0.3}
    scores = {name: rng.normal(np.sqrt(2) * shift) for name, shift in shifts.items()}
    return Guesses(np.arange(len(codes)), scores)


@pytest.mark.parametrize("auc", [0.8, 0.2])
def test_the_bound_covers_the_most_exposed_group(auc):
    codes = np.arange(600) % 5
    found = [[one_exposed(codes, auc, seed)] for seed in range(40)]
    bounds = np.array([leakage_bound(splits, codes) for splits in found])
    assert np.mean(bounds >= 0.8) >= 0.95
    assert bounds.mean() < 0.88
    exposure = Exposure(found[0], codes)
    assert exposure.group == 3
    assert (exposure.strongest(3)[0], exposure.strongest()[0]) == ("narrow", "broad")


def test_a_lone_subject_cannot_be_vouched_for_and_an_untested_group_has_no_bound():
    codes = np.array([0, 1, 2] * 100 + [3, 4])
    tested = one_exposed(codes[:-1], 0.5)
    bounds = Exposure([tested], codes).bounds()
    assert bounds[:3].max() < 0.8
    np.testing.assert_array_equal(bounds[3:], [1, np.nan])
    assert leakage_bound([tested], codes) == 1
