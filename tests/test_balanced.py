"""The claim itself: a fresh attacker learns the group before, and much less after."""

import numpy as np
import pytest
from scipy.special import softmax
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline

from skfairsum import FairSumTransformer
from skfairsum.datasets import make_evaluations, make_inspections
from skfairsum.metrics import demographic_leakage
from skfairsum.metrics._attackers import logistic_regression
from tests.helpers import QUICK


def balanced_rule(**parameters):
    return FairSumTransformer(selection="balanced", **QUICK | parameters)


def accuracy(train, decisions, test, truth):
    model = make_pipeline(TfidfVectorizer(), logistic_regression(C=10))
    return model.fit(train, decisions).score(test, truth)


def test_leakage_falls_and_the_groups_are_cut_alike(balanced):
    texts, _, gender = make_evaluations(500, random_state=1)
    summaries = balanced.transform(texts)
    assert demographic_leakage(texts, gender).auc > 0.9
    assert demographic_leakage(summaries, gender).auc < 0.62
    female, male = (
        len(" ".join(summaries[gender == g]).split()) / len(" ".join(texts[gender == g]).split())
        for g in ("female", "male")
    )
    assert abs(female - male) < 0.05


def test_four_groups_are_hidden_and_the_decision_is_not(reports):
    fairsum = balanced_rule()
    train = fairsum.fit_transform(*reports)
    texts, decisions, groups = make_inspections(500, random_state=1)
    summaries = fairsum.transform(texts)
    assert demographic_leakage(summaries, groups).auc < 0.62
    assert accuracy(train, reports[1], summaries, decisions) > 0.9


def test_a_faint_leak_in_every_sentence_is_cut_firmly_and_plain_markers_gently(balanced):
    rng = np.random.default_rng(0)
    groups, tilt = rng.choice([-1, 1], 400), rng.normal(0, 0.05, 300)
    words = [rng.choice(300, (20, 8), p=softmax(group * tilt)) for group in groups]
    texts = ["\n\n".join(" ".join(f"w{n}" for n in row) for row in text) for text in words]
    fitted = balanced_rule(max_epochs=1).fit(texts, rng.random(400), groups)
    assert fitted._rule.firmness == 1
    assert balanced._rule.firmness < 0.5


def test_it_can_drop_a_texts_only_sentence(balanced):
    texts = ["Always wears cute dresses.", "Lectures are clear."]
    assert list(balanced.set_params(min_sentences=0).transform(texts)) == [
        "",
        "Lectures are clear.",
    ]


def test_a_lone_deciding_sentence_is_kept(reviews):
    passes = np.random.default_rng(0).random(400) < 0.5
    reasons = np.where(passes, "All papers were in order.", "The permit has expired.")
    texts = [f"{text} {reason}" for text, reason in zip(reviews[0], reasons, strict=True)]
    summaries = balanced_rule().fit_transform(texts, passes, reviews[2])
    assert np.mean([reason in s for reason, s in zip(reasons, summaries, strict=True)]) > 0.97


def test_every_drop_has_its_reason(balanced, unseen):
    table = balanced.explain(unseen).to_frame()
    np.testing.assert_allclose(table.score, table.utility - table.discrimination)
    assert (table.reason == np.where(table.kept == (table.score >= 0), "score", "balance")).all()
    assert set(table.reason) == {"score", "balance"}


@pytest.mark.parametrize(
    "texts",
    [[f"w{i} x{i}." for i in range(24)], ["The same text."] * 24, ["?!"] * 24],
    ids=["no shared word", "identical", "no word"],
)
@pytest.mark.filterwarnings("error::RuntimeWarning", "ignore::UserWarning")
def test_degenerate_corpora_give_finite_scores(texts):
    fairsum = balanced_rule().fit(texts, [0, 1] * 12, ["a", "a", "b", "b"] * 6)
    assert np.isfinite(fairsum.explain([*texts, "", "New words."]).to_frame().score).all()
