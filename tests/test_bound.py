import numpy as np
import pytest
from scipy.stats import norm

from skfairsum._core.auc import auc_and_influence, mean_auc
from skfairsum.metrics._attackers import Guesses, strongest
from skfairsum.metrics._bound import leakage_bound

CODES = np.arange(400) % 2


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
    name, (scores,) = strongest([guesses([0.7, 0.1])], CODES)
    assert name == "1"
    assert mean_auc(CODES, scores) == pytest.approx(0.9, abs=0.04)


def test_influence_is_what_leaving_a_text_out_changes():
    rng = np.random.default_rng(0)
    codes, scores = rng.integers(3, size=300), rng.integers(5, size=(300, 3))
    auc, influence = auc_and_influence(codes, scores)
    left_out = [mean_auc(np.delete(codes, i), np.delete(scores, i, 0)) for i in range(20)]
    assert auc == pytest.approx(mean_auc(codes, scores))
    np.testing.assert_allclose(auc - np.array(left_out), influence[:20], atol=3e-5)
