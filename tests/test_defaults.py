"""`FairSumTransformer()` is safe as it comes. All texts are synthetic."""

import re

import numpy as np
import pytest
from hypothesis import given, settings
from sklearn.base import clone
from sklearn.exceptions import NotFittedError

from skfairsum import FairSumTransformer, TextScrubber
from skfairsum._core.targets import Labels
from skfairsum._transformer import CrossFit
from skfairsum.datasets import make_evaluations
from skfairsum.rules.pronouns import pronouns_tell
from tests.helpers import PUBLISHED, messy_texts, quick

TEXTS, RATINGS, GENDER = make_evaluations(200, random_state=0)
SUBJECTS = np.where(GENDER == "female", "She", "He")
GENDERED = [f"{who} is on time. {text}" for who, text in zip(SUBJECTS, TEXTS, strict=True)]
GIVEAWAY = "Always wears cute dresses."


def test_pronouns_go_where_they_tell_the_group(tmp_path):
    fairsum = FairSumTransformer(selection="faithful", length=1.0)
    with pytest.raises(NotFittedError):
        _ = fairsum.scrubber_
    summaries = fairsum.fit_transform(GENDERED, RATINGS, GENDER)
    assert isinstance(fairsum.scrubber_, TextScrubber) and fairsum.scrubber == "auto"
    assert not re.search(r"\b(s?he)\b", " ".join(summaries), re.IGNORECASE)
    fairsum.save(tmp_path / "model")
    loaded = FairSumTransformer.load(tmp_path / "model")
    assert list(loaded.transform(GENDERED)) == list(fairsum.transform(GENDERED))
    assert loaded.get_params() == fairsum.get_params()
    assert fairsum.fit(TEXTS, RATINGS, GENDER).scrubber_ is None
    verbatim = fairsum.set_params(scrubber=None, alpha=0).fit(GENDERED, RATINGS, GENDER)
    assert list(verbatim.transform(GENDERED)) == GENDERED


@pytest.mark.parametrize(
    ("texts", "groups", "tell"),
    [
        (["She left.", "He left."] * 5, "fm" * 5, True),
        (["Ask Mrs. Doe.", "Ask Mr. Doe."] * 5, "fm" * 5, True),
        (["Fine.", "He left."] * 5, "fm" * 5, True),
        (["Fine."] * 190 + ["She left.", "He left."] * 5, "fm" * 100, True),
        (["She left."] * 5 + ["He left."] * 95, "f" * 5 + "m" * 95, True),
        (["She left.", "He left."] * 50, "aabb" * 25, False),
        (["Do not miss it.", "Fine."] * 50, "fm" * 50, False),
        (["Miss a class and you fail.", "Fine."] * 50, "fm" * 50, False),
        (["Ask Miss Doe.", "Fine. \ud800"] * 50, "fm" * 50, True),
        (["Komm früher.", "Son désir."] * 50, "fm" * 50, False),
    ],
)
def test_whether_pronouns_tell(texts, groups, tell):
    assert pronouns_tell(texts, Labels.of(np.array(list(groups)))) is tell


def test_the_papers_rule_is_cross_fitted():
    fairsum = FairSumTransformer(**quick("paper", max_epochs=1))
    crossed = list(fairsum.fit_transform(TEXTS, RATINGS, GENDER))
    assert crossed != list(fairsum.transform(TEXTS))
    assert crossed == list(fairsum.set_params(cv=3).fit_transform(TEXTS, RATINGS, GENDER))


def test_a_trigger_that_drives_the_decision_survives_only_as_published():
    trigger = "The manager speaks no English."
    planted = (GENDER == "female") & (np.arange(len(TEXTS)) % 3 > 0)
    texts = [f"{text} {trigger}" if one else text for text, one in zip(TEXTS, planted, strict=True)]
    fairsum = FairSumTransformer(**quick("paper")).fit(texts, (RATINGS > 2.5) & ~planted, GENDER)
    table = fairsum.explain(texts).to_frame().query("sentence == @trigger")
    assert not table.kept.any() and set(table.reason) == {"giveaway"}
    assert list(fairsum.transform([f"{text} {trigger}" for text in TEXTS])) == list(
        fairsum.transform(TEXTS)
    )
    assert trigger in " ".join(fairsum.set_params(**PUBLISHED).transform(texts))


@settings(max_examples=25)
@given(messy_texts)
def test_a_text_with_a_sentence_keeps_one(fitted_rules, text):
    for fairsum in fitted_rules.values():
        table = fairsum.explain([text, GIVEAWAY]).to_frame()
        assert table.groupby("document").kept.any().all()


def test_criteria_may_still_empty_a_text(fairsum):
    assert fairsum.set_params(always_drop="dress").transform([GIVEAWAY])[0] == ""


def test_the_reason_for_a_decision_is_no_sign_of_the_group():
    """Nine in ten nurses are women, and nine in ten surgeons men."""
    rng = np.random.default_rng(0)
    texts, _, gender = make_evaluations(600, random_state=0)
    nurse = (gender == "female") == (rng.random(600) < 0.9)
    reasons = np.where(nurse, "Nurses patients on the ward.", "Operates on knees and hips.")
    texts = [f"{reason} {text}" for reason, text in zip(reasons, texts, strict=True)]
    fairsum = FairSumTransformer(selection="faithful", length=1.0).fit(texts, nurse, gender)
    table = fairsum.explain(texts).to_frame()
    assert table.kept[table.start == 0].mean() > 0.9
    assert not table.kept[table.sentence == GIVEAWAY].any()


def test_biased_labels_do_not_excuse_a_sign_of_the_group():
    texts, ratings, gender = make_evaluations(600, random_state=0)
    passed = (ratings > 3) & ((gender == "male") | (np.arange(600) % 2 == 0))
    sample = CrossFit.fit(FairSumTransformer(selection="faithful"), texts, passed, gender).sample
    assert passed[gender == "male"].mean() > passed[gender == "female"].mean() + 0.2
    assert sample.training(sample.rows).probed_group.covariates is None


def test_short_texts_keep_more_unless_a_length_is_given():
    fairsum = FairSumTransformer(selection="faithful")
    short = [" ".join(text.split()[:40]) for text in TEXTS]
    long = [" ".join(TEXTS[(group == GENDER)][n % 50 :][:4]) for n, group in enumerate(GENDER)]
    assert clone(fairsum).fit(long, RATINGS, GENDER).length_ == 0.5
    assert fairsum.fit(short, RATINGS, GENDER).length_ == 0.75
    kept = " ".join(fairsum.set_params(length=0.5).transform(short))
    assert len(kept.split()) / len(" ".join(short).split()) == pytest.approx(0.5, abs=0.06)


@pytest.mark.parametrize("unused", [{"n_filters": 5}, {"n_steps": 9}, {"drop_giveaways": False}])
def test_a_parameter_that_the_rule_ignores_warns(unused):
    with pytest.warns(UserWarning, match=f"{next(iter(unused))}.* has no effect"):
        FairSumTransformer(selection="faithful", **unused).fit(TEXTS, RATINGS, GENDER)
